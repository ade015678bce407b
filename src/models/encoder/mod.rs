//! A transformer as a classifier: fine-tuned with a linear head, or frozen under a [`Stack`].

pub mod network;
pub mod tokenizer;

use burn::tensor::{Device, Tensor};

use super::Classifier;
use super::layers::{Dense, no_dropout};
use super::stack::Stack;
use super::store::Stored;
use super::windowed::{Reader, Windowed};
use crate::error::Result;
use crate::features::Pieces;
use crate::file::ModelFile;
use crate::ops::{Activation, Segments};
use crate::text::{Comment, Word};
use network::{Network, Shape};
use tokenizer::Tokenizer;

pub struct Encoder<Head> {
    pub tokenizer: Tokenizer,
    pub network: Network,
    head: Head,
}

impl<Head> Encoder<Head> {
    /// `head` gets the weights and the width of a state.
    pub fn open(file: &ModelFile, device: &Device, head: impl FnOnce(&Stored, usize) -> Result<Head>) -> Result<Self> {
        let shape =
            Shape { heads: file.header.number("heads")? as usize, epsilon: file.header.number("epsilon")? as f32 };
        let weights = Stored { file, device };
        let network = Network::new(&weights, shape)?;
        Ok(Self {
            tokenizer: Tokenizer::new(file.text("tokenizer")?, network.limits())?,
            head: head(&weights, network.width())?,
            network,
        })
    }
}

pub fn open_fine_tuned(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let labels = file.header.labels.len();
    let reader = Encoder::open(file, device, |weights, width| Dense::new(weights, "head", width, labels))?;
    Ok(Box::new(Windowed { reader, labels }))
}

pub fn open_frozen(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let labels = file.header.labels.len();
    let reader =
        Encoder::open(file, device, |weights, width| Stack::for_method(&file.header.method, weights, width, labels))?;
    Ok(Box::new(Windowed { reader, labels }))
}

pub trait Head: Send + Sync {
    const BY_PIECE: bool;
    fn logits(&self, states: Tensor<2>, sequences: &Segments) -> Tensor<2>;
}

impl Head for Dense {
    const BY_PIECE: bool = true;

    fn logits(&self, states: Tensor<2>, _: &Segments) -> Tensor<2> {
        self.forward(&states, Activation::Identity)
    }
}

impl Head for Stack {
    const BY_PIECE: bool = false;

    fn logits(&self, states: Tensor<2>, sequences: &Segments) -> Tensor<2> {
        self.forward(states, sequences, &mut no_dropout)
    }
}

impl<H: Head> Reader for Encoder<H> {
    const BY_PIECE: bool = H::BY_PIECE;

    fn pieces(&self, comment: &Comment) -> Pieces {
        self.tokenizer.pieces(comment)
    }

    fn window(&self) -> usize {
        self.tokenizer.window
    }

    fn sequence(&self, ids: &[u32]) -> Vec<u32> {
        self.tokenizer.sequence(ids)
    }

    fn logits(&self, ids: Vec<u32>, sequences: &Segments) -> Tensor<2> {
        self.head.logits(self.network.states(ids, sequences, &mut no_dropout), sequences)
    }

    fn knows(&self, word: Word) -> bool {
        self.tokenizer.knows(word.text)
    }
}
