//! The classifiers. Each turns comments into logits, on whichever device it was opened.

mod cache;
#[cfg(feature = "encoder")]
pub mod encoder;
pub mod han;
pub mod layers;
mod linear;

use std::pin::Pin;

use burn::tensor::Device;

use crate::error::{Error, Result};
use crate::file::ModelFile;
use crate::text::Comment;

type Open = fn(&ModelFile, &Device) -> Result<Box<dyn Classifier>>;

/// The methods of this build, by the name in a model file's header.
const METHODS: &[(&str, Open)] = &[
    ("svm", linear::open),
    ("han", han::open),
    #[cfg(feature = "encoder")]
    ("encoder", encoder::open),
];

pub fn is_known(method: &str) -> bool {
    METHODS.iter().any(|(name, _)| *name == method)
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let method = &file.header.method;
    let unknown =
        || Error::bad_file(format!("the model's method {method:?} is unknown to this version. Upgrade peerhint"));
    METHODS.iter().find(|(name, _)| name == method).ok_or_else(unknown)?.1(file, device)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only [`Prediction::comment`].
    Comment,
    Sentences,
}

/// Uncalibrated logits, each list with one column for each label.
#[derive(Debug)]
pub struct Prediction {
    pub comment: Vec<f32>,
    pub sentences: Vec<f32>,
    /// What each token adds to its sentence's logit.
    pub tokens: Vec<f32>,
}

impl Prediction {
    /// Nothing found yet: the logits are as low as can be.
    fn blank(comment: &Comment, labels: usize, detail: Detail) -> Self {
        let wanted = if detail == Detail::Sentences { labels } else { 0 };
        Self {
            comment: vec![f32::MIN; labels],
            sentences: vec![f32::MIN; comment.sentences().len() * wanted],
            tokens: vec![0.0; comment.tokens().len() * wanted],
        }
    }

    /// Records a window of a sentence from its pieces' `shares` of its logits. A sentence's strongest window counts.
    fn add_window(&mut self, sentence: usize, tokens: impl IntoIterator<Item = u32>, shares: &[f32]) {
        let labels = self.comment.len();
        raise(&mut self.sentences[sentence * labels..][..labels], column_sums(shares, labels));
        for (token, shares) in tokens.into_iter().zip(shares.chunks_exact(labels)) {
            self.tokens[token as usize * labels..].iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
        }
    }
}

pub type Predictions<'a> = Pin<Box<dyn Future<Output = Result<Vec<Prediction>>> + 'a>>;

pub trait Classifier: Send + Sync {
    /// Every comment has at least one sentence. On the CPU the future is ready when first polled.
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a>;

    /// Whether a folded word is in the vocabulary, whole.
    fn knows(&self, word: &str) -> bool;
}

/// Cuts `items` into runs whose sizes add up to at most `budget`. An item over the budget is a run of its own.
pub fn batches<T>(mut items: &[T], budget: usize, size: impl Fn(&T) -> usize) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = items.iter().take_while(|item| {
            total += size(item);
            total <= budget
        });
        items.split_off(..fitting.count().max(1))
    })
}

fn column_sums(rows: &[f32], columns: usize) -> impl Iterator<Item = f32> {
    (0..columns).map(move |column| rows.chunks_exact(columns).map(|row| row[column]).sum())
}

/// Keeps the higher of each pair. A NaN wins, so that it is noticed.
fn raise(best: &mut [f32], logits: impl IntoIterator<Item = f32>) {
    for (best, logit) in best.iter_mut().zip(logits) {
        if logit > *best || logit.is_nan() {
            *best = logit;
        }
    }
}
