//! Scored writing to a rubric model, and the measuring and auditing of one.

pub mod audit;
mod batch_norm;
mod corel;
mod cuts;
mod export;
mod fit;
mod gradient;
mod linear;
mod methods;
mod neural;
mod pooled;
mod shards;
mod space;
pub mod splits;
mod stack;
mod stems;
#[cfg(test)]
mod tests;
mod trainer;

use std::collections::BTreeMap;

use burn::tensor::Device;
pub use export::export;
pub use methods::{METHODS, Method, SETTINGS};
pub use trainer::{Outcome, Trainer};

use crate::file::Criterion;

/// The most texts in one run. All their features are held in memory.
pub const MAX_TEXTS: usize = 20_000;

/// Texts with human scores.
#[derive(Debug, Clone, Default)]
pub struct Writing {
    pub texts: Vec<Text>,
    pub criteria: Vec<Criterion>,
}

#[derive(Debug, Clone)]
pub struct Text {
    /// What the user calls it.
    pub id: String,
    pub text: String,
    /// For each criterion, the index of its level.
    pub levels: Vec<Option<usize>>,
}

#[derive(Clone, Default)]
pub struct Options<'a> {
    pub seed: u64,
    /// Changes to the [`SETTINGS`].
    pub settings: &'a [(String, f64)],
    /// The methods that `auto` stacks. By default, the linear ones.
    pub stack: &'a [String],
    /// Word vectors: a GloVe text file or a hub repository. By default, the encoder's table.
    pub vectors: Option<&'a str>,
    /// A BERT-family model: a hub name or a folder. By default [`DEFAULT_ENCODER`](super::DEFAULT_ENCODER).
    pub encoder: Option<&'a str>,
    /// Where the encoder runs. By default, the CPU.
    pub device: Option<Device>,
    /// Notes for the model file's header.
    pub provenance: BTreeMap<String, String>,
}
