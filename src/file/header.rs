//! What a model file says about itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Criterion;
use crate::error::{Error, Result};

/// The format that this version writes. It reads this one and every earlier one.
pub const FORMAT: u32 = 1;
pub const MAX_LABELS: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub method: String,
    /// A model for hints has labels, and a rubric model has criteria.
    pub labels: Vec<Label>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub criteria: Vec<Criterion>,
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
    /// With no labels or criteria yet.
    pub fn new(method: &str) -> Self {
        Self {
            format: FORMAT,
            method: method.to_owned(),
            labels: Vec::new(),
            criteria: Vec::new(),
            english: false,
            config: BTreeMap::new(),
            provenance: BTreeMap::new(),
            checksum: 0,
        }
    }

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
        let ((1..=MAX_LABELS, 0) | (0, 1..=MAX_LABELS)) = (header.labels.len(), header.criteria.len()) else {
            return Err(Error::damaged_model(format!("it must have 1 to {MAX_LABELS} labels or criteria")));
        };
        if let Some(criterion) = header.criteria.iter().find(|criterion| !criterion.is_sound()) {
            return Err(Error::damaged_model(format!("the scale of {:?} is out of order", criterion.name)));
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

    /// Whether the file holds a transformer, fine-tuned or frozen.
    pub fn has_encoder(&self) -> bool {
        self.config.contains_key("heads")
    }

    pub fn number(&self, name: &str) -> Result<f64> {
        self.config.get(name).copied().ok_or_else(|| Error::damaged_model(format!("its header lacks {name:?}")))
    }
}
