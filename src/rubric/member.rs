//! The neural methods: CoReL-W, and the mean-pooled LSTMs that its paper compares it with.

use burn::tensor::{Tensor, read_sync};

use super::lexicon::Lexicon;
use super::neighbours::{Cloud, Metric};
use super::network::{Architecture, MAX_POINTS, Network};
use crate::error::{Error, Result};
use crate::file::Matrix;
use crate::models::layers::Dense;
use crate::models::stack::mean;
use crate::models::store::{Store, Stored};
use crate::ops::{self, Activation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Design {
    pub architecture: Architecture,
    /// Whether it is CoReL-W.
    pub has_neighbours: bool,
}

impl Design {
    /// `None` for a linear method.
    pub fn of(method: &str) -> Option<Self> {
        let encoder = method.strip_prefix("corel-");
        let architecture = match encoder.unwrap_or(method) {
            "cnn" => Architecture::Convolution,
            "lstm" => Architecture::Lstm(1),
            "bilstm" => Architecture::Lstm(2),
            _ => return None,
        };
        Some(Self { architecture, has_neighbours: encoder.is_some() })
    }
}

pub struct Member {
    network: Network,
    head: Head,
}

#[allow(clippy::large_enum_variant, reason = "a model has a handful of members")]
enum Head {
    Pooled(Dense),
    Neighbours(Neighbours),
}

struct Neighbours {
    /// Batch normalisation's scale. Its shift changes no distance.
    scale: Tensor<2>,
    metric: Metric,
    count: usize,
    padded: usize,
    clouds: Vec<Cloud>,
    /// For each cloud: its points, its score's position, and its number among the model's examples.
    facts: Vec<[f32; 3]>,
}

pub struct Estimate {
    pub position: f32,
    /// The examples that gave it, if any did.
    pub neighbours: Vec<usize>,
    /// The transport problems that it took.
    pub solved: usize,
}

impl Member {
    /// Its matrices' names start with `name`.
    pub fn open(store: &Stored, name: &str, design: Design, lexicon: &Lexicon) -> Result<Self> {
        let network = Network::new(store, name, design.architecture, &lexicon.table)?;
        let head = if design.has_neighbours {
            Head::Neighbours(Neighbours::open(store, name, network.outputs())?)
        } else {
            Head::Pooled(Dense::new(store, &format!("{name}.head"), network.outputs(), 1)?)
        };
        Ok(Self { network, head })
    }

    /// `words` are rows of the lexicon.
    pub fn estimate(&self, lexicon: &Lexicon, words: &[u32]) -> Result<Estimate> {
        match &self.head {
            Head::Pooled(dense) => {
                let (states, text) = self.network.states(&lexicon.table, &[words]);
                let position = read_sync(ops::read(dense.forward(&mean(&states, &text), Activation::Identity)))?[0];
                Ok(Estimate { position, neighbours: Vec::new(), solved: 0 })
            }
            Head::Neighbours(Neighbours { scale, metric, count, padded, clouds, facts }) => {
                let values = read_sync(ops::read(self.network.points(&lexicon.table, &[words]).0 * scale.clone()))?;
                let query = Cloud::new(Matrix { values, columns: self.network.outputs() }, *padded);
                let (nearest, solved) = metric.nearest(&query, clouds, *count);
                Ok(Estimate {
                    position: nearest.iter().map(|&at| facts[at][1]).sum::<f32>() / nearest.len() as f32,
                    neighbours: nearest.iter().map(|&at| facts[at][2] as usize).collect(),
                    solved,
                })
            }
        }
    }
}

impl Neighbours {
    fn open(store: &Stored, name: &str, columns: usize) -> Result<Self> {
        let part = |part: &str, rows: Option<usize>, columns: usize| {
            store.check(&format!("{name}.{part}"), rows, columns)?;
            store.file.matrix(&format!("{name}.{part}")).map(|matrix| matrix.values)
        };
        let (facts, points) = (part("clouds", None, 3)?.as_chunks().0.to_vec(), part("points", None, columns)?);
        let damaged = || Error::damaged_model("its neighbours do not add up");
        let [epsilon @ 1e-4..=1e4, debias, count @ 1.0..=1e3, padded] = part("metric", Some(1), 4)?[..] else {
            return Err(damaged());
        };
        let mut rest = points.as_slice();
        let cloud = |&[count, ..]: &[f32; 3]| {
            let count = Some(count as usize).filter(|count| (1..=MAX_POINTS).contains(count))?;
            let values = rest.split_off(..count * columns)?;
            Some(Cloud::new(Matrix { values: values.to_vec(), columns }, padded as usize))
        };
        Ok(Self {
            scale: store.get(&format!("{name}.gain"), 1, columns)?,
            metric: Metric::new(epsilon, debias != 0.0),
            count: count as usize,
            padded: padded as usize,
            clouds: facts.iter().map(cloud).collect::<Option<_>>().ok_or_else(damaged)?,
            facts,
        })
    }
}
