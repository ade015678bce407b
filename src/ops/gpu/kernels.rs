//! The shaders. Sizes are run-time values, so each compiles once for a model.

#![allow(clippy::needless_range_loop, reason = "a kernel has no iterators")]

use cubecl::prelude::*;

use crate::ops::{Activation, Cell};

/// Some drivers' own `tanh` overflows to NaN for large inputs.
#[cube]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + clamp(-x, -80.0, 80.0).exp())
}

#[cube]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

#[cube]
pub fn normal_cdf(x: f32) -> f32 {
    0.5 * (1.0 + Erf::erf(x * std::f32::consts::FRAC_1_SQRT_2))
}

/// Where this workgroup is at a step of its sequence, counting each row once for each direction.
#[cube]
pub fn place(start: usize, steps: usize, step: usize) -> usize {
    (start + select(CUBE_POS_Y == 0, step, steps - 1 - step)) * CUBE_COUNT_Y as usize + CUBE_POS_Y as usize
}

/// A row's mean, and the reciprocal of its standard deviation.
#[cube]
pub fn moments(x: &[f32], start: usize, n: usize, epsilon: f32) -> (f32, f32) {
    let mut mean = 0.0f32;
    for at in 0..n {
        mean += x[start + at];
    }
    mean /= n as f32;
    let mut squares = 0.0f32;
    for at in 0..n {
        squares += (x[start + at] - mean) * (x[start + at] - mean);
    }
    (mean, 1.0 / (squares / n as f32 + epsilon).sqrt())
}

/// A tile's columns lie far apart, so that neighbouring threads read neighbouring weights.
#[cube(launch)]
pub fn product(
    x: &[f32],
    weight: &[f32],
    out: &mut [f32],
    rows: usize,
    inner: usize,
    n: usize,
    #[comptime] tile: usize,
) {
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
pub fn activate(x: &[f32], bias: &[f32], out: &mut [f32], count: usize, n: usize, #[comptime] activation: Activation) {
    if ABSOLUTE_POS < count {
        let sum = x[ABSOLUTE_POS] + bias[ABSOLUTE_POS % n];
        out[ABSOLUTE_POS] = match comptime!(activation) {
            Activation::Identity => sum,
            Activation::Relu => max(sum, 0.0),
            Activation::Gelu => sum * normal_cdf(sum),
        };
    }
}

/// A workgroup for each sequence and direction, and a thread for each unit. The state stays in shared memory.
#[cube(launch)]
pub fn recur(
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
        let place = place(start, steps, step);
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
pub fn attention_scores(keys: &[f32], bias: &[f32], context: &[f32], out: &mut [f32], rows: usize, n: usize) {
    if ABSOLUTE_POS < rows {
        let mut score = 0.0f32;
        for at in 0..n {
            score += tanh(keys[ABSOLUTE_POS * n + at] + bias[at]) * context[at];
        }
        out[ABSOLUTE_POS] = score;
    }
}

#[cube(launch)]
pub fn softmax(scores: &[f32], offsets: &[u32], out: &mut [f32], count: usize) {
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
pub fn weighted_sum(values: &[f32], weights: &[f32], offsets: &[u32], out: &mut [f32], count: usize, n: usize) {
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
pub fn layer_norm(x: &[f32], gain: &[f32], bias: &[f32], out: &mut [f32], rows: usize, n: usize, epsilon: f32) {
    if ABSOLUTE_POS < rows {
        let start = ABSOLUTE_POS * n;
        let (mean, scale) = moments(x, start, n, epsilon);
        for at in 0..n {
            out[start + at] = (x[start + at] - mean) * scale * gain[at] + bias[at];
        }
    }
}

/// A thread for each token and head. The softmax is taken in one pass, rescaling whenever a higher score turns up.
#[cube(launch)]
pub fn self_attention(
    qkv: &[f32],
    bounds: &[u32],
    out: &mut [f32],
    rows: usize,
    heads: usize,
    #[comptime] size: usize,
) {
    if ABSOLUTE_POS < rows * heads {
        let (row, column, width) = (ABSOLUTE_POS / heads, ABSOLUTE_POS % heads * size, heads * size);
        let scale = comptime!(1.0 / (size as f32).sqrt());
        let mut sum = Array::<f32>::new(size);
        for at in 0..size {
            sum[at] = 0.0;
        }
        let mut top = f32::new(-1e30_f32);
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
