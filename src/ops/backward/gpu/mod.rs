//! The gradients on a GPU. The kernels work row by row, and burn's own operations then sum over the rows.

mod kernels;
mod recurrent;

use burn::backend::TensorMetadata;
use burn::tensor::Tensor;
use burn_cubecl::CubeBackend;
use burn_cubecl::tensor::CubeTensor;

use super::{Differentiate, Operation};
use crate::ops::gpu::{bounds, empty, input, threads, upload};

fn wrap(tensor: CubeTensor) -> Tensor<2> {
    Tensor::from_primitive::<CubeBackend>(tensor)
}

fn unwrap(tensor: Tensor<2>) -> CubeTensor {
    tensor.try_into_primitive::<CubeBackend>().expect("it was computed from tensors on the GPU")
}

fn column_sums(tensor: CubeTensor) -> CubeTensor {
    unwrap(wrap(tensor).sum_dim(0))
}

impl Differentiate for CubeBackend {
    fn gradients(operation: &Operation, inputs: &[CubeTensor], out: CubeTensor, grad: CubeTensor) -> Vec<CubeTensor> {
        let (x, client) = (&inputs[0], &inputs[0].client);
        let [rows, n] = x.shape().dims();
        let (d_x, arg) = (empty(x, rows, n), |tensor: &CubeTensor| input(tensor.clone()));
        match operation {
            &Operation::Activate(activation) => {
                let (grid, dim) = threads(x, rows * n);
                kernels::activate::launch(
                    client,
                    grid,
                    dim,
                    arg(x),
                    arg(&inputs[1]),
                    arg(&grad),
                    arg(&d_x),
                    rows * n,
                    n,
                    activation,
                );
                vec![d_x.clone(), column_sums(d_x)]
            }
            Operation::Recur(cell, segments) => recurrent::gradients(inputs, out, grad, *cell, segments),
            Operation::AttentionWeights(segments) => {
                let (d_scores, by_context) = (empty(x, rows, 1), empty(x, rows, n));
                let ((grid, dim), offsets) = (threads(x, segments.count()), upload(x, segments.offsets()));
                kernels::softmax::launch(
                    client,
                    grid,
                    dim,
                    arg(&out),
                    arg(&grad),
                    offsets,
                    arg(&d_scores),
                    segments.count(),
                );
                let ((grid, dim), [keys, bias, context]) = (threads(x, rows * n), [0, 1, 2].map(|at| arg(&inputs[at])));
                let [scores, d_keys, d_context] = [&d_scores, &d_x, &by_context].map(arg);
                kernels::attention_scores::launch(
                    client,
                    grid,
                    dim,
                    keys,
                    bias,
                    context,
                    scores,
                    d_keys,
                    d_context,
                    rows * n,
                    n,
                );
                vec![d_x.clone(), column_sums(d_x), column_sums(by_context)]
            }
            Operation::WeightedSum(segments) => {
                let owners = segments.iter().zip(0..).flat_map(|(rows, segment)| rows.map(move |_| segment));
                let (owners, d_weights) = (upload(x, &owners.collect::<Vec<_>>()), empty(x, rows, 1));
                let ((grid, dim), [values, weights, grad]) = (threads(x, rows), [x, &inputs[1], &grad].map(arg));
                kernels::weighted_sum::launch(
                    client,
                    grid,
                    dim,
                    values,
                    weights,
                    grad,
                    owners,
                    arg(&d_x),
                    arg(&d_weights),
                    rows,
                    n,
                );
                vec![d_x, d_weights]
            }
            &Operation::LayerNorm(epsilon) => {
                let ((grid, dim), by_gain) = (threads(x, rows), empty(x, rows, n));
                let [x, gain, slopes, d_rows, d_gain] = [x, &inputs[1], &grad, &d_x, &by_gain].map(arg);
                kernels::layer_norm::launch(client, grid, dim, x, gain, slopes, d_rows, d_gain, rows, n, epsilon);
                vec![d_x, column_sums(by_gain), column_sums(grad)]
            }
            &Operation::SelfAttention(heads, ref segments) => {
                let (totals, size) = (empty(x, rows * heads, 2), n / 3 / heads);
                let ((grid, dim), [qkv, out, slopes, sums, d_qkv]) =
                    (threads(x, rows * heads), [x, &out, &grad, &totals, &d_x].map(arg));
                kernels::queries::launch(
                    client,
                    grid,
                    dim,
                    qkv,
                    out,
                    slopes,
                    bounds(x, segments),
                    sums,
                    d_qkv,
                    rows,
                    heads,
                    size,
                );
                let ((grid, dim), [qkv, slopes, sums, d_qkv]) =
                    (threads(x, rows * heads), [x, &grad, &totals, &d_x].map(arg));
                kernels::keys_and_values::launch(
                    client,
                    grid,
                    dim,
                    qkv,
                    slopes,
                    bounds(x, segments),
                    sums,
                    d_qkv,
                    rows,
                    heads,
                    size,
                );
                vec![d_x]
            }
        }
    }
}
