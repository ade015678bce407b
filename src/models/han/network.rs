//! The hierarchical attention network of Yang et al. (2016), as Xiao et al. (2020) apply it to review comments.
//!
//! A BiGRU and attention turn a sentence's word vectors into a sentence vector. A second pair turns those into a comment
//! vector, and a hidden ReLU layer gives the comment's logits. Beside that, a linear head judges each sentence.

use burn::tensor::Tensor;

use crate::error::Result;
use crate::models::layers::{Attention, Dense, Dropout, Recurrent, Weights};
use crate::ops::{self, Activation, Cell, Segments};

pub struct Network {
    words: Level,
    sentences: Level,
    #[cfg_attr(not(feature = "train"), allow(dead_code, reason = "inference reads it word by word, through `Credit`"))]
    pub sentence_head: Dense,
    hidden: Dense,
    output: Dense,
}

pub struct EncodedSentences {
    /// `[sentences, width]`
    pub vectors: Tensor<2>,
    /// `[words, 1]`
    pub attention: Tensor<2>,
    /// `[words, width]`
    pub states: Tensor<2>,
}

impl Network {
    pub fn new(weights: &Weights, vector_width: usize, labels: usize) -> Result<Self> {
        let words = Level::new(weights, "words", vector_width)?;
        let sentences = Level::new(weights, "sentences", words.width())?;
        let sentence_head = Dense::new(weights, "sentence_head", words.width(), labels)?;
        let hidden = Dense::new(weights, "hidden", sentences.width(), None)?;
        let output = Dense::new(weights, "output", hidden.outputs(), labels)?;
        Ok(Self { words, sentences, sentence_head, hidden, output })
    }

    pub fn sentence_width(&self) -> usize {
        self.words.width()
    }

    pub fn encode(&self, word_vectors: Tensor<2>, sentences: &Segments, dropout: Dropout) -> EncodedSentences {
        let (states, attention) = self.words.forward(dropout("dropout", word_vectors), sentences);
        let vectors = ops::weighted_sum(&states, &attention, sentences);
        EncodedSentences { vectors, attention, states }
    }

    /// `[passages, labels]`
    pub fn judge(&self, sentence_vectors: Tensor<2>, passages: &Segments, dropout: Dropout) -> Tensor<2> {
        let (states, attention) = self.sentences.forward(sentence_vectors, passages);
        let hidden = self.hidden.forward(&ops::weighted_sum(&states, &attention, passages), Activation::Relu);
        self.output.forward(&dropout("head-dropout", hidden), Activation::Identity)
    }
}

/// A BiGRU with attention over its states.
struct Level {
    bigru: Recurrent,
    attention: Attention,
}

impl Level {
    fn new(weights: &Weights, name: &str, inputs: usize) -> Result<Self> {
        let bigru = Recurrent::new(weights, name, inputs, Cell::Gru, 2)?;
        Ok(Self { attention: Attention::new(weights, name, bigru.outputs())?, bigru })
    }

    fn width(&self) -> usize {
        self.bigru.outputs()
    }

    /// The states, and the attention on each.
    fn forward(&self, x: Tensor<2>, segments: &Segments) -> (Tensor<2>, Tensor<2>) {
        let states = self.bigru.forward(x, segments);
        let attention = self.attention.forward(&states, segments);
        (states, attention)
    }
}
