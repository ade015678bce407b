//! A network's weights at the start of training, and on their way into a file.

use burn::tensor::{Device, Tensor, read_sync};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::file::{Matrix, Precision, Writer};
use crate::models::layers::{Weights, width};
use crate::ops::{self, Cell};
use crate::train::{Job, rng};

/// Matrices with fewer weights, or a single row or two, are not worth quantising.
const SMALL: usize = 1024;

pub struct Initializer {
    pub weights: Weights,
    rng: ChaCha8Rng,
}

impl Initializer {
    pub fn new(weights: Weights, job: &Job) -> Self {
        Self { weights, rng: rng(job.options.seed, [0; 3]) }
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

/// A CPU tensor's numbers.
pub fn to_matrix(tensor: Tensor<2>) -> Matrix {
    Matrix { columns: width(&tensor), values: read_sync(ops::read(tensor)).expect("reading from the CPU cannot fail") }
}

pub fn write(weights: Weights, writer: &mut Writer) {
    for (name, tensor) in weights.0 {
        let matrix = to_matrix(tensor);
        let is_small = matrix.values.len() < SMALL || matrix.rows() <= 2;
        writer.matrix(&name, &matrix, if is_small { Precision::F32 } else { Precision::Int8 });
    }
}
