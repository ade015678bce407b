//! The fused operations on a GPU: one dispatch each, or two, whatever the lengths.

pub mod kernels;

use burn::backend::{Shape, TensorMetadata};
use burn_cubecl::CubeBackend;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::{Activation, Cell, Fused, Segments};

const WORKGROUP: usize = 64;
/// The rows and columns of a product that one thread computes.
const TILE: usize = 4;

pub fn empty(like: &CubeTensor, rows: usize, columns: usize) -> CubeTensor {
    empty_device_contiguous_dtype(like.client.clone(), like.device.clone(), Shape::new([rows, columns]), like.dtype)
}

pub fn input(tensor: CubeTensor) -> BufferArg {
    into_contiguous(tensor).into_buffer_arg()
}

pub fn upload(like: &CubeTensor, values: &[u32]) -> BufferArg {
    let handle = like.client.create_from_slice(u32::as_bytes(values));
    // SAFETY: the buffer was just made from exactly this many values.
    unsafe { BufferArg::from_raw_parts(handle, values.len()) }
}

/// One thread for each of `count` items. The grid may overshoot, so kernels check their position.
pub fn threads(like: &CubeTensor, count: usize) -> (CubeCount, CubeDim) {
    let dim = CubeDim::new_1d(WORKGROUP as u32);
    (cubecl::calculate_cube_count_elemwise(&like.client, count, dim), dim)
}

/// A workgroup for each sequence and direction, and a thread for each of `h` units.
pub fn sequences(segments: &Segments, directions: usize, h: usize) -> (CubeCount, CubeDim) {
    (CubeCount::Static(segments.count() as u32, directions as u32, 1), CubeDim::new_1d(h as u32))
}

/// For each row, where its segment starts and ends.
pub fn bounds(like: &CubeTensor, segments: &Segments) -> BufferArg {
    let bounds = segments.iter().flat_map(|rows| rows.clone().flat_map(move |_| [rows.start as u32, rows.end as u32]));
    upload(like, &bounds.collect::<Vec<_>>())
}

impl Fused for CubeBackend {
    fn product(x: CubeTensor, weight: CubeTensor) -> CubeTensor {
        let ([rows, inner], n) = (x.shape().dims(), weight.shape()[1]);
        let out = empty(&x, rows, n);
        let (grid, dim) = threads(&x, rows.div_ceil(TILE) * n.div_ceil(TILE));
        kernels::product::launch(
            &out.client,
            grid,
            dim,
            input(x),
            input(weight),
            input(out.clone()),
            rows,
            inner,
            n,
            TILE,
        );
        out
    }

    fn activate(x: CubeTensor, bias: CubeTensor, activation: Activation) -> CubeTensor {
        let [rows, n] = x.shape().dims();
        let out = empty(&x, rows, n);
        let (grid, dim) = threads(&x, rows * n);
        kernels::activate::launch(
            &out.client,
            grid,
            dim,
            input(x),
            input(bias),
            input(out.clone()),
            rows * n,
            n,
            activation,
        );
        out
    }

    fn recur(gates: CubeTensor, recurrent: CubeTensor, bias: CubeTensor, cell: Cell, segments: Segments) -> CubeTensor {
        let (directions, h) = (bias.shape()[0], bias.shape()[1] / 4);
        let out = empty(&gates, gates.shape()[0], directions * h);
        let (grid, dim) = sequences(&segments, directions, h);
        let ([gates, recurrent, bias], offsets) =
            ([gates, recurrent, bias].map(input), upload(&out, segments.offsets()));
        kernels::recur::launch(
            &out.client,
            grid,
            dim,
            gates,
            recurrent,
            bias,
            offsets,
            input(out.clone()),
            h,
            cell.gates(),
        );
        out
    }

    fn attention_weights(keys: CubeTensor, bias: CubeTensor, context: CubeTensor, segments: Segments) -> CubeTensor {
        let [rows, n] = keys.shape().dims();
        let (scores, out) = (empty(&keys, rows, 1), empty(&keys, rows, 1));
        let (grid, dim) = threads(&out, rows);
        let client = &out.client;
        kernels::attention_scores::launch(
            client,
            grid,
            dim,
            input(keys),
            input(bias),
            input(context),
            input(scores.clone()),
            rows,
            n,
        );
        let (grid, dim) = threads(&out, segments.count());
        let offsets = upload(&out, segments.offsets());
        kernels::softmax::launch(client, grid, dim, input(scores), offsets, input(out.clone()), segments.count());
        out
    }

    fn weighted_sum(values: CubeTensor, weights: CubeTensor, segments: Segments) -> CubeTensor {
        let (count, n) = (segments.count(), values.shape()[1]);
        let out = empty(&values, count, n);
        let (grid, dim) = threads(&out, count * n);
        let offsets = upload(&out, segments.offsets());
        kernels::weighted_sum::launch(
            &out.client,
            grid,
            dim,
            input(values),
            input(weights),
            offsets,
            input(out.clone()),
            count * n,
            n,
        );
        out
    }

    fn layer_norm(x: CubeTensor, gain: CubeTensor, bias: CubeTensor, epsilon: f32) -> CubeTensor {
        let [rows, n] = x.shape().dims();
        let out = empty(&x, rows, n);
        let (grid, dim) = threads(&out, rows);
        kernels::layer_norm::launch(
            &out.client,
            grid,
            dim,
            input(x),
            input(gain),
            input(bias),
            input(out.clone()),
            rows,
            n,
            epsilon,
        );
        out
    }

    fn self_attention(qkv: CubeTensor, heads: usize, segments: Segments) -> CubeTensor {
        let (rows, width) = (qkv.shape()[0], qkv.shape()[1] / 3);
        let out = empty(&qkv, rows, width);
        let (grid, dim) = threads(&out, rows * heads);
        let bounds = bounds(&out, &segments);
        kernels::self_attention::launch(
            &out.client,
            grid,
            dim,
            input(qkv),
            bounds,
            input(out.clone()),
            rows,
            heads,
            width / heads,
        );
        out
    }
}
