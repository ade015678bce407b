//! The gradients of the fused operations. Each recomputes what it needs from the inputs and the output, so the forward
//! kernels are the same in training and inference.

mod cpu;
#[cfg(feature = "gpu")]
mod gpu;

use burn::backend::Autodiff;
use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::ops::FloatTensorOps;
use burn::backend::tensor::FloatTensor;

use super::{Activation, Cell, Fused, Segments};

/// A state's gradient is held within this on its way back through time (Graves 2013). Over a long text it could
/// otherwise overflow before the optimiser clips it.
const MAX_SLOPE: f32 = 1e8;

/// A fused operation, with its arguments that are not tensors.
#[derive(Debug)]
enum Operation {
    Activate(Activation),
    Recur(Cell, Segments),
    AttentionWeights(Segments),
    WeightedSum(Segments),
    LayerNorm(f32),
    SelfAttention(usize, Segments),
}

trait Differentiate: Fused {
    /// Each input's gradient, from the inputs, the output and the output's gradient.
    fn gradients(
        operation: &Operation,
        inputs: &[FloatTensor<Self>],
        out: FloatTensor<Self>,
        grad: FloatTensor<Self>,
    ) -> Vec<FloatTensor<Self>>;
}

impl<B: Differentiate, C: CheckpointStrategy> Fused for Autodiff<B, C> {
    fn product(x: FloatTensor<Self>, weight: FloatTensor<Self>) -> FloatTensor<Self> {
        Self::float_matmul(x, weight)
    }

    fn activate(x: FloatTensor<Self>, bias: FloatTensor<Self>, activation: Activation) -> FloatTensor<Self> {
        track::<B, C, 2>(Operation::Activate(activation), [x, bias], |[x, bias]| B::activate(x, bias, activation))
    }

    fn recur(
        gates: FloatTensor<Self>,
        recurrent: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        cell: Cell,
        segments: Segments,
    ) -> FloatTensor<Self> {
        track::<B, C, 3>(
            Operation::Recur(cell, segments.clone()),
            [gates, recurrent, bias],
            |[gates, recurrent, bias]| B::recur(gates, recurrent, bias, cell, segments),
        )
    }

    fn attention_weights(
        keys: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        context: FloatTensor<Self>,
        segments: Segments,
    ) -> FloatTensor<Self> {
        track::<B, C, 3>(
            Operation::AttentionWeights(segments.clone()),
            [keys, bias, context],
            |[keys, bias, context]| B::attention_weights(keys, bias, context, segments),
        )
    }

    fn weighted_sum(values: FloatTensor<Self>, weights: FloatTensor<Self>, segments: Segments) -> FloatTensor<Self> {
        track::<B, C, 2>(Operation::WeightedSum(segments.clone()), [values, weights], |[values, weights]| {
            B::weighted_sum(values, weights, segments)
        })
    }

    fn layer_norm(
        x: FloatTensor<Self>,
        gain: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        epsilon: f32,
    ) -> FloatTensor<Self> {
        track::<B, C, 3>(Operation::LayerNorm(epsilon), [x, gain, bias], |[x, gain, bias]| {
            <B as Fused>::layer_norm(x, gain, bias, epsilon)
        })
    }

    fn self_attention(qkv: FloatTensor<Self>, heads: usize, segments: Segments) -> FloatTensor<Self> {
        let operation = Operation::SelfAttention(heads, segments.clone());
        track::<B, C, 1>(operation, [qkv], |[qkv]| B::self_attention(qkv, heads, segments))
    }
}

impl<B: Differentiate, const N: usize> Backward<B, N> for Operation {
    type State = ([FloatTensor<B>; N], FloatTensor<B>);

    fn backward(self, ops: Ops<Self::State, N>, grads: &mut Gradients, _: &mut Checkpointer) {
        let ((inputs, out), grad) = (ops.state, grads.consume::<B>(&ops.node));
        for (parent, gradient) in ops.parents.into_iter().zip(B::gradients(&self, &inputs, out, grad)) {
            if let Some(parent) = parent {
                grads.register::<B>(parent.id, gradient);
            }
        }
    }
}

fn track<B: Differentiate, C: CheckpointStrategy, const N: usize>(
    operation: Operation,
    inputs: [FloatTensor<Autodiff<B, C>>; N],
    forward: impl FnOnce([FloatTensor<B>; N]) -> FloatTensor<B>,
) -> FloatTensor<Autodiff<B, C>> {
    let nodes = inputs.each_ref().map(|input| input.node());
    let inputs = inputs.map(|input| input.into_primitive());
    match Backward::<B, N>::prepare::<C>(operation, nodes).compute_bound().stateful() {
        OpsKind::Tracked(step) => {
            let out = forward(inputs.clone());
            step.finish((inputs, out.clone()), out)
        }
        OpsKind::UnTracked(step) => step.finish(forward(inputs)),
    }
}
