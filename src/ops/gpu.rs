//! The fused operations on WebGPU: one dispatch each, whatever the lengths. Sizes are run-time values, so each shader
//! compiles once.

#![allow(clippy::needless_range_loop, reason = "a kernel has no iterators")]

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

fn empty(like: &CubeTensor, rows: usize, columns: usize) -> CubeTensor {
    empty_device_contiguous_dtype(like.client.clone(), like.device.clone(), Shape::new([rows, columns]), like.dtype)
}

fn input(tensor: CubeTensor) -> BufferArg {
    into_contiguous(tensor).into_buffer_arg()
}

fn upload(like: &CubeTensor, values: &[u32]) -> BufferArg {
    let handle = like.client.create_from_slice(u32::as_bytes(values));
    // SAFETY: the buffer was just made from exactly this many values.
    unsafe { BufferArg::from_raw_parts(handle, values.len()) }
}

/// One thread for each of `count` items. The grid may overshoot, so kernels check their position.
fn threads(like: &CubeTensor, count: usize) -> (CubeCount, CubeDim) {
    let dim = CubeDim::new_1d(WORKGROUP as u32);
    (cubecl::calculate_cube_count_elemwise(&like.client, count, dim), dim)
}

impl Fused for CubeBackend {
    fn product(x: CubeTensor, weight: CubeTensor) -> CubeTensor {
        let ([rows, inner], n) = (x.shape().dims(), weight.shape()[1]);
        let out = empty(&x, rows, n);
        let (grid, dim) = threads(&x, rows.div_ceil(TILE) * n.div_ceil(TILE));
        product::launch(&out.client, grid, dim, input(x), input(weight), input(out.clone()), rows, inner, n, TILE);
        out
    }

    fn activate(x: CubeTensor, bias: CubeTensor, activation: Activation) -> CubeTensor {
        let [rows, n] = x.shape().dims();
        let out = empty(&x, rows, n);
        let (grid, dim) = threads(&x, rows * n);
        activate::launch(&out.client, grid, dim, input(x), input(bias), input(out.clone()), rows * n, n, activation);
        out
    }

    fn recur(gates: CubeTensor, recurrent: CubeTensor, bias: CubeTensor, cell: Cell, segments: Segments) -> CubeTensor {
        let (directions, h) = (bias.shape()[0], bias.shape()[1] / 4);
        let out = empty(&gates, gates.shape()[0], directions * h);
        let (grid, dim) = (CubeCount::Static(segments.count() as u32, directions as u32, 1), CubeDim::new_1d(h as u32));
        let ([gates, recurrent, bias], offsets) =
            ([gates, recurrent, bias].map(input), upload(&out, segments.offsets()));
        recur::launch(&out.client, grid, dim, gates, recurrent, bias, offsets, input(out.clone()), h, cell.gates());
        out
    }

    fn attention_weights(keys: CubeTensor, bias: CubeTensor, context: CubeTensor, segments: Segments) -> CubeTensor {
        let [rows, n] = keys.shape().dims();
        let (scores, out) = (empty(&keys, rows, 1), empty(&keys, rows, 1));
        let (grid, dim) = threads(&out, rows);
        let client = &out.client;
        attention_scores::launch(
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
        softmax::launch(client, grid, dim, input(scores), offsets, input(out.clone()), segments.count());
        out
    }

    fn weighted_sum(values: CubeTensor, weights: CubeTensor, segments: Segments) -> CubeTensor {
        let (count, n) = (segments.count(), values.shape()[1]);
        let out = empty(&values, count, n);
        let (grid, dim) = threads(&out, count * n);
        let offsets = upload(&out, segments.offsets());
        weighted_sum::launch(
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
        layer_norm::launch(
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
        let bounds =
            segments.iter().flat_map(|rows| rows.clone().flat_map(move |_| [rows.start as u32, rows.end as u32]));
        let bounds = upload(&out, &bounds.collect::<Vec<_>>());
        self_attention::launch(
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

/// Some drivers' own `tanh` overflows to NaN for large inputs.
#[cube]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + clamp(-x, -80.0, 80.0).exp())
}

#[cube]
fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// A tile's columns lie far apart, so that neighbouring threads read neighbouring weights.
#[cube(launch)]
fn product(x: &[f32], weight: &[f32], out: &mut [f32], rows: usize, inner: usize, n: usize, #[comptime] tile: usize) {
    let stride = (n - 1) / tile + 1;
    let (top, left) = (ABSOLUTE_POS / stride * tile, ABSOLUTE_POS % stride);
    if top < rows {
        let mut sums = Array::<f32>::new(comptime!(tile * tile));
        let mut weights = Array::<f32>::new(tile);
        #[unroll]
        for at in 0..comptime!(tile * tile) {
            sums[at] = 0.0;
        }
        for k in 0..inner {
            #[unroll]
            for column in 0..tile {
                weights[column] = weight[k * n + min(left + column * stride, n - 1)];
            }
            #[unroll]
            for row in 0..tile {
                let factor = x[min(top + row, rows - 1) * inner + k];
                #[unroll]
                for column in 0..tile {
                    sums[row * tile + column] += factor * weights[column];
                }
            }
        }
        #[unroll]
        for row in 0..tile {
            #[unroll]
            for column in 0..tile {
                if top + row < rows && left + column * stride < n {
                    out[(top + row) * n + left + column * stride] = sums[row * tile + column];
                }
            }
        }
    }
}

#[cube(launch)]
fn activate(x: &[f32], bias: &[f32], out: &mut [f32], count: usize, n: usize, #[comptime] activation: Activation) {
    if ABSOLUTE_POS < count {
        let sum = x[ABSOLUTE_POS] + bias[ABSOLUTE_POS % n];
        out[ABSOLUTE_POS] = match comptime!(activation) {
            Activation::Identity => sum,
            Activation::Relu => max(sum, 0.0),
            Activation::Gelu => 0.5 * sum * (1.0 + Erf::erf(sum * std::f32::consts::FRAC_1_SQRT_2)),
        };
    }
}

/// A workgroup for each sequence and direction, and a thread for each unit. The state stays in shared memory.
#[cube(launch)]
fn recur(
    gates: &[f32],
    recurrent: &[f32],
    bias: &[f32],
    offsets: &[u32],
    out: &mut [f32],
    #[comptime] h: usize,
    #[comptime] count: usize,
) {
    let (sequence, direction, unit) = (CUBE_POS_X as usize, CUBE_POS_Y as usize, UNIT_POS_X as usize);
    let mut state = Shared::<[f32]>::new_slice(h);
    let mut products = Array::<f32>::new(count);
    let mut memory = 0.0f32;
    let start = offsets[sequence] as usize;
    let steps = offsets[sequence + 1] as usize - start;
    state[unit] = 0.0;
    sync_cube();
    for step in 0..steps {
        let place = (start + select(direction == 0, step, steps - 1 - step)) * CUBE_COUNT_Y as usize + direction;
        let (input, offset) = (place * count * h + unit, direction * 4 * h + unit);
        #[unroll]
        for gate in 0..count {
            products[gate] = 0.0;
        }
        for from in 0..h {
            #[unroll]
            for gate in 0..count {
                products[gate] += state[from] * recurrent[((direction * h + from) * count + gate) * h + unit];
            }
        }
        let first = sigmoid(products[0] + gates[input] + bias[offset]);
        let second = sigmoid(products[1] + gates[input + h] + bias[offset + h]);
        let third = gates[input + 2 * h] + bias[offset + 2 * h];
        let next = if comptime!(count == Cell::Gru.gates()) {
            let candidate = tanh(third + first * (products[2] + bias[offset + 3 * h]));
            candidate + second * (state[unit] - candidate)
        } else {
            memory = second * memory + first * tanh(products[3] + gates[input + 3 * h] + bias[offset + 3 * h]);
            sigmoid(third + products[2]) * tanh(memory)
        };
        sync_cube();
        state[unit] = next;
        out[place * h + unit] = next;
        sync_cube();
    }
}

#[cube(launch)]
fn attention_scores(keys: &[f32], bias: &[f32], context: &[f32], out: &mut [f32], rows: usize, n: usize) {
    if ABSOLUTE_POS < rows {
        let mut score = 0.0f32;
        for at in 0..n {
            score += tanh(keys[ABSOLUTE_POS * n + at] + bias[at]) * context[at];
        }
        out[ABSOLUTE_POS] = score;
    }
}

#[cube(launch)]
fn softmax(scores: &[f32], offsets: &[u32], out: &mut [f32], count: usize) {
    if ABSOLUTE_POS < count {
        let (start, end) = (offsets[ABSOLUTE_POS] as usize, offsets[ABSOLUTE_POS + 1] as usize);
        let mut top = scores[start];
        for row in start..end {
            top = max(top, scores[row]);
        }
        let mut total = 0.0f32;
        for row in start..end {
            total += (scores[row] - top).exp();
        }
        for row in start..end {
            out[row] = (scores[row] - top).exp() / total;
        }
    }
}

#[cube(launch)]
fn weighted_sum(values: &[f32], weights: &[f32], offsets: &[u32], out: &mut [f32], count: usize, n: usize) {
    if ABSOLUTE_POS < count {
        let (segment, column) = (ABSOLUTE_POS / n, ABSOLUTE_POS % n);
        let mut sum = 0.0f32;
        for row in offsets[segment] as usize..offsets[segment + 1] as usize {
            sum += weights[row] * values[row * n + column];
        }
        out[ABSOLUTE_POS] = sum;
    }
}

#[cube(launch)]
fn layer_norm(x: &[f32], gain: &[f32], bias: &[f32], out: &mut [f32], rows: usize, n: usize, epsilon: f32) {
    if ABSOLUTE_POS < rows {
        let start = ABSOLUTE_POS * n;
        let mut mean = 0.0f32;
        for at in 0..n {
            mean += x[start + at];
        }
        mean /= n as f32;
        let mut squares = 0.0f32;
        for at in 0..n {
            squares += (x[start + at] - mean) * (x[start + at] - mean);
        }
        let scale = 1.0 / (squares / n as f32 + epsilon).sqrt();
        for at in 0..n {
            out[start + at] = (x[start + at] - mean) * scale * gain[at] + bias[at];
        }
    }
}

/// A thread for each token and head. The softmax is taken in one pass, rescaling whenever a higher score turns up.
#[cube(launch)]
fn self_attention(qkv: &[f32], bounds: &[u32], out: &mut [f32], rows: usize, heads: usize, #[comptime] size: usize) {
    if ABSOLUTE_POS < rows * heads {
        let (row, column, width) = (ABSOLUTE_POS / heads, ABSOLUTE_POS % heads * size, heads * size);
        let scale = comptime!(1.0 / (size as f32).sqrt());
        let mut sum = Array::<f32>::new(size);
        for at in 0..size {
            sum[at] = 0.0;
        }
        let mut top = f32::new(-1e30);
        let mut total = 0.0f32;
        for other in bounds[2 * row] as usize..bounds[2 * row + 1] as usize {
            let key = (3 * other + 1) * width + column;
            let mut score = 0.0f32;
            for at in 0..size {
                score += qkv[3 * row * width + column + at] * qkv[key + at];
            }
            score *= scale;
            let higher = max(top, score);
            let (kept, share) = (max(top - higher, -80.0).exp(), (score - higher).exp());
            for at in 0..size {
                sum[at] = sum[at] * kept + share * qkv[key + width + at];
            }
            total = total * kept + share;
            top = higher;
        }
        for at in 0..size {
            out[row * width + column + at] = sum[at] / total;
        }
    }
}
