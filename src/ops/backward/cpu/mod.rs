//! The gradients on the CPU.

mod attention;
mod recurrent;
mod rows;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;

use super::{Differentiate, Operation};
use crate::ops::cpu::multiply::View;
use crate::ops::cpu::{tensor, with_views};

impl Differentiate for Flex {
    fn gradients(operation: &Operation, inputs: &[FlexTensor], out: FlexTensor, grad: FlexTensor) -> Vec<FlexTensor> {
        with_views([&out, &grad], |[out, grad]| match operation {
            Operation::Activate(activation) => by_rule(inputs, |inputs| rows::activate(inputs, grad, *activation)),
            Operation::Recur(cell, segments) => {
                by_rule(inputs, |inputs| recurrent::recur(inputs, out, grad, *cell, segments))
            }
            Operation::AttentionWeights(segments) => {
                by_rule(inputs, |inputs| attention::weights(inputs, out, grad, segments))
            }
            Operation::WeightedSum(segments) => by_rule(inputs, |inputs| rows::weighted_sum(inputs, grad, segments)),
            Operation::LayerNorm(epsilon) => by_rule(inputs, |inputs| rows::layer_norm(inputs, grad, *epsilon)),
            Operation::SelfAttention(heads, segments) => {
                by_rule(inputs, |[qkv]| [attention::self_attention(qkv, grad, *heads, segments)])
            }
        })
    }
}

fn by_rule<const N: usize>(inputs: &[FlexTensor], rule: impl FnOnce([View; N]) -> [Vec<f32>; N]) -> Vec<FlexTensor> {
    with_views(std::array::from_fn(|at| &inputs[at]), |inputs| {
        rule(inputs).into_iter().zip(inputs).map(|(gradient, input)| tensor(gradient, input.columns)).collect()
    })
}
