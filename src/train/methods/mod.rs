//! The ways to train a classifier. A new one is a `Method`, a line below, and a name in the registry of `models`.

mod classical;
mod encoder;
mod frozen;
mod stack;
mod vectors;

pub(super) use frozen::Features;

use super::{Fitted, Job, Setting, bad_input};
use crate::error::Result;

pub struct Method {
    pub name: &'static str,
    pub about: &'static str,
    /// In groups, which methods share.
    pub(super) settings: &'static [&'static [Setting]],
    pub(super) pace: Pace,
    pub(super) fit: fn(&Job) -> Result<Fitted>,
}

/// How a method's time is best spent, which decides how it holds comments out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// It can be cross-validated as a matter of course.
    Quick,
    /// It is fitted once, with a part set aside for calibration.
    Slow,
    /// Likewise, and that part also tells it when to stop.
    Epochs,
}

pub const METHODS: &[Method] = &[
    classical::SVM,
    classical::SGD,
    classical::LOGISTIC,
    classical::NAIVE_BAYES,
    classical::RANDOM_FOREST,
    classical::GRADIENT_BOOSTING,
    classical::ADABOOST,
    vectors::flat("cnn", "a convolution over word vectors, averaged"),
    vectors::flat("lstm", "an LSTM over word vectors"),
    vectors::flat("bilstm", "a bidirectional LSTM over word vectors"),
    vectors::flat("gru", "a GRU over word vectors"),
    vectors::flat("bigru", "a bidirectional GRU over word vectors"),
    vectors::flat("lstm-cnn", "a convolution over word vectors, then an LSTM"),
    vectors::flat("bigru-attention-capsule", "a bidirectional GRU with attention and capsules"),
    vectors::HAN,
    frozen::BERT_SENTENCE,
    frozen::BERT_WORD,
    frozen::EMBEDDING_SVM,
    frozen::EMBEDDING_LOGISTIC,
    encoder::METHOD,
];

impl Method {
    pub fn named(name: &str) -> Result<&'static Self> {
        METHODS.iter().find(|method| method.name == name).ok_or_else(|| {
            let valid: Vec<_> = METHODS.iter().map(|method| method.name).collect();
            bad_input(format!("there is no method {name:?}. The methods are: {}", valid.join(", ")))
        })
    }

    pub fn reads_word_vectors(&self) -> bool {
        self.own_settings().any(|setting| setting.name == "vocabulary")
    }

    /// Whether it starts from word vectors or an encoder.
    pub fn is_pretrained(&self) -> bool {
        self.own_settings().all(|setting| setting.name != "min-comments")
    }
}
