//! A layer's weight matrix, in whichever form its device multiplies by fastest.

use burn::tensor::Tensor;

use super::{Cell, Segments};

pub trait Factor: Send + Sync {
    fn dims(&self) -> [usize; 2];
    /// `x · self`
    fn product(&self, x: &Tensor<2>) -> Tensor<2>;
    /// [`recur`](super::recur), with this as the recurrent matrix.
    fn recur(&self, gates: &Tensor<2>, bias: &Tensor<2>, cell: Cell, segments: &Segments) -> Tensor<2>;
}

impl Factor for Tensor<2> {
    fn dims(&self) -> [usize; 2] {
        Tensor::dims(self)
    }

    fn product(&self, x: &Tensor<2>) -> Tensor<2> {
        super::product(x, self)
    }

    fn recur(&self, gates: &Tensor<2>, bias: &Tensor<2>, cell: Cell, segments: &Segments) -> Tensor<2> {
        super::recur(gates, self, bias, cell, segments)
    }
}
