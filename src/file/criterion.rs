//! A rubric's criterion and its ordinal scale, as a model file's header holds them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

pub const MAX_LEVELS: usize = 1001;

/// Models work in *positions*: 0 is the lowest level's value and 1 the highest's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    /// At least two, by rising value.
    pub levels: Vec<Level>,
    /// The positions at which each level gives way to the next. They never fall.
    pub cuts: Vec<f32>,
    /// By method, how much of the estimate it gives.
    pub shares: BTreeMap<String, f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The score itself, or a named level's rank from 1.
    pub value: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl Criterion {
    /// With cuts that round to the nearest level.
    pub fn new(name: &str, levels: Vec<Level>) -> Self {
        let mut criterion = Self { name: name.to_owned(), levels, cuts: Vec::new(), shares: BTreeMap::new() };
        let midpoint = |level: usize| (criterion.position(level - 1) + criterion.position(level)) / 2.0;
        criterion.cuts = (1..criterion.levels.len()).map(midpoint).collect();
        criterion
    }

    pub(super) fn is_sound(&self) -> bool {
        (2..=MAX_LEVELS).contains(&self.levels.len())
            && self.levels.is_sorted_by(|a, b| a.value < b.value)
            && self.range().1.is_finite()
            && self.cuts.len() + 1 == self.levels.len()
            && self.cuts.is_sorted()
            && self.cuts.iter().all(|cut| cut.abs() <= 1e6)
    }

    /// The lowest value, and the distance to the highest.
    pub fn range(&self) -> (f64, f64) {
        (self.levels[0].value, self.levels[self.levels.len() - 1].value - self.levels[0].value)
    }

    pub fn position(&self, level: usize) -> f32 {
        let (lowest, span) = self.range();
        ((self.levels[level].value - lowest) / span) as f32
    }

    /// The level that has exactly this value.
    pub fn level_of(&self, value: f64) -> Option<usize> {
        self.levels.binary_search_by(|level| level.value.total_cmp(&value)).ok()
    }

    pub fn level_at(&self, position: f32) -> usize {
        self.cuts.partition_point(|&cut| cut <= position)
    }

    /// A position in the scale's own units, and within its ends. It is stretched so that each cut falls half way
    /// between its levels, which makes the level at a position the one nearest to its value.
    pub fn value_at(&self, position: f32) -> f64 {
        let midpoint = |cut: usize| (self.position(cut) + self.position(cut + 1)) / 2.0;
        let (level, last) = (self.level_at(position), self.cuts.len() - 1);
        let (below, above) = if level == 0 || level > last { (0, last) } else { (level - 1, level) };
        let gap = self.cuts[above] - self.cuts[below];
        let slope = if gap > 1e-9 { (midpoint(above) - midpoint(below)) / gap } else { 1.0 };
        let (from, (lowest, span)) = (level.saturating_sub(1), self.range());
        lowest + span * f64::from((midpoint(from) + slope * (position - self.cuts[from])).clamp(0.0, 1.0))
    }
}

impl Level {
    /// Its name, or else its number.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.name {
            Some(name) => name.as_str().into(),
            None if self.value == f64::from(self.value as i32) => (self.value as i32).into(),
            None => self.value.into(),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => name.fmt(f),
            None => self.value.fmt(f),
        }
    }
}
