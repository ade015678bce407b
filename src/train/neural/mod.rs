//! The one training loop for all networks: AdamW with warm-up and linear decay, early stopping and checkpoints.

mod adam;
mod checkpoint;
mod loss;
mod step;
mod weights;

use std::time::Instant;

use burn::tensor::Device;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::lessons::{Lesson, Target};
use super::{Job, Setting, bad_input, rng};
use crate::error::Result;
use crate::models::layers::Dropout;
use crate::ops::Segments;
pub use adam::Adam;
use checkpoint::Checkpoint;
pub use loss::Output;
pub use weights::{Gradients, Initializer, Weights, to_matrix, write};

/// For networks that learn from scratch.
pub const SETTINGS: &[Setting] = &[
    Setting::count("epochs", 6, 1..=1000, "passes over the comments").adapting(8.0),
    Setting::count("patience", 3, 1..=1000, "epochs without a better validation loss before it stops"),
    Setting::count("batch", 64, 1..=4096, "comments in a step").adapting(32.0),
    Setting::real("rate", 0.005, 1e-6..=100.0, "the peak learning rate").adapting(0.0015),
    Setting::real("decay", 0.05, 0.0..=10.0, "AdamW's weight decay").adapting(0.0),
    Setting::real("dropout", 0.4, 0.0..=0.9, "dropout on the input vectors").adapting(0.2),
    Setting::real("head-dropout", 0.3, 0.0..=0.9, "dropout after a hidden layer"),
];

/// The share of the run over which the learning rate rises.
const WARM_UP: f32 = 0.08;

/// The learning rate, relative to its peak, when this share of the run is done.
pub fn schedule(done: f32) -> f32 {
    (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP))
}

/// One comment as windows of table rows.
#[derive(Clone)]
pub struct Part {
    pub windows: Vec<Vec<u32>>,
    pub targets: Vec<Target>,
}

/// What a network reads at once: one comment, or a mixture of several.
pub type Item = Vec<Part>;

/// The ids of all the items' windows, end to end.
pub fn ids(items: &[Item]) -> Vec<u32> {
    items.iter().flatten().flat_map(|part| &part.windows).flatten().copied().collect()
}

/// The windows among those ids.
pub fn segments(items: &[Item]) -> Segments {
    Segments::from_lengths(items.iter().flatten().flat_map(|part| &part.windows).map(Vec::len))
}

/// A network, as the loop sees it.
pub trait Learner: Sync {
    /// One epoch's items, in any order.
    fn epoch(&self, rng: &mut ChaCha8Rng) -> Vec<Item>;
    /// A comment as it stands, with its tags as the targets.
    fn validation(&self, lesson: &Lesson) -> Part;
    /// A matrix's learning rate, relative to the run's. Zero freezes it.
    fn pace(&self, name: &str) -> f32;
    fn outputs(&self, weights: &Weights, items: &[Item], dropout: Dropout) -> Result<Vec<Output>>;
}

/// All that a run needs to carry on.
struct State {
    weights: Weights,
    adam: Adam,
    /// The next step to take.
    epoch: usize,
    step: usize,
    best: Option<Best>,
}

struct Best {
    epoch: usize,
    loss: f64,
    weights: Weights,
}

/// Returns the weights of the epoch with the lowest validation loss, or the last ones if there is no validation part.
pub fn fit(learner: &impl Learner, weights: Weights, job: &Job) -> Result<Weights> {
    let (epochs, seed) = (job.settings.count("epochs"), job.options.seed);
    let validation: Vec<Item> = job.validation.iter().map(|lesson| vec![learner.validation(lesson)]).collect();
    let mut checkpoint = Checkpoint::new(job, &weights);
    let mut state = State { weights, adam: Adam::default(), epoch: 0, step: 0, best: None };
    if let Some(checkpoint) = &checkpoint {
        checkpoint.resume(&mut state)?;
    }
    state.weights = state.weights.to_device(&job.options.device());

    while state.epoch < epochs
        && state.best.as_ref().is_none_or(|best| state.epoch - best.epoch <= job.settings.count("patience"))
    {
        let (started, mut shuffler) = (Instant::now(), rng(seed, [3, state.epoch as u64, 0]));
        let mut items = learner.epoch(&mut shuffler);
        items.retain(|item| item.iter().flat_map(|part| &part.targets).any(|target| target.weight > 0.0));
        items.shuffle(&mut shuffler);
        let batches = items.chunks(job.settings.count("batch"));
        let steps = batches.len();

        for batch in batches.skip(state.step) {
            let done = (state.epoch as f32 + (state.step as f32 + 0.5) / steps as f32) / epochs as f32;
            let rate = job.settings.real("rate") * schedule(done);
            let gradients = step::gradients(learner, &state.weights, batch, job, [state.epoch, state.step])?;
            if !state.adam.step(
                &mut state.weights,
                gradients,
                |name| rate * learner.pace(name),
                job.settings.real("decay"),
            ) {
                return Err(bad_input("training diverged, and no model was saved. Try a lower rate"));
            }
            state.step += 1;
            job.progress.advance("training", f64::from(done));
            if let Some(checkpoint) = &mut checkpoint {
                checkpoint.save_if_due(&state)?;
            }
        }
        if let Some(loss) = step::validation_loss(learner, &state.weights, &validation)? {
            let seconds = started.elapsed().as_secs_f32();
            job.progress
                .note(&format!("epoch {} of {epochs}: validation loss {loss:.4} ({seconds:.2} s)", state.epoch + 1));
            if state.best.as_ref().is_none_or(|best| loss < best.loss) {
                state.best = Some(Best { epoch: state.epoch, loss, weights: state.weights.clone() });
            }
        }
        (state.epoch, state.step) = (state.epoch + 1, 0);
    }
    Ok(state.best.map_or(state.weights, |best| best.weights).to_device(&Device::flex()))
}
