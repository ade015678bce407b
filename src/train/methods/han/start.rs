//! A HAN's vocabulary and weights before training.

use burn::tensor::{Device, Tensor};

use super::table;
use crate::error::Result;
use crate::file::ModelFile;
use crate::models::layers::{Weights, width};
use crate::ops;
use crate::train::Job;
use crate::train::neural::Initializer;

pub fn fresh(job: &Job) -> Result<(String, Weights)> {
    let vectors = table::choose(job)?;
    let (pretrained, projection) = table::principal_components(vectors.table, job.settings.count("width"));
    let (word_units, sentence_units) = (job.settings.count("word-units"), job.settings.count("sentence-units"));

    let mut start = Initializer::new(Weights::default(), job);
    for (level, inputs, h) in [("words", width(&projection), word_units), ("sentences", 2 * word_units, sentence_units)]
    {
        start.random(&format!("{level}.input"), [inputs, 6 * h], inputs);
        start.random(&format!("{level}.recurrent"), [2 * h, 3 * h], h);
        start.zeros(&format!("{level}.bias"), [2, 4 * h]);
        start.random(&format!("{level}.key"), [2 * h, h], 2 * h);
        start.zeros(&format!("{level}.key_bias"), [1, h]);
        start.random(&format!("{level}.context"), [1, h], h);
    }
    start.dense("sentence_head", 2 * word_units, job.header.labels.len());
    start.dense("hidden", 2 * sentence_units, sentence_units);
    start.dense("output", sentence_units, job.header.labels.len());
    Ok((vectors.entries.join("\n"), with_table(start.weights, pretrained, projection)))
}

/// Another model's weights. Its calibration moves into its heads, and each new label gets a blank column.
pub fn from_base(base: &ModelFile, job: &Job) -> Result<(String, Weights)> {
    let (device, old) = (Device::flex(), &base.header.labels);
    let mut weights = Weights::load(base, &device)?;
    let scales = ops::matrix(old.iter().map(|label| label.scale).collect(), old.len(), &device);
    let offsets = ops::matrix(old.iter().map(|label| label.offset).collect(), old.len(), &device);
    for name in ["sentence_head.weight", "sentence_head.bias", "output.weight", "output.bias"] {
        let scaled = weights.get(name, None, old.len())? * scales.clone();
        let head = if name.ends_with("bias") { scaled + offsets.clone() } else { scaled };
        let [rows, columns] = head.dims();
        let widened = Tensor::zeros([rows, job.header.labels.len()], &device).slice_assign([0..rows, 0..columns], head);
        weights.0.insert(name.to_owned(), widened);
    }
    let table = weights.get("table", None, None)?;
    weights.0.remove("table");
    let identity = Tensor::eye(width(&table), &device);
    Ok((base.text("vocabulary")?.to_owned(), with_table(weights, table, identity)))
}

fn with_table(mut weights: Weights, pretrained: Tensor<2>, projection: Tensor<2>) -> Weights {
    let change = Tensor::zeros([pretrained.dims()[0], width(&projection)], &Device::flex());
    let parts = [("table.pretrained", pretrained), ("table.projection", projection), ("table.change", change)];
    weights.0.extend(parts.map(|(name, tensor)| (name.to_owned(), tensor)));
    weights
}
