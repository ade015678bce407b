//! A network's weights at the start of training, and on their way into a file.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor, read_sync};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::error::Result;
use crate::file::{Matrix, ModelFile, Precision, Writer};
use crate::models::layers::width;
use crate::models::store::{Store, Stored};
use crate::ops::{self, Cell};
use crate::train::rng;

/// Matrices with fewer weights, or a single row or two, are not worth quantising.
const SMALL: usize = 1024;

/// Matrices' names and gradients. The several that a matrix has from the shards of a batch are to be added up.
pub type Gradients = Vec<(String, Vec<f32>)>;

/// A network's matrices by name, all on one device.
#[derive(Clone, Default)]
pub struct Weights(pub BTreeMap<String, Tensor<2>>);

impl Weights {
    pub fn load(file: &ModelFile) -> Result<Self> {
        let store = Stored { file, device: &Device::flex() };
        file.matrix_names().map(|name| Ok((name.to_owned(), store.tensor(name)?))).collect::<Result<_>>().map(Self)
    }

    /// A copy with an autodiff graph of its own, in which the matrices that `learn` are leaves.
    pub fn leaves(&self, learn: impl Fn(&str) -> bool) -> Self {
        let leaf = |(name, tensor): (&String, &Tensor<2>)| {
            (name.clone(), tensor.clone().autodiff().set_require_grad(learn(name)))
        };
        Self(self.0.iter().map(leaf).collect())
    }

    /// For [`leaves`](Self::leaves), and a loss that was computed from them.
    pub fn gradients(self, loss: Tensor<1>) -> Gradients {
        let mut grads = loss.backward();
        let learning = self.0.into_iter().filter(|(_, leaf)| leaf.is_require_grad());
        learning.filter_map(|(name, leaf)| Some((name, to_matrix(leaf.grad_remove(&mut grads)?).values))).collect()
    }

    pub fn to_device(&self, device: &Device) -> Self {
        Self(self.0.iter().map(|(name, tensor)| (name.clone(), tensor.clone().to_device(device))).collect())
    }
}

impl Store for Weights {
    fn device(&self) -> Device {
        self.0.values().next().map_or_else(Device::flex, Tensor::device)
    }

    fn shape(&self, name: &str) -> Option<[usize; 2]> {
        self.0.get(name).map(Tensor::dims)
    }

    fn tensor(&self, name: &str) -> Result<Tensor<2>> {
        Ok(self.0[name].clone())
    }
}

pub struct Initializer {
    pub weights: Weights,
    rng: ChaCha8Rng,
}

impl Initializer {
    pub fn new(weights: Weights, seed: u64) -> Self {
        Self { weights, rng: rng(seed, [0; 3]) }
    }

    /// Uniform within one over the root of the number of inputs.
    pub fn random(&mut self, name: &str, [rows, columns]: [usize; 2], inputs: usize) {
        let limit = 1.0 / (inputs as f32).sqrt();
        let values = (0..rows * columns).map(|_| self.rng.random_range(-limit..limit)).collect();
        self.weights.0.insert(name.to_owned(), ops::matrix(values, columns, &Device::flex()));
    }

    fn zeros(&mut self, name: &str, shape: [usize; 2]) {
        self.weights.0.insert(name.to_owned(), Tensor::zeros(shape, &Device::flex()));
    }

    /// Each layer returns the width of its output.
    pub fn dense(&mut self, name: &str, inputs: usize, outputs: usize) -> usize {
        self.random(&format!("{name}.weight"), [inputs, outputs], inputs);
        self.zeros(&format!("{name}.bias"), [1, outputs]);
        outputs
    }

    pub fn recurrent(&mut self, name: &str, inputs: usize, cell: Cell, directions: usize, h: usize) -> usize {
        self.random(&format!("{name}.input"), [inputs, directions * cell.gates() * h], inputs);
        self.random(&format!("{name}.recurrent"), [directions * h, cell.gates() * h], h);
        // An LSTM starts with its forget gate open, as is usual.
        let bias = (0..directions * 4 * h).map(|at| f32::from(cell == Cell::Lstm && at / h % 4 == 1));
        self.weights.0.insert(format!("{name}.bias"), ops::matrix(bias.collect(), 4 * h, &Device::flex()));
        directions * h
    }

    pub fn attention(&mut self, name: &str, inputs: usize, keys: usize) {
        self.random(&format!("{name}.key"), [inputs, keys], inputs);
        self.zeros(&format!("{name}.key_bias"), [1, keys]);
        self.random(&format!("{name}.context"), [1, keys], keys);
    }
}

/// A tensor's numbers.
pub fn to_matrix(tensor: Tensor<2>) -> Matrix {
    Matrix { columns: width(&tensor), values: read_sync(ops::read(tensor)).expect("the device is still there") }
}

pub fn write(weights: Weights, writer: &mut Writer) {
    for (name, tensor) in weights.0 {
        let matrix = to_matrix(tensor);
        let is_small = matrix.values.len() < SMALL || matrix.rows() <= 2;
        writer.matrix(&name, &matrix, if is_small { Precision::F32 } else { Precision::Int8 });
    }
}
