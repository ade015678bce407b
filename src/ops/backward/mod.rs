//! The gradients of the fused operations. Each recomputes what it needs from the inputs and the output, so the forward
//! kernels are the same in training and inference.

mod attention;
mod recurrent;
mod rows;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::ops::FloatTensorOps;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Flex};

use super::cpu::multiply::View;
use super::cpu::{tensor, with_views};
use super::{Activation, Cell, Fused, Segments};

impl<C: CheckpointStrategy> Fused for Autodiff<Flex, C> {
    fn product(x: FloatTensor<Self>, weight: FloatTensor<Self>) -> FloatTensor<Self> {
        Self::float_matmul(x, weight)
    }

    fn activate(x: FloatTensor<Self>, bias: FloatTensor<Self>, activation: Activation) -> FloatTensor<Self> {
        let forward = |[x, bias]: [_; 2]| Flex::activate(x, bias, activation);
        track::<C, 2>([x, bias], forward, move |inputs, _, grad| rows::activate(inputs, grad, activation))
    }

    fn recur(
        gates: FloatTensor<Self>,
        recurrent: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        cell: Cell,
        segments: Segments,
    ) -> FloatTensor<Self> {
        let kept = segments.clone();
        let forward = |[gates, recurrent, bias]: [_; 3]| Flex::recur(gates, recurrent, bias, cell, segments);
        track::<C, 3>([gates, recurrent, bias], forward, move |inputs, out, grad| {
            recurrent::recur(inputs, out, grad, cell, &kept)
        })
    }

    fn attention_weights(
        keys: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        context: FloatTensor<Self>,
        segments: Segments,
    ) -> FloatTensor<Self> {
        let kept = segments.clone();
        let forward = |[keys, bias, context]: [_; 3]| Flex::attention_weights(keys, bias, context, segments);
        track::<C, 3>([keys, bias, context], forward, move |inputs, out, grad| {
            attention::weights(inputs, out, grad, &kept)
        })
    }

    fn weighted_sum(values: FloatTensor<Self>, weights: FloatTensor<Self>, segments: Segments) -> FloatTensor<Self> {
        let kept = segments.clone();
        let forward = |[values, weights]: [_; 2]| Flex::weighted_sum(values, weights, segments);
        track::<C, 2>([values, weights], forward, move |inputs, _, grad| rows::weighted_sum(inputs, grad, &kept))
    }

    fn layer_norm(
        x: FloatTensor<Self>,
        gain: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        epsilon: f32,
    ) -> FloatTensor<Self> {
        let forward = |[x, gain, bias]: [_; 3]| Flex::layer_norm(x, gain, bias, epsilon);
        track::<C, 3>([x, gain, bias], forward, move |inputs, _, grad| rows::layer_norm(inputs, grad, epsilon))
    }

    fn self_attention(qkv: FloatTensor<Self>, heads: usize, segments: Segments) -> FloatTensor<Self> {
        let kept = segments.clone();
        let forward = |[qkv]: [_; 1]| Flex::self_attention(qkv, heads, segments);
        track::<C, 1>([qkv], forward, move |[qkv], _, grad| [attention::self_attention(qkv, grad, heads, &kept)])
    }
}

/// From the inputs, the output and the output's gradient to each input's gradient.
type Rule<const N: usize> = dyn Fn([View; N], View, View) -> [Vec<f32>; N] + Send;

struct Step<const N: usize>(Box<Rule<N>>);

impl<const N: usize> std::fmt::Debug for Step<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Fused")
    }
}

impl<const N: usize> Backward<Flex, N> for Step<N> {
    type State = ([FlexTensor; N], FlexTensor);

    fn backward(self, ops: Ops<Self::State, N>, grads: &mut Gradients, _: &mut Checkpointer) {
        let ((inputs, out), grad) = (ops.state, grads.consume::<Flex>(&ops.node));
        with_views(inputs.each_ref(), |inputs| {
            let results = with_views([&out, &grad], |[out, grad]| self.0(inputs, out, grad));
            for ((parent, result), input) in ops.parents.into_iter().zip(results).zip(inputs) {
                if let Some(parent) = parent {
                    grads.register::<Flex>(parent.id, tensor(result, input.columns));
                }
            }
        });
    }
}

fn track<C: CheckpointStrategy, const N: usize>(
    inputs: [FloatTensor<Autodiff<Flex, C>>; N],
    forward: impl FnOnce([FlexTensor; N]) -> FlexTensor,
    rule: impl Fn([View; N], View, View) -> [Vec<f32>; N] + Send + 'static,
) -> FloatTensor<Autodiff<Flex, C>> {
    let nodes = inputs.each_ref().map(|input| input.node());
    let inputs = inputs.map(|input| input.into_primitive());
    match Step(Box::new(rule)).prepare::<C>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(step) => {
            let out = forward(inputs.clone());
            step.finish((inputs, out.clone()), out)
        }
        OpsKind::UnTracked(step) => step.finish(forward(inputs)),
    }
}
