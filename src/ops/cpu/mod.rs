//! The fused operations on the CPU. They use wasm SIMD in the browser, and natively the widest vectors that the
//! processor turns out to have.

pub mod attention;
pub mod direct;
pub mod factor;
pub mod math;
pub mod multiply;
pub mod packed;
pub mod recurrent;
mod resume;
pub mod rows;

use std::borrow::Cow;

use burn::backend::flex::FlexTensor;
use burn::backend::ops::FloatTensorOps;
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::TensorData;

use super::{Activation, Cell, Fused, Segments};
use multiply::{View, multiply};

fn is_dense(tensor: &FlexTensor) -> bool {
    // Only burn's own operations make other layouts, and the students' module has none of them.
    cfg!(not(feature = "research")) || (tensor.is_contiguous() && tensor.layout().start_offset() == 0)
}

/// Calls `kernel` with the tensors as row-major matrices.
pub fn with_views<const N: usize, R>(tensors: [&FlexTensor; N], kernel: impl FnOnce([View; N]) -> R) -> R {
    let dense =
        tensors.map(|tensor| if is_dense(tensor) { Cow::Borrowed(tensor) } else { Cow::Owned(tensor.to_contiguous()) });
    kernel(
        dense.each_ref().map(|tensor| View::new(&tensor.storage()[..tensor.shape().num_elements()], tensor.shape()[1])),
    )
}

pub fn tensor(values: Vec<f32>, columns: usize) -> FlexTensor {
    let shape = [values.len() / columns, columns];
    FlexTensor::from_data(TensorData::new(values, shape))
}

impl Fused for Flex {
    fn product(x: FlexTensor, weight: FlexTensor) -> FlexTensor {
        // Up to this many weights stay in a core's cache, and need none of the packing that burn's general product
        // does. Only training has more, since a file's large matrices are `Packed`.
        if cfg!(feature = "train") && weight.shape().num_elements() > 1 << 16 {
            return Self::float_matmul(x, weight);
        }
        with_views([&x, &weight], |[x, weight]| {
            let mut out = vec![0.0; x.rows * weight.columns];
            multiply(x, weight, &mut out, weight.columns);
            tensor(out, weight.columns)
        })
    }

    fn activate(x: FlexTensor, bias: FlexTensor, activation: Activation) -> FlexTensor {
        let mut x = if is_dense(&x) { x } else { x.to_contiguous() };
        with_views([&bias], |[bias]| rows::activate(x.storage_mut(), bias.row(0), activation));
        x
    }

    fn recur(gates: FlexTensor, recurrent: FlexTensor, bias: FlexTensor, cell: Cell, segments: Segments) -> FlexTensor {
        with_views([&gates, &recurrent, &bias], |[gates, recurrent, bias]| {
            let (h, width) = (bias.columns / 4, recurrent.columns);
            let mut step = |direction: usize, states: View, gates: &mut [f32]| {
                multiply(states, recurrent.block(direction * h..(direction + 1) * h, 0..width), gates, width)
            };
            tensor(recurrent::recur([gates, bias], cell, &segments, None, &mut step), recurrent.rows)
        })
    }

    fn attention_weights(keys: FlexTensor, bias: FlexTensor, context: FlexTensor, segments: Segments) -> FlexTensor {
        with_views([&keys, &bias, &context], |inputs| tensor(attention::weights(inputs, &segments), 1))
    }

    fn weighted_sum(values: FlexTensor, weights: FlexTensor, segments: Segments) -> FlexTensor {
        with_views([&values, &weights], |inputs| tensor(rows::weighted_sum(inputs, &segments), inputs[0].columns))
    }

    fn layer_norm(x: FlexTensor, gain: FlexTensor, bias: FlexTensor, epsilon: f32) -> FlexTensor {
        with_views([&x, &gain, &bias], |inputs| tensor(rows::layer_norm(inputs, epsilon), inputs[0].columns))
    }

    fn self_attention(qkv: FlexTensor, heads: usize, segments: Segments) -> FlexTensor {
        with_views([&qkv], |[qkv]| tensor(attention::self_attention(qkv, heads, &segments), qkv.columns / 3))
    }
}
