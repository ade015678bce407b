//! A word network's starting weights, and a step of its training on all cores.

use burn::tensor::Tensor;
use rayon::prelude::*;

use crate::error::Result;
use crate::file::Matrix;
use crate::models::layers::width;
use crate::models::stack::KERNEL;
use crate::ops::{self, Cell, Segments};
use crate::rubric::network::Architecture;
use crate::train::bad_input;
use crate::train::neural::{Adam, Gradients, Initializer, Weights, to_matrix};
use crate::train::settings::Settings;

/// What a neural method learns from.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// What its matrices' names start with.
    pub name: &'a str,
    pub architecture: Architecture,
    pub table: &'a Tensor<2>,
    pub settings: &'a Settings,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    /// Rows of the table.
    pub words: &'a [u32],
    pub position: f32,
    /// Its number among the model's examples.
    pub example: usize,
    pub fold: usize,
}

impl Task<'_> {
    /// Random weights, and the width of a state.
    pub fn start(&self) -> (Initializer, usize) {
        let (mut start, inputs) = (Initializer::new(Weights::default(), self.seed), width(self.table));
        let mut outputs = self.settings.count("width");
        match self.architecture {
            Architecture::Convolution => {
                start.random(&format!("{}.weight", self.name), [inputs, KERNEL * outputs], KERNEL * inputs)
            }
            Architecture::Lstm(directions) => {
                outputs = start.recurrent(self.name, inputs, Cell::Lstm, directions, outputs / directions)
            }
        }
        (start, outputs)
    }
}

/// From some texts to their outputs, end to end.
pub type Forward<'a> = &'a (dyn Fn(&Weights, &[&[u32]]) -> Result<(Tensor<2>, Segments)> + Sync);

/// Each text's rows of an output.
pub fn by_text(output: &Tensor<2>, segments: &Segments) -> Vec<Matrix> {
    let Matrix { values, columns } = to_matrix(output.clone());
    segments
        .iter()
        .map(|rows| Matrix { values: values[rows.start * columns..rows.end * columns].to_vec(), columns })
        .collect()
}

/// The weights' gradients. `slopes` gets every text's output, and replaces each by the loss's gradient in it.
pub fn gradients(
    weights: &Weights,
    texts: &[&[u32]],
    forward: Forward,
    slopes: impl FnOnce(&mut [Matrix]),
) -> Result<Gradients> {
    let size = texts.len().div_ceil(rayon::current_num_threads());
    let run = |texts: &[&[u32]]| {
        let leaves = weights.leaves(|_| true);
        let (output, segments) = forward(&leaves, texts)?;
        let own = by_text(&output, &segments);
        Ok(((leaves, output), own))
    };
    let (shards, outputs): (Vec<_>, Vec<_>) =
        texts.par_chunks(size).map(run).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let mut outputs: Vec<_> = outputs.into_iter().flatten().collect();
    slopes(&mut outputs);
    let back = |((leaves, output), slopes): ((Weights, Tensor<2>), &[Matrix])| {
        let slopes: Vec<_> = slopes.iter().map(|slopes| &slopes.values[..]).collect();
        leaves.gradients((ops::matrix(slopes.concat(), width(&output), &output.device()) * output).sum())
    };
    Ok(shards
        .into_par_iter()
        .zip(outputs.par_chunks(size))
        .map(back)
        .collect::<Vec<_>>()
        .into_iter()
        .flatten()
        .collect())
}

pub fn step(adam: &mut Adam, weights: &mut Weights, gradients: Gradients, rate: f32) -> Result<()> {
    let is_sound = adam.step(weights, gradients, |_| rate, 0.0);
    is_sound.then_some(()).ok_or_else(|| bad_input("training diverged, and no model was saved. Try a lower rate"))
}
