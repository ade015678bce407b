//! The hierarchical attention network of Yang et al. (2016), as Xiao et al. (2020) apply it to review comments.
//!
//! A BiGRU and attention turn a sentence's word vectors into a sentence vector. A second pair turns those into a comment
//! vector, and a hidden ReLU layer gives the comment's logits. Beside that, a linear head judges each sentence.

use burn::tensor::Tensor;

use crate::error::Result;
use crate::models::layers::{Attention, Dense, Dropout, Recurrent};
use crate::models::store::Store;
use crate::ops::{self, Activation, Cell, Segments};

pub struct Network {
    pub words: Level,
    pub sentences: Level,
    pub sentence_head: Dense,
    hidden: Dense,
    output: Dense,
}

impl Network {
    pub fn new(weights: &impl Store, vector_width: usize, labels: usize) -> Result<Self> {
        let words = Level::new(weights, "words", vector_width)?;
        let sentences = Level::new(weights, "sentences", words.bigru.outputs())?;
        let sentence_head = Dense::new(weights, "sentence_head", words.bigru.outputs(), labels)?;
        let hidden = Dense::new(weights, "hidden", sentences.bigru.outputs(), None)?;
        let output = Dense::new(weights, "output", hidden.outputs(), labels)?;
        Ok(Self { words, sentences, sentence_head, hidden, output })
    }

    /// `[passages, labels]`, from the sentence vectors' projection onto the second level's gates.
    pub fn judge(&self, gates: &Tensor<2>, passages: &Segments, dropout: Dropout) -> Tensor<2> {
        let hidden = self.hidden.forward(&self.sentences.encode(gates, passages).vectors, Activation::Relu);
        self.output.forward(&dropout("head-dropout", hidden), Activation::Identity)
    }
}

/// A BiGRU with attention over its states.
pub struct Level {
    pub bigru: Recurrent,
    attention: Attention,
}

pub struct Encoded {
    /// `[segments, width]`
    pub vectors: Tensor<2>,
    /// `[rows, 1]`
    pub attention: Tensor<2>,
    /// `[rows, width]`
    pub states: Tensor<2>,
}

impl Level {
    fn new(weights: &impl Store, name: &str, inputs: usize) -> Result<Self> {
        let bigru = Recurrent::new(weights, name, inputs, Cell::Gru, 2)?;
        Ok(Self { attention: Attention::new(weights, name, bigru.outputs())?, bigru })
    }

    /// `gates` is the input as the BiGRU [projects](Recurrent::project) it.
    pub fn encode(&self, gates: &Tensor<2>, segments: &Segments) -> Encoded {
        let states = self.bigru.run(gates, segments);
        let attention = self.attention.forward(&states, segments);
        Encoded { vectors: ops::weighted_sum(&states, &attention, segments), attention, states }
    }
}
