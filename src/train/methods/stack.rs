//! What training needs of a [`Stack`], whatever its vectors.

use burn::tensor::Tensor;

use crate::error::Result;
use crate::models::layers::{Dropout, width};
use crate::models::stack::{CAPSULE_WIDTH, CAPSULES, KERNEL, Stack, Stage, architecture};
use crate::ops::MAX_HIDDEN;
use crate::train::neural::{self, Initializer, Item, Output, Weights};
use crate::train::{Job, Setting};

pub const SETTINGS: &[Setting] = &[Setting::count(
    "units",
    64,
    1..=MAX_HIDDEN as u32,
    "filters, recurrent units for each direction, and hidden units",
)];

/// Adds a stack's random starting weights, for vectors of `inputs` numbers.
pub fn start(mut inputs: usize, weights: Weights, job: &Job) -> Weights {
    let (mut start, units) = (Initializer::new(weights, job.options.seed), job.settings.count("units"));
    for (index, &stage) in architecture(&job.header.method).into_iter().flat_map(|(_, stages)| stages).enumerate() {
        let name = format!("stage{index}");
        inputs = match stage {
            Stage::Convolution => start.dense(&name, KERNEL * inputs, units),
            Stage::Recurrent(cell, directions) => start.recurrent(&name, inputs, cell, directions, units),
            Stage::Mean | Stage::Last(_) => inputs,
            Stage::AttentionCapsules => {
                start.attention(&name, inputs, units);
                start.random(&format!("{name}.votes"), [inputs, CAPSULES * CAPSULE_WIDTH], inputs);
                inputs + CAPSULES * CAPSULE_WIDTH
            }
            Stage::Hidden => start.dense(&name, inputs, units),
        };
    }
    start.dense("output", inputs, job.header.labels.len());
    start.weights
}

/// `vectors` has a row for each id of the items.
pub fn outputs(
    vectors: Tensor<2>,
    weights: &Weights,
    items: &[Item],
    job: &Job,
    dropout: Dropout,
) -> Result<Vec<Output>> {
    let stack = Stack::for_method(&job.header.method, weights, width(&vectors), job.header.labels.len())?;
    Ok(vec![Output::by_part(stack.forward(vectors, &neural::segments(items), dropout), items)])
}
