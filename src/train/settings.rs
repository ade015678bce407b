//! A method's numeric settings, checked once.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use super::{Method, bad_input, distil};
use crate::error::Result;

#[derive(Debug, Clone)]
pub struct Setting {
    pub name: &'static str,
    pub default: f64,
    pub about: &'static str,
    range: RangeInclusive<f64>,
    is_count: bool,
    /// The default when adapting a model.
    adapting: f64,
}

impl Setting {
    /// Every method has these.
    pub const DISTILLATION: &[Self] = distil::SETTINGS;

    pub(super) const fn real(
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        about: &'static str,
    ) -> Self {
        Self { name, default, about, range, is_count: false, adapting: default }
    }

    pub(super) const fn count(
        name: &'static str,
        default: u32,
        range: RangeInclusive<u32>,
        about: &'static str,
    ) -> Self {
        let range = *range.start() as f64..=*range.end() as f64;
        Self { is_count: true, ..Self::real(name, default as f64, range, about) }
    }

    pub(super) const fn adapting(self, adapting: f64) -> Self {
        Self { adapting, ..self }
    }
}

/// Each value, and whether the user gave it.
pub struct Settings(BTreeMap<&'static str, (f64, bool)>);

impl Method {
    pub fn own_settings(&self) -> impl Iterator<Item = &'static Setting> + Clone {
        self.settings.iter().copied().flatten()
    }

    /// Its own settings, then those of distillation.
    fn settings(&self) -> impl Iterator<Item = &'static Setting> + Clone {
        self.own_settings().chain(Setting::DISTILLATION)
    }
}

impl Settings {
    pub fn new(method: &Method, adapting: bool, changes: &[(String, f64)]) -> Result<Self> {
        Self::of(method.name, method.settings(), adapting, changes)
    }

    /// `owner` is for messages.
    pub fn of(
        owner: &str,
        settings: impl Iterator<Item = &'static Setting> + Clone,
        adapting: bool,
        changes: &[(String, f64)],
    ) -> Result<Self> {
        let default = |setting: &Setting| if adapting { setting.adapting } else { setting.default };
        let mut values: BTreeMap<_, _> =
            settings.clone().map(|setting| (setting.name, (default(setting), false))).collect();
        for (name, value) in changes {
            let Some(setting) = settings.clone().find(|setting| setting.name == name) else {
                let valid: Vec<_> = settings.map(|setting| setting.name).collect();
                return Err(bad_input(format!("{owner} has no setting {name:?}. It has: {}", valid.join(", "))));
            };
            if !setting.range.contains(value) || (setting.is_count && value.fract() != 0.0) {
                let kind = if setting.is_count { "a whole number" } else { "a number" };
                let (low, high) = (setting.range.start(), setting.range.end());
                return Err(bad_input(format!("{name} must be {kind} from {low} to {high}, not {value}")));
            }
            values.insert(setting.name, (*value, true));
        }
        Ok(Self(values))
    }

    /// Panics on a name that the method does not declare.
    pub fn real(&self, name: &str) -> f32 {
        self.0[name].0 as f32
    }

    pub fn count(&self, name: &str) -> usize {
        self.0[name].0 as usize
    }

    pub fn is_changed(&self, name: &str) -> bool {
        self.0[name].1
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(|(name, (value, _))| format!("{name}={value}")).collect::<Vec<_>>().join(" "))
    }
}
