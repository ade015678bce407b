//! Gradients of the row-by-row operations.

use crate::ops::cpu::math::{add_scaled, dot, exp, normal_cdf, sum_of, vectorized};
use crate::ops::cpu::multiply::View;
use crate::ops::cpu::rows::moments;
use crate::ops::{Activation, Segments};

/// 1 / √(2π)
const NORMAL_PEAK: f32 = 0.398_942_3;

pub fn activate([x, bias]: [View; 2], grad: View, activation: Activation) -> [Vec<f32>; 2] {
    let (mut d_x, mut d_bias) = (grad.values.to_vec(), vec![0.0; x.columns]);
    vectorized!(for (row, d_x) in d_x.chunks_exact_mut(x.columns).enumerate() {
        let cells = d_x.iter_mut().zip(x.row(row)).zip(bias.values);
        match activation {
            Activation::Identity => {}
            Activation::Relu => cells.for_each(|((d, x), bias)| *d = if x + bias > 0.0 { *d } else { 0.0 }),
            Activation::Gelu => {
                for ((d, x), bias) in cells {
                    let x = x + bias;
                    *d *= normal_cdf(x) + x * NORMAL_PEAK * exp(-0.5 * x * x);
                }
            }
        }
        add_scaled(&mut d_bias, 1.0, d_x);
    });
    [d_x, d_bias]
}

pub fn weighted_sum([values, weights]: [View; 2], grad: View, segments: &Segments) -> [Vec<f32>; 2] {
    let (mut d_values, mut d_weights) = (vec![0.0; values.values.len()], vec![0.0; values.rows]);
    vectorized!(for (segment, rows) in segments.iter().enumerate() {
        for row in rows {
            add_scaled(&mut d_values[row * values.columns..], weights.values[row], grad.row(segment));
            d_weights[row] = dot(values.row(row), grad.row(segment));
        }
    });
    [d_values, d_weights]
}

pub fn layer_norm([x, gain, _]: [View; 3], grad: View, epsilon: f32) -> [Vec<f32>; 3] {
    let n = x.columns;
    let (mut d_x, mut d_gain, mut d_bias) = (vec![0.0; x.rows * n], vec![0.0; n], vec![0.0; n]);
    let mut normal = vec![0.0; n];
    vectorized!(for (row, d_x) in d_x.chunks_exact_mut(n).enumerate() {
        let (x, grad, gain) = (&x.row(row)[..n], &grad.row(row)[..n], &gain.values[..n]);
        let (mean, scale) = moments(x, epsilon);
        for at in 0..n {
            normal[at] = (x[at] - mean) * scale;
            d_x[at] = grad[at] * gain[at];
            d_gain[at] += grad[at] * normal[at];
        }
        add_scaled(&mut d_bias, 1.0, grad);
        let (shift, tilt) = (sum_of(d_x, d_x, |d, _| d) / n as f32, dot(d_x, &normal) / n as f32);
        for (d, normal) in d_x.iter_mut().zip(&normal) {
            *d = scale * (*d - shift - normal * tilt);
        }
    });
    [d_x, d_gain, d_bias]
}
