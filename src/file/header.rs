//! What a model file says about itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The format that this version writes. It reads this one and every earlier one.
pub const FORMAT: u32 = 1;
pub const MAX_LABELS: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub method: String,
    pub labels: Vec<Label>,
    /// It learnt from English, so other text gets no verdict.
    pub english: bool,
    /// Numbers that the method needs and the weights' shapes do not give.
    pub config: BTreeMap<String, f64>,
    /// How it was made. For people only.
    pub provenance: BTreeMap<String, String>,
    pub checksum: u32,
}

/// A label and its calibration: `probability = sigmoid(scale * logit + offset)`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub scale: f32,
    pub offset: f32,
    /// The verdict is "no" below this probability and "yes" above the next. Between them it is "unsure".
    pub no_below: f32,
    pub yes_above: f32,
}

impl Header {
    pub(super) fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
        }
        let Stamp { format } = serde_json::from_str(json).map_err(Error::damaged_model)?;
        if format > FORMAT {
            return Err(Error::bad_file(format!(
                "the model file has the newer format {format}, and this version reads up to {FORMAT}. Upgrade peerhint"
            )));
        }
        let header: Self = serde_json::from_str(json).map_err(Error::damaged_model)?;
        if !(1..=MAX_LABELS).contains(&header.labels.len()) {
            return Err(Error::damaged_model(format!("it must have 1 to {MAX_LABELS} labels")));
        }
        for (at, label) in header.labels.iter().enumerate() {
            let repeated = header.labels[..at].iter().any(|earlier| earlier.name == label.name);
            let ordered = [0.0, label.no_below, label.yes_above, 1.0].is_sorted();
            if repeated || !ordered || !label.scale.is_finite() || !label.offset.is_finite() {
                return Err(Error::damaged_model(format!(
                    "the label {:?} is repeated or badly calibrated",
                    label.name
                )));
            }
        }
        Ok(header)
    }

    pub fn number(&self, name: &str) -> Result<f64> {
        self.config.get(name).copied().ok_or_else(|| Error::damaged_model(format!("its header lacks {name:?}")))
    }
}
