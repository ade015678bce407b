//! Fused tensor operations, added to burn as a backend extension.
//!
//! Networks keep all the tokens of a batch as the rows of one matrix, and [`Segments`] says where each sentence ends.
//! Nothing is padded, so memory grows with the token count whatever the mix of lengths, and no result depends on its
//! neighbours in the batch. Tests hold each operation, and its gradient, to a plain version made of stock burn ones.

#[cfg(feature = "train")]
mod backward;
#[cfg(feature = "cpu")]
mod cpu;
mod factor;
#[cfg(feature = "gpu")]
mod gpu;
mod host;
#[cfg(not(feature = "cpu"))]
mod no_cpu;
mod segments;
#[cfg(all(test, feature = "train"))]
mod tests;

use burn::backend::tensor::FloatTensor;
use burn::backend::{Backend, Dispatch, backend_extension};
use burn::tensor::Tensor;

#[cfg(feature = "cpu")]
pub use cpu::{direct::is_cpu, factor::pack};

#[cfg(all(feature = "cpu", feature = "research"))]
pub(crate) use cpu::{
    math::{add_scaled, dot, exp, highest, sum_of, vectorized},
    multiply::View,
    packed::Packed,
};
pub use factor::Factor;
pub use host::{batch_rows, gather, matrix, read, read_all};
#[cfg(not(feature = "cpu"))]
pub use no_cpu::{is_cpu, pack};
pub use segments::Segments;

/// The widest recurrent layer on a GPU, whose kernel gives each unit one thread of a workgroup.
pub const MAX_HIDDEN: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Activation {
    Identity,
    Relu,
    Gelu,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Its gates are reset, update and candidate. A fourth part of the bias goes to the candidate's recurrent term.
    Gru,
    /// Its gates are input, forget, output and candidate.
    Lstm,
}

impl Cell {
    pub fn gates(self) -> usize {
        if self == Self::Gru { 3 } else { 4 }
    }
}

#[backend_extension(Flex: cfg(feature = "cpu"), Cube: cfg(feature = "gpu"), Autodiff: cfg(feature = "train"))]
trait Fused: Backend {
    fn product(x: FloatTensor<Self>, weight: FloatTensor<Self>) -> FloatTensor<Self>;
    fn activate(x: FloatTensor<Self>, bias: FloatTensor<Self>, activation: Activation) -> FloatTensor<Self>;
    fn recur(
        gates: FloatTensor<Self>,
        recurrent: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        cell: Cell,
        segments: Segments,
    ) -> FloatTensor<Self>;
    fn attention_weights(
        keys: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        context: FloatTensor<Self>,
        segments: Segments,
    ) -> FloatTensor<Self>;
    fn weighted_sum(values: FloatTensor<Self>, weights: FloatTensor<Self>, segments: Segments) -> FloatTensor<Self>;
    fn layer_norm(
        x: FloatTensor<Self>,
        gain: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        epsilon: f32,
    ) -> FloatTensor<Self>;
    fn self_attention(qkv: FloatTensor<Self>, heads: usize, segments: Segments) -> FloatTensor<Self>;
}

fn raw(tensor: &Tensor<2>) -> FloatTensor<Dispatch> {
    tensor.clone().into_dispatch()
}

/// The matrix product. burn's own compiles new shaders for new shapes, and on the CPU is slow to start on small ones.
pub fn product(x: &Tensor<2>, weight: &Tensor<2>) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::product(raw(x), raw(weight)))
}

/// `activation(x + bias)`, for `x` `[rows, n]` and `bias` `[1, n]`.
pub fn activate(x: Tensor<2>, bias: &Tensor<2>, activation: Activation) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::activate(x.into_dispatch(), raw(bias), activation))
}

/// Runs `h` units with `g` gates over each segment in `d` directions, and gives `[rows, d·h]`: forward, then backward.
///
/// `gates` `[rows, d·g·h]` is the projected input, `recurrent` is `[d·h, g·h]` and `bias` is `[d, 4h]`.
pub fn recur(gates: &Tensor<2>, recurrent: &Tensor<2>, bias: &Tensor<2>, cell: Cell, segments: &Segments) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::recur(raw(gates), raw(recurrent), raw(bias), cell, segments.clone()))
}

/// The softmax, within each segment, of `tanh(keys + bias) · context`, as `[rows, 1]`.
pub fn attention_weights(keys: &Tensor<2>, bias: &Tensor<2>, context: &Tensor<2>, segments: &Segments) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::attention_weights(raw(keys), raw(bias), raw(context), segments.clone()))
}

/// Sums each segment's rows, scaled by `weights` `[rows, 1]`, into `[segments, n]`.
pub fn weighted_sum(values: &Tensor<2>, weights: &Tensor<2>, segments: &Segments) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::weighted_sum(raw(values), raw(weights), segments.clone()))
}

/// Normalises each row, then applies `gain` and `bias`, both `[1, n]`.
pub fn layer_norm(x: &Tensor<2>, gain: &Tensor<2>, bias: &Tensor<2>, epsilon: f32) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::layer_norm(raw(x), raw(gain), raw(bias), epsilon))
}

/// Multi-head scaled dot-product attention within each segment, from `[rows, 3n]` (queries, keys, values) to `[rows, n]`.
pub fn self_attention(qkv: &Tensor<2>, heads: usize, segments: &Segments) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::self_attention(raw(qkv), heads, segments.clone()))
}
