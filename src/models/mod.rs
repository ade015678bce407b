//! The classifiers. Each turns comments into logits, on whichever device it was opened.

mod bag;
mod cache;
#[cfg(feature = "research")]
pub mod encoder;
#[cfg(feature = "research")]
pub mod flat;
pub mod han;
pub mod layers;
mod linear;
#[cfg(feature = "research")]
pub mod stack;
pub mod store;
pub mod table;
#[cfg(feature = "research")]
pub mod trees;
#[cfg(feature = "research")]
mod windowed;

use std::pin::Pin;

use burn::tensor::Device;

use crate::error::{Error, Result};
use crate::features::batches;
use crate::file::ModelFile;
use crate::text::{Comment, Word};

type Open = fn(&ModelFile, &Device) -> Result<Box<dyn Classifier>>;

/// The ways to open a model, each with the methods that write its kind of file. Every build has these.
const CORE: &[(&[&str], Open)] = &[(&["svm", "sgd", "logistic", "naive-bayes"], linear::open), (&["han"], han::open)];

/// Students never download these.
const OTHERS: &[(&[&str], Open)] = &[
    #[cfg(feature = "research")]
    (&["random-forest", "gradient-boosting", "adaboost"], trees::open),
    #[cfg(feature = "research")]
    (&["cnn", "lstm", "bilstm", "gru", "bigru", "lstm-cnn", "bigru-attention-capsule"], flat::open),
    #[cfg(feature = "research")]
    (&["bert-sentence", "bert-word", "embedding-svm", "embedding-logistic"], encoder::open_frozen),
    #[cfg(feature = "research")]
    (&["encoder"], encoder::open_fine_tuned),
];

#[cfg(feature = "bindings")]
pub fn is_core(method: &str) -> bool {
    CORE.iter().any(|(names, _)| names.contains(&method))
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    if !file.header.criteria.is_empty() {
        return Err(Error::bad_file("this is a rubric model, which gives no hints. Use `peerhint rubric score`"));
    }
    let method = file.header.method.as_str();
    let unknown =
        || Error::bad_file(format!("the model's method {method:?} is unknown to this version. Upgrade peerhint"));
    CORE.iter().chain(OTHERS).find(|(names, _)| names.contains(&method)).ok_or_else(unknown)?.1(file, device)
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
    /// What each token adds to its sentence's logit. All zero for a method that cannot say.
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

    /// Records a window of a sentence from its pieces' `shares` of its logits. Rows beyond its `tokens`
    /// belong to no word. A sentence's strongest window counts.
    fn add_window(&mut self, sentence: usize, tokens: &[u32], shares: &[f32]) {
        let labels = self.comment.len();
        raise(&mut self.sentences[sentence * labels..][..labels], column_sums(shares, labels));
        for (&token, shares) in tokens.iter().zip(shares.chunks_exact(labels)) {
            let sums = &mut self.tokens[token as usize * labels..][..labels];
            sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
        }
    }
}

pub type Predictions<'a> = Pin<Box<dyn Future<Output = Result<Vec<Prediction>>> + 'a>>;

pub trait Classifier: Send + Sync {
    /// Every comment has at least one sentence. On the CPU the future is ready when first polled.
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a>;

    /// Whether a folded word is in the vocabulary, whole.
    fn knows(&self, word: Word) -> bool;
}

fn column_sums(rows: &[f32], columns: usize) -> impl Iterator<Item = f32> {
    (0..columns).map(move |column| rows[column..].iter().step_by(columns).sum())
}

/// Keeps the higher of each pair. A NaN wins, so that it is noticed.
fn raise(best: &mut [f32], logits: impl IntoIterator<Item = f32>) {
    for (best, logit) in best.iter_mut().zip(logits) {
        if logit > *best || logit.is_nan() {
            *best = logit;
        }
    }
}
