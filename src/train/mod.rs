//! Tagged comments to a model file. The same data, options and number of threads give the same bytes.

mod calibrate;
pub mod compare;
mod distil;
mod lessons;
mod methods;
mod neural;
mod pretrained;
pub mod rubric;
mod settings;
mod trainer;
mod variations;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use burn::tensor::Device;
pub use lessons::is_english;
use methods::{Features, Pace};
pub use methods::{METHODS, Method};
pub use pretrained::DEFAULT_ENCODER;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub use settings::Setting;
use trainer::{Fitted, Job, Trainer};

use crate::Detector;
use crate::data::Examples;
use crate::error::{Error, ErrorKind, Result};
use crate::evaluate::Outcome;

/// With fewer tagged comments than this, a tenth is too few to hold out.
const SMALL: usize = 2000;
const FOLDS: u32 = 5;

#[derive(Clone, Default)]
pub struct Options<'a> {
    pub method: &'a str,
    pub seed: u64,
    /// Changes to the method's [`Setting`]s.
    pub settings: &'a [(String, f64)],
    /// Word vectors: a GloVe text file or a hub repository. By default they are reduced from the encoder's table.
    pub vectors: Option<&'a str>,
    /// A BERT-family model: a hub name or a folder. By default [`DEFAULT_ENCODER`].
    pub encoder: Option<&'a str>,
    /// Models whose mean probabilities become soft targets.
    pub teachers: &'a [Detector],
    /// Text for the teachers to label.
    pub unlabelled: &'a [String],
    /// A HAN's file, to adapt instead of starting afresh.
    pub base: Option<&'a [u8]>,
    /// Where a long run saves its state, and how often. It resumes from a matching state that it finds there.
    pub checkpoint: Option<(PathBuf, Duration)>,
    /// Frozen encoders' states, which clones of these options share.
    pub features: Features,
    /// Where networks learn. By default, the CPU.
    pub device: Option<Device>,
    /// Notes for the model file's header.
    pub provenance: BTreeMap<String, String>,
}

impl Options<'_> {
    fn device(&self) -> Device {
        self.device.clone().unwrap_or_else(Device::flex)
    }
}

/// Hears how the work goes.
pub trait Progress: Sync {
    /// Part `done`, from 0 to 1, of a stage is finished.
    fn advance(&self, stage: &str, done: f64);
    fn note(&self, message: &str);
}

/// Hears nothing.
impl Progress for () {
    fn advance(&self, _: &str, _: f64) {}
    fn note(&self, _: &str) {}
}

pub struct Trained {
    pub file: Vec<u8>,
    pub labels: Vec<String>,
    /// Rows of the examples, each with a model's results from weights that were not fitted on it.
    pub held_out: Vec<Outcome>,
}

fn bad_input(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::BadInput, message)
}

/// A generator for one purpose within a run. Nothing draws from a shared one, so threads and resuming change nothing.
fn rng(seed: u64, purpose: [u64; 3]) -> ChaCha8Rng {
    let words = [seed, purpose[0], purpose[1], purpose[2]].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(std::array::from_fn(|at| words[at / 8][at % 8]))
}

pub fn train(examples: &Examples, options: &Options, progress: &dyn Progress) -> Result<Trained> {
    let trainer = Trainer::new(examples, options, progress)?;
    // A quick method is cross-validated and then learns from every row. A slow one sets one part aside.
    let is_small = examples.rows.iter().filter(|row| row.tags.iter().any(Option::is_some)).count() < SMALL;
    let is_quick = trainer.method.pace == Pace::Quick
        || (is_small && (options.base.is_some() || trainer.method.pace == Pace::Slow));
    let parts = if is_quick || is_small { FOLDS } else { 2 * FOLDS };
    let fit = |part: Option<u32>| {
        let (mut held, training): (Vec<_>, _) =
            trainer.lessons.iter().partition(|lesson| part.is_some() && lesson.part(parts) == part);
        held.retain(|lesson| lesson.row.is_some());
        trainer.fit(&trainer.settings, training, if is_quick { Vec::new() } else { held.clone() }, &held)
    };
    let (fitted, mut held_out) = fit((!is_quick).then_some(0))?;
    for part in (0..parts).filter(|_| is_quick) {
        held_out.extend(fit(Some(part))?.1);
    }

    let mut header = trainer.header.clone();
    for (at, label) in header.labels.iter_mut().enumerate() {
        let column = examples.labels.iter().position(|name| *name == label.name);
        let truth = |row: usize| examples.rows[row].tags[column?]?.label;
        calibrate::calibrate(
            label,
            &held_out.iter().filter_map(|(row, logits)| Some((logits[at], truth(*row)?))).collect::<Vec<_>>(),
        );
    }
    let outcome = |(row, logits): (usize, Vec<f32>)| Outcome {
        row,
        results: header.labels.iter().zip(logits).map(|(label, logit)| label.judge(logit, None)).collect(),
    };
    let labels = header.labels.iter().map(|label| label.name.clone()).collect();
    Ok(Trained { file: fitted.file(&header), labels, held_out: held_out.into_iter().map(outcome).collect() })
}
