//! For each forward kernel, the one that goes back through it.

#![allow(clippy::needless_range_loop, reason = "a kernel has no iterators")]

use cubecl::prelude::*;

use crate::ops::Activation;
use crate::ops::gpu::kernels::{moments, normal_cdf, tanh};

#[cube(launch)]
pub fn activate(
    x: &[f32],
    bias: &[f32],
    grad: &[f32],
    d_x: &mut [f32],
    count: usize,
    n: usize,
    #[comptime] activation: Activation,
) {
    if ABSOLUTE_POS < count {
        let (sum, slope) = (x[ABSOLUTE_POS] + bias[ABSOLUTE_POS % n], grad[ABSOLUTE_POS]);
        d_x[ABSOLUTE_POS] = match comptime!(activation) {
            Activation::Identity => slope,
            Activation::Relu => select(sum > 0.0f32, slope, 0.0f32),
            Activation::Gelu => slope * (normal_cdf(sum) + sum * 0.398_942_3f32 * f32::exp(sum * sum * -0.5f32)),
        };
    }
}

#[cube(launch)]
pub fn softmax(shares: &[f32], grad: &[f32], offsets: &[u32], d_scores: &mut [f32], count: usize) {
    if ABSOLUTE_POS < count {
        let (start, end) = (offsets[ABSOLUTE_POS] as usize, offsets[ABSOLUTE_POS + 1] as usize);
        let mut mean = 0.0f32;
        for row in start..end {
            mean += shares[row] * grad[row];
        }
        for row in start..end {
            d_scores[row] = shares[row] * (grad[row] - mean);
        }
    }
}

#[cube(launch)]
pub fn attention_scores(
    keys: &[f32],
    bias: &[f32],
    context: &[f32],
    d_scores: &[f32],
    d_keys: &mut [f32],
    d_context: &mut [f32],
    count: usize,
    n: usize,
) {
    if ABSOLUTE_POS < count {
        let (squashed, slope) = (tanh(keys[ABSOLUTE_POS] + bias[ABSOLUTE_POS % n]), d_scores[ABSOLUTE_POS / n]);
        d_keys[ABSOLUTE_POS] = slope * context[ABSOLUTE_POS % n] * (1.0 - squashed * squashed);
        d_context[ABSOLUTE_POS] = slope * squashed;
    }
}

#[cube(launch)]
pub fn weighted_sum(
    values: &[f32],
    weights: &[f32],
    grad: &[f32],
    owners: &[u32],
    d_values: &mut [f32],
    d_weights: &mut [f32],
    rows: usize,
    n: usize,
) {
    if ABSOLUTE_POS < rows {
        let mut sum = 0.0f32;
        for at in 0..n {
            let slope = grad[owners[ABSOLUTE_POS] as usize * n + at];
            d_values[ABSOLUTE_POS * n + at] = weights[ABSOLUTE_POS] * slope;
            sum += values[ABSOLUTE_POS * n + at] * slope;
        }
        d_weights[ABSOLUTE_POS] = sum;
    }
}

#[cube(launch)]
pub fn layer_norm(
    x: &[f32],
    gain: &[f32],
    grad: &[f32],
    d_x: &mut [f32],
    d_gain: &mut [f32],
    rows: usize,
    n: usize,
    epsilon: f32,
) {
    if ABSOLUTE_POS < rows {
        let start = ABSOLUTE_POS * n;
        let (mean, scale) = moments(x, start, n, epsilon);
        let mut shift = 0.0f32;
        let mut tilt = 0.0f32;
        for at in 0..n {
            let by_gain = grad[start + at] * (x[start + at] - mean) * scale;
            d_gain[start + at] = by_gain;
            shift += grad[start + at] * gain[at] / n as f32;
            tilt += by_gain * gain[at] / n as f32;
        }
        for at in 0..n {
            d_x[start + at] = scale * (grad[start + at] * gain[at] - shift - (x[start + at] - mean) * scale * tilt);
        }
    }
}

#[cube]
fn dot(a: &[f32], from_a: usize, b: &[f32], from_b: usize, #[comptime] size: usize) -> f32 {
    let mut sum = 0.0f32;
    for at in 0..size {
        sum += a[from_a + at] * b[from_b + at];
    }
    sum
}

/// A thread for each token and head. It leaves two `totals` for the next kernel: the logarithm of the softmax's
/// denominator, and the mean slope of its shares.
#[cube(launch)]
pub fn queries(
    qkv: &[f32],
    out: &[f32],
    grad: &[f32],
    bounds: &[u32],
    totals: &mut [f32],
    d_qkv: &mut [f32],
    rows: usize,
    heads: usize,
    #[comptime] size: usize,
) {
    if ABSOLUTE_POS < rows * heads {
        let (row, column, width) = (ABSOLUTE_POS / heads, ABSOLUTE_POS % heads * size, heads * size);
        let (query, own) = (3 * row * width + column, row * width + column);
        let scale = comptime!(1.0 / (size as f32).sqrt());
        let mean = dot(grad, own, out, own, size);
        let mut sum = Array::<f32>::new(size);
        for at in 0..size {
            sum[at] = 0.0;
        }
        let mut top = f32::new(-1e30_f32);
        let mut total = 0.0f32;
        for other in bounds[2 * row] as usize..bounds[2 * row + 1] as usize {
            let key = (3 * other + 1) * width + column;
            let score = dot(qkv, query, qkv, key, size) * scale;
            let higher = max(top, score);
            let (kept, share) = (max(top - higher, -80.0).exp(), (score - higher).exp());
            let slope = share * (dot(grad, own, qkv, key + width, size) - mean);
            for at in 0..size {
                sum[at] = sum[at] * kept + slope * qkv[key + at];
            }
            total = total * kept + share;
            top = higher;
        }
        for at in 0..size {
            d_qkv[query + at] = sum[at] * scale / total;
        }
        totals[2 * ABSOLUTE_POS] = top + total.ln();
        totals[2 * ABSOLUTE_POS + 1] = mean;
    }
}

#[cube(launch)]
pub fn keys_and_values(
    qkv: &[f32],
    grad: &[f32],
    bounds: &[u32],
    totals: &[f32],
    d_qkv: &mut [f32],
    rows: usize,
    heads: usize,
    #[comptime] size: usize,
) {
    if ABSOLUTE_POS < rows * heads {
        let (row, head, width) = (ABSOLUTE_POS / heads, ABSOLUTE_POS % heads, heads * size);
        let key = (3 * row + 1) * width + head * size;
        let scale = comptime!(1.0 / (size as f32).sqrt());
        for at in 0..size {
            d_qkv[key + at] = 0.0;
            d_qkv[key + width + at] = 0.0;
        }
        for other in bounds[2 * row] as usize..bounds[2 * row + 1] as usize {
            let (query, own, total) =
                (3 * other * width + head * size, other * width + head * size, 2 * (other * heads + head));
            let share = (dot(qkv, query, qkv, key, size) * scale - totals[total]).exp();
            let slope = scale * share * (dot(grad, own, qkv, key + width, size) - totals[total + 1]);
            for at in 0..size {
                d_qkv[key + at] += slope * qkv[query + at];
                d_qkv[key + width + at] += share * grad[own + at];
            }
        }
    }
}
