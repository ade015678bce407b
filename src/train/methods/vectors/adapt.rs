//! A trained HAN as the start of a new run.

use burn::tensor::{Device, Tensor};

use super::with_table;
use crate::error::Result;
use crate::file::ModelFile;
use crate::models::layers::width;
use crate::models::store::Store;
use crate::ops;
use crate::train::Job;
use crate::train::neural::Weights;

/// The vocabulary and the weights. The calibration moves into the heads, and each new label gets a blank column.
pub fn start(base: &ModelFile, job: &Job) -> Result<(String, Weights)> {
    let (device, old) = (Device::flex(), &base.header.labels);
    let mut weights = Weights::load(base)?;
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
