//! The layers that networks share.

use burn::tensor::Tensor;

use super::store::Store;
use crate::error::{Error, Result};
use crate::ops::{self, Activation, Cell, Factor, MAX_HIDDEN, Segments};

pub fn width(tensor: &Tensor<2>) -> usize {
    tensor.dims()[1]
}

/// Applies the dropout of a named place in a network. Inference passes [`no_dropout`].
pub type Dropout<'a> = &'a mut dyn FnMut(&'static str, Tensor<2>) -> Tensor<2>;

pub fn no_dropout(_: &'static str, x: Tensor<2>) -> Tensor<2> {
    x
}

pub struct Dense {
    weight: Box<dyn Factor>,
    bias: Tensor<2>,
}

impl Dense {
    pub fn new(weights: &impl Store, name: &str, inputs: usize, outputs: impl Into<Option<usize>>) -> Result<Self> {
        let weight = weights.factor(&format!("{name}.weight"), [1, inputs], outputs.into())?;
        Ok(Self { bias: weights.get(&format!("{name}.bias"), 1, weight.dims()[1])?, weight })
    }

    pub fn outputs(&self) -> usize {
        width(&self.bias)
    }

    pub fn forward(&self, x: &Tensor<2>, activation: Activation) -> Tensor<2> {
        ops::activate(self.weight.product(x), &self.bias, activation)
    }
}

/// A GRU or LSTM layer.
pub struct Recurrent {
    cell: Cell,
    input: Box<dyn Factor>,
    recurrent: Box<dyn Factor>,
    bias: Tensor<2>,
}

impl Recurrent {
    pub fn new(weights: &impl Store, name: &str, inputs: usize, cell: Cell, directions: usize) -> Result<Self> {
        let bias = format!("{name}.bias");
        let h = weights.check(&bias, directions, None)?[1].div_ceil(4);
        if h > MAX_HIDDEN && !ops::is_cpu(&weights.device().inner()) {
            return Err(Error::bad_file(format!("a GPU runs recurrent layers of up to {MAX_HIDDEN} units, not {h}")));
        }
        Ok(Self {
            cell,
            bias: weights.get(&bias, directions, 4 * h)?,
            input: weights.factor(&format!("{name}.input"), [1, inputs], Some(directions * cell.gates() * h))?,
            recurrent: weights.factor(&format!("{name}.recurrent"), [directions, h], Some(cell.gates() * h))?,
        })
    }

    pub fn outputs(&self) -> usize {
        self.recurrent.dims()[0]
    }

    pub fn gate_width(&self) -> usize {
        self.input.dims()[1]
    }

    /// What each row adds to the gates. It depends on that row alone.
    pub fn project(&self, x: &Tensor<2>) -> Tensor<2> {
        self.input.product(x)
    }

    /// The states, from the [projected](Self::project) input.
    pub fn run(&self, gates: &Tensor<2>, segments: &Segments) -> Tensor<2> {
        self.recurrent.recur(gates, &self.bias, self.cell, segments)
    }
}

/// Additive attention with a learnt context vector.
pub struct Attention {
    key: Box<dyn Factor>,
    key_bias: Tensor<2>,
    context: Tensor<2>,
}

impl Attention {
    pub fn new(weights: &impl Store, name: &str, inputs: usize) -> Result<Self> {
        let key = weights.factor(&format!("{name}.key"), [1, inputs], None)?;
        let row = |part: &str| weights.get(&format!("{name}.{part}"), 1, key.dims()[1]);
        Ok(Self { key_bias: row("key_bias")?, context: row("context")?, key })
    }

    /// `[rows, 1]`, summing to one within each segment.
    pub fn forward(&self, x: &Tensor<2>, segments: &Segments) -> Tensor<2> {
        ops::attention_weights(&self.key.product(x), &self.key_bias, &self.context, segments)
    }
}
