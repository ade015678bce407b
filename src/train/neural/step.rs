//! One batch's gradients, and the validation loss, on all cores.

use burn::tensor::Tensor;
use rand::RngExt;
use rayon::prelude::*;

use super::{Gradients, Item, Learner, Output, Weights};
use crate::error::Result;
use crate::models::layers::no_dropout;
use crate::models::store::Store;
use crate::ops;
use crate::train::{Job, rng};

/// More shards than this are too small for efficient matrix products.
const MAX_SHARDS: usize = 8;

/// `position` is the epoch and the step, which seed the dropout.
pub fn gradients(
    learner: &impl Learner,
    weights: &Weights,
    batch: &[Item],
    job: &Job,
    position: [usize; 2],
) -> Result<Gradients> {
    // A GPU is quickest with the whole batch at once.
    let count = if ops::is_cpu(&weights.device()) { rayon::current_num_threads().min(MAX_SHARDS) } else { 1 };
    let shards = shards(batch, count).into_par_iter().enumerate().map(|(shard, items)| {
        let mut rng = rng(job.options.seed, [4 + shard as u64, position[0] as u64, position[1] as u64]);
        let mut dropout = |place: &'static str, x: Tensor<2>| {
            let (rate, [rows, columns]) = (job.settings.real(place), x.dims());
            let (threshold, mut draws) = ((rate * 256.0) as u8, vec![0u8; rows * columns]);
            rng.fill(&mut draws[..]);
            let kept = 256.0 / (256.0 - f32::from(threshold));
            ops::matrix(
                draws.iter().map(|&draw| if draw < threshold { 0.0 } else { kept }).collect(),
                columns,
                &x.device(),
            ) * x
        };
        let leaves = weights.leaves(|name| learner.pace(name) > 0.0);
        let losses = learner.outputs(&leaves, &items, &mut dropout)?.into_iter().map(Output::surrogate);
        Ok(leaves.gradients(losses.reduce(|a, b| a + b).expect("a network has an output") / batch.len() as f32))
    });
    Ok(shards.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Deals the items out, longest first, so that the threads finish together.
fn shards(batch: &[Item], count: usize) -> Vec<Vec<Item>> {
    let size = |item: &Item| item.iter().flat_map(|part| &part.windows).map(Vec::len).sum::<usize>();
    let mut items: Vec<_> = batch.iter().collect();
    items.sort_by_key(|item| std::cmp::Reverse(size(item)));
    let mut shards = vec![(0, Vec::new()); count.min(batch.len())];
    for item in items {
        if let Some((load, shard)) = shards.iter_mut().min_by_key(|(load, _)| *load) {
            *load += size(item);
            shard.push(item.clone());
        }
    }
    shards.into_iter().map(|(_, shard)| shard).collect()
}

/// The mean squared error of the probabilities. Unlike cross-entropy it hardly minds overconfidence, which calibration
/// removes afterwards. `None` if nothing is tagged.
pub fn validation_loss(learner: &impl Learner, weights: &Weights, items: &[Item]) -> Result<Option<f64>> {
    let errors = items
        .par_chunks(32)
        .map(|items| Ok(learner.outputs(weights, items, &mut no_dropout)?.iter().flat_map(Output::errors).collect()));
    let (mut loss, mut total) = (0.0, 0.0);
    for (_, error, weight) in errors.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten() {
        loss += f64::from(weight * error * error);
        total += f64::from(weight);
    }
    Ok((total > 0.0).then(|| loss / total))
}
