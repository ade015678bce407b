//! Fine-tuning a pretrained BERT-family encoder on all labels at once.

use rand_chacha::ChaCha8Rng;

use super::{Method, Pace};
use crate::error::Result;
use crate::file::Writer;
use crate::models::encoder::network::{Network, Shape};
use crate::models::encoder::tokenizer::Tokenizer;
use crate::models::layers::{Dense, Dropout};
use crate::models::stack::mean;
use crate::ops::Activation;
use crate::train::lessons::{Lesson, Target};
use crate::train::neural::{self, Initializer, Item, Learner, Output, Part, Weights};
use crate::train::pretrained::{DEFAULT_ENCODER, Pretrained};
use crate::train::{Fitted, Job, Setting};

pub const METHOD: Method = Method {
    name: "encoder",
    about: "a fine-tuned BERT-family transformer: the most accurate, tens of MB, and a good teacher",
    settings: &[&[
        Setting::count("epochs", 3, 1..=1000, "passes over the comments"),
        Setting::count("patience", 2, 1..=1000, "epochs without a better validation loss before it stops"),
        Setting::count("batch", 32, 1..=4096, "comments in a step"),
        Setting::real("rate", 1e-4, 1e-7..=100.0, "the peak learning rate"),
        Setting::real("decay", 0.01, 0.0..=10.0, "AdamW's weight decay"),
        Setting::real("dropout", 0.1, 0.0..=0.9, "dropout on the states"),
        Setting::count("window", 128, 8..=512, "the most pieces read at once"),
        Setting::count("frozen-layers", 0, 0..=100, "lower layers to leave as they are, which saves time"),
    ]],
    pace: Pace::Epochs,
    fit,
};

/// The most of one comment that is learnt from. Every passage of a step stays in memory until its gradients are known.
const MAX_PASSAGES: usize = 16;

struct Encoder<'a> {
    job: &'a Job<'a>,
    tokenizer: Tokenizer,
    shape: Shape,
}

fn fit(job: &Job) -> Result<Fitted> {
    let pretrained = Pretrained::open(job.options.encoder.unwrap_or(DEFAULT_ENCODER), job.progress)?;
    let (shape, mut start) =
        (pretrained.shape(), Initializer::new(pretrained.weights(job.settings.count("window"))?, job.options.seed));
    let network = Network::new(&start.weights, shape)?;
    let tokenizer = Tokenizer::new(&pretrained.tokenizer()?, network.limits())?;
    start.dense("head", network.width(), job.header.labels.len());
    drop(network);

    let mut writer = Writer::default();
    neural::write(neural::fit(&Encoder { job, tokenizer, shape }, start.weights, job)?, &mut writer);
    pretrained.describe(writer)
}

impl Encoder<'_> {
    fn part(&self, lesson: &Lesson, targets: &[Target]) -> Part {
        let mut windows = self.tokenizer.sequences(&lesson.comment);
        windows.truncate(MAX_PASSAGES);
        Part { windows, targets: targets.to_vec() }
    }
}

impl Learner for Encoder<'_> {
    fn epoch(&self, _: &mut ChaCha8Rng) -> Vec<Item> {
        self.job.training.iter().map(|lesson| vec![self.part(lesson, &lesson.targets)]).collect()
    }

    fn validation(&self, lesson: &Lesson) -> Part {
        self.part(lesson, &lesson.tags)
    }

    /// The embeddings stay as they are: most pieces never occur in the comments, and must keep their places.
    fn pace(&self, name: &str) -> f32 {
        let layer = name.strip_prefix("layer").and_then(|rest| rest.split_once('.')?.0.parse::<usize>().ok());
        match layer {
            Some(layer) => f32::from(layer >= self.job.settings.count("frozen-layers")),
            None if name.starts_with("head.") => 10.0,
            None => 0.0,
        }
    }

    fn outputs(&self, weights: &Weights, items: &[Item], dropout: Dropout) -> Result<Vec<Output>> {
        let (network, sequences) = (Network::new(weights, self.shape)?, neural::segments(items));
        let head = Dense::new(weights, "head", network.width(), self.job.header.labels.len())?;
        let pooled = mean(&network.states(neural::ids(items), &sequences, dropout), &sequences);
        Ok(vec![Output::by_part(head.forward(&pooled, Activation::Identity), items)])
    }
}
