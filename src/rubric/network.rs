//! The encoders of Jiang et al. (2020), which turn a text's word vectors into a state for each word.

use burn::tensor::Tensor;

use super::lexicon::BLANK;
use crate::error::{Error, Result};
use crate::models::layers::{Recurrent, width};
use crate::models::stack::{KERNEL, mean};
use crate::models::store::Store;
use crate::ops::{self, Cell, Factor, Segments};

/// The transport problem grows with the square of this. A longer text's states are averaged in short runs to fit.
pub const MAX_POINTS: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    /// Linear, as in the paper. It has no bias, which batch normalisation would remove.
    Convolution,
    /// In one direction or two.
    Lstm(usize),
}

#[allow(clippy::large_enum_variant, reason = "a model has a handful of networks")]
pub enum Network {
    /// `[inputs, KERNEL · outputs]`: what a word adds to the state of the word after it, its own and the one before.
    Convolution(Box<dyn Factor>),
    Lstm(Recurrent),
}

impl Network {
    pub fn new(store: &impl Store, name: &str, architecture: Architecture, table: &Tensor<2>) -> Result<Self> {
        match architecture {
            Architecture::Convolution => {
                let weight = store.factor(&format!("{name}.weight"), [1, width(table)], None)?;
                let is_whole = weight.dims()[1].is_multiple_of(KERNEL);
                is_whole.then_some(Self::Convolution(weight)).ok_or_else(|| Error::damaged_model("its filters are cut"))
            }
            Architecture::Lstm(directions) => {
                Recurrent::new(store, name, width(table), Cell::Lstm, directions).map(Self::Lstm)
            }
        }
    }

    pub fn outputs(&self) -> usize {
        match self {
            Self::Convolution(weight) => weight.dims()[1] / KERNEL,
            Self::Lstm(lstm) => lstm.outputs(),
        }
    }

    /// The states of the texts' words, end to end. Each distinct word is multiplied out once.
    pub fn states(&self, table: &Tensor<2>, texts: &[&[u32]]) -> (Tensor<2>, Segments) {
        let (ids, segments) = (texts.concat(), Segments::from_lengths(texts.iter().map(|ids| ids.len())));
        // The blank sorts first, and is there even if no text has it.
        let (distinct, places) = distinct(&[&ids[..], &[BLANK]].concat());
        let places: Vec<_> = places[..ids.len()].iter().map(|&place| place as u32).collect();
        let vectors = ops::gather(table, distinct.iter().copied());
        let states = match self {
            Self::Lstm(lstm) => lstm.run(&ops::gather(&lstm.project(&vectors), places), &segments),
            Self::Convolution(weight) => {
                let parts = weight.product(&vectors).reshape([KERNEL * distinct.len(), self.outputs()]);
                let windows = segments.iter().flat_map(|rows| {
                    let words = &places[rows];
                    (0..words.len() * KERNEL).map(|at| {
                        let word = words.get((at / KERNEL + at % KERNEL).wrapping_sub(KERNEL / 2));
                        word.unwrap_or(&BLANK) * KERNEL as u32 + (at % KERNEL) as u32
                    })
                });
                let ones = Tensor::ones([KERNEL * ids.len(), 1], &table.device());
                let sums = Segments::from_lengths(std::iter::repeat_n(KERNEL, ids.len()));
                ops::weighted_sum(&ops::gather(&parts, windows), &ones, &sums)
            }
        };
        (states, segments)
    }

    /// The same, with no more than [`MAX_POINTS`] for a text.
    pub fn points(&self, table: &Tensor<2>, texts: &[&[u32]]) -> (Tensor<2>, Segments) {
        let (states, segments) = self.states(table, texts);
        if texts.iter().all(|ids| ids.len() <= MAX_POINTS) {
            return (states, segments);
        }
        let runs = texts.iter().map(|ids| ids.chunks(ids.len().div_ceil(MAX_POINTS)));
        let points = mean(&states, &Segments::from_lengths(runs.clone().flatten().map(<[u32]>::len)));
        (points, Segments::from_lengths(runs.map(|runs| runs.len())))
    }
}

/// The different items in order, and the place of each item among them.
pub fn distinct<T: Ord + Copy>(items: &[T]) -> (Vec<T>, Vec<usize>) {
    let mut distinct = items.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let places = items.iter().map(|item| distinct.partition_point(|other| other < item)).collect();
    (distinct, places)
}
