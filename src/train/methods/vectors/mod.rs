//! Networks on word vectors: what the HAN and the flat ones share.

mod adapt;
mod augment;
mod flat;
mod han;
mod table;

use burn::tensor::{Device, Tensor};
pub use flat::flat;
pub use han::HAN;

use crate::error::Result;
use crate::file::{Precision, Writer};
use crate::models::layers::width;
use crate::models::store::Store;
use crate::ops;
use crate::train::neural::Weights;
use crate::train::{Fitted, Job, Setting, neural};

const SETTINGS: &[Setting] = &[
    Setting::count("vocabulary", 12_000, 200..=500_000, "the most words and pieces in the table"),
    Setting::count("width", 64, 2..=1024, "the most numbers in a word vector; wider ones are reduced"),
    Setting::real("table-rate", 0.5, 0.0..=100.0, "how fast single word vectors move, relative to the rest")
        .adapting(2.0),
    Setting::real("typos", 0.02, 0.0..=0.5, "the share of words that get a typing slip in each epoch"),
];

/// The vocabulary, one entry a line, and its table's weights.
fn fresh_table(job: &Job) -> Result<(String, Weights)> {
    let vectors = table::choose(job)?;
    let (pretrained, projection) = table::principal_components(vectors.table, job.settings.count("width"));
    Ok((vectors.entries.join("\n"), with_table(Weights::default(), pretrained, projection)))
}

/// In training, a word's vector is its fixed pretrained one through a learnt projection, plus a learnt change of its
/// own. The projection carries what is learnt over to words that the training text never uses.
fn with_table(mut weights: Weights, pretrained: Tensor<2>, projection: Tensor<2>) -> Weights {
    let change = Tensor::zeros([pretrained.dims()[0], width(&projection)], &Device::flex());
    let parts = [("table.pretrained", pretrained), ("table.projection", projection), ("table.change", change)];
    weights.0.extend(parts.map(|(name, tensor)| (name.to_owned(), tensor)));
    weights
}

fn vector_width(weights: &Weights) -> Result<usize> {
    weights.get("table.change", None, None).map(|change| width(&change))
}

fn word_vectors(weights: &Weights, ids: Vec<u32>) -> Result<Tensor<2>> {
    let [pretrained, projection, change] =
        ["table.pretrained", "table.projection", "table.change"].map(|name| weights.get(name, None, None));
    Ok(ops::gather(&pretrained?, ids.clone()).matmul(projection?) + ops::gather(&change?, ids))
}

fn pace(job: &Job, name: &str) -> f32 {
    match name {
        "table.pretrained" => 0.0,
        "table.change" => job.settings.real("table-rate"),
        _ => 1.0,
    }
}

/// The file, with the table's three parts made one.
fn finish(entries: &str, mut weights: Weights) -> Result<Fitted> {
    let mut writer = Writer::default();
    let table = word_vectors(&weights, (0..entries.lines().count() as u32).collect())?;
    weights.0.retain(|name, _| !name.starts_with("table."));
    writer.matrix("table", &neural::to_matrix(table), Precision::Int4);
    writer.text("vocabulary", entries);
    neural::write(weights, &mut writer);
    Ok(writer.into())
}
