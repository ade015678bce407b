//! The scored texts that a model learnt from, as its evidence: their names, levels and encodings, but not their words.

use super::Evidence;
use crate::error::{Error, Result};
use crate::file::{Matrix, ModelFile};
use crate::ops::dot;

/// The names of the file's parts that an export leaves out start with this.
pub const PREFIX: &str = "examples.";
/// Examples that are named when the method has no neighbours of its own.
const NAMED: usize = 3;

pub struct Examples {
    ids: Vec<String>,
    /// `[examples, criteria]`, with -1 for no score.
    levels: Matrix,
    encodings: Matrix,
}

impl Examples {
    /// `None` for an exported model.
    pub fn open(file: &ModelFile) -> Result<Option<Self>> {
        if file.shape("examples.levels").is_none() {
            return Ok(None);
        }
        let ids: Vec<String> = serde_json::from_str(file.text("examples.ids")?).map_err(Error::damaged_model)?;
        let (levels, encodings) = (file.matrix("examples.levels")?, file.matrix("examples.encodings")?);
        let criteria = &file.header.criteria;
        let is_sound = [levels.rows(), encodings.rows(), levels.columns] == [ids.len(), ids.len(), criteria.len()]
            && levels.values.iter().zip(criteria.iter().cycle()).all(|(&at, scale)| (at as usize) < scale.levels.len());
        is_sound
            .then_some(Some(Self { ids, levels, encodings }))
            .ok_or_else(|| Error::damaged_model("its examples do not add up"))
    }

    /// All the examples, most alike first.
    pub fn by_likeness(&self, encoding: &[f32]) -> Vec<usize> {
        let likeness: Vec<_> = (0..self.ids.len()).map(|at| dot(self.encodings.row(at), encoding)).collect();
        let mut order: Vec<_> = (0..self.ids.len()).collect();
        order.sort_by(|&a, &b| likeness[b].total_cmp(&likeness[a]));
        order
    }

    /// The method's own `neighbours` if it has any, or else the first few of `alike` with a score on the criterion.
    pub fn evidence(&self, criterion: usize, neighbours: &[usize], alike: &[usize]) -> Vec<Evidence> {
        let (examples, count) = if neighbours.is_empty() { (alike, NAMED) } else { (neighbours, neighbours.len()) };
        let evidence = |&at: &usize| {
            let (id, level) = (self.ids.get(at)?, self.levels.row(at)[criterion]);
            (level >= 0.0).then(|| Evidence { id: id.clone(), level: level as usize })
        };
        examples.iter().filter_map(evidence).take(count).collect()
    }
}
