//! Named weights, and the layers that networks share.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};

use crate::error::{Error, Result};
use crate::file::ModelFile;
use crate::ops::{self, Activation, Cell, MAX_HIDDEN, Segments};

/// A network's matrices on one device. Building a network from them checks every shape, so a forward pass cannot fail.
#[derive(Clone, Default)]
pub struct Weights(pub BTreeMap<String, Tensor<2>>);

impl Weights {
    pub fn load(file: &ModelFile, device: &Device) -> Result<Self> {
        let load = |name: &str| {
            file.matrix(name).map(|matrix| (name.to_owned(), ops::matrix(matrix.values, matrix.columns, device)))
        };
        file.matrix_names().map(load).collect::<Result<_>>().map(Self)
    }

    /// A size of `None` may be anything.
    pub fn get(
        &self,
        name: &str,
        rows: impl Into<Option<usize>>,
        columns: impl Into<Option<usize>>,
    ) -> Result<Tensor<2>> {
        let wanted = [rows.into(), columns.into()];
        let fits = |tensor: &&Tensor<2>| {
            tensor.dims().into_iter().zip(wanted).all(|(size, wanted)| wanted.unwrap_or(size) == size)
        };
        let tensor = self.0.get(name).filter(fits).cloned();
        tensor.ok_or_else(|| Error::damaged_model(format!("{name:?} is missing or has the wrong shape")))
    }
}

pub fn width(tensor: &Tensor<2>) -> usize {
    tensor.dims()[1]
}

/// Applies the dropout of a named place in a network. Inference passes [`no_dropout`].
pub type Dropout<'a> = &'a mut dyn FnMut(&'static str, Tensor<2>) -> Tensor<2>;

pub fn no_dropout(_: &'static str, x: Tensor<2>) -> Tensor<2> {
    x
}

pub struct Dense {
    weight: Tensor<2>,
    bias: Tensor<2>,
}

impl Dense {
    pub fn new(weights: &Weights, name: &str, inputs: usize, outputs: impl Into<Option<usize>>) -> Result<Self> {
        let weight = weights.get(&format!("{name}.weight"), inputs, outputs)?;
        Ok(Self { bias: weights.get(&format!("{name}.bias"), 1, width(&weight))?, weight })
    }

    pub fn outputs(&self) -> usize {
        width(&self.weight)
    }

    pub fn forward(&self, x: &Tensor<2>, activation: Activation) -> Tensor<2> {
        ops::activate(ops::product(x, &self.weight), &self.bias, activation)
    }
}

/// A GRU or LSTM layer.
pub struct Recurrent {
    cell: Cell,
    input: Tensor<2>,
    recurrent: Tensor<2>,
    bias: Tensor<2>,
}

impl Recurrent {
    pub fn new(weights: &Weights, name: &str, inputs: usize, cell: Cell, directions: usize) -> Result<Self> {
        let h = (width(&weights.get(&format!("{name}.bias"), directions, None)?) / 4).min(MAX_HIDDEN);
        Ok(Self {
            cell,
            input: weights.get(&format!("{name}.input"), inputs, directions * cell.gates() * h)?,
            recurrent: weights.get(&format!("{name}.recurrent"), directions * h, cell.gates() * h)?,
            bias: weights.get(&format!("{name}.bias"), directions, 4 * h)?,
        })
    }

    pub fn outputs(&self) -> usize {
        self.recurrent.dims()[0]
    }

    pub fn forward(&self, x: Tensor<2>, segments: &Segments) -> Tensor<2> {
        ops::recur(&ops::product(&x, &self.input), &self.recurrent, &self.bias, self.cell, segments)
    }
}

/// Additive attention with a learnt context vector.
pub struct Attention {
    key: Tensor<2>,
    key_bias: Tensor<2>,
    context: Tensor<2>,
}

impl Attention {
    pub fn new(weights: &Weights, name: &str, inputs: usize) -> Result<Self> {
        let key = weights.get(&format!("{name}.key"), inputs, None)?;
        let row = |part: &str| weights.get(&format!("{name}.{part}"), 1, width(&key));
        Ok(Self { key_bias: row("key_bias")?, context: row("context")?, key })
    }

    /// `[rows, 1]`, summing to one within each segment.
    pub fn forward(&self, x: &Tensor<2>, segments: &Segments) -> Tensor<2> {
        ops::attention_weights(&ops::product(x, &self.key), &self.key_bias, &self.context, segments)
    }
}
