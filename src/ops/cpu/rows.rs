//! Operations that make one pass over the rows of a matrix.

use super::math::{add_scaled, normal_cdf, sum_of, vectorized};
use super::multiply::View;
use crate::ops::{Activation, Segments};

pub fn activate(x: &mut [f32], bias: &[f32], activation: Activation) {
    vectorized!(for row in x.chunks_exact_mut(bias.len()) {
        add_scaled(row, 1.0, bias);
        match activation {
            Activation::Identity => {}
            Activation::Relu => row.iter_mut().for_each(|x| *x = if *x < 0.0 { 0.0 } else { *x }),
            Activation::Gelu => {
                for x in row {
                    *x *= normal_cdf(*x);
                }
            }
        }
    })
}

pub fn weighted_sum([values, weights]: [View; 2], segments: &Segments) -> Vec<f32> {
    let mut sums = vec![0.0; segments.count() * values.columns];
    vectorized!(for (rows, sum) in segments.iter().zip(sums.chunks_exact_mut(values.columns)) {
        for row in rows {
            add_scaled(sum, weights.values[row], values.row(row));
        }
    });
    sums
}

/// A row's mean, and the reciprocal of its standard deviation.
#[inline(always)]
pub fn moments(row: &[f32], epsilon: f32) -> (f32, f32) {
    let mean = sum_of(row, row, |x, _| x) / row.len() as f32;
    let variance = sum_of(row, row, |x, _| (x - mean) * (x - mean)) / row.len() as f32;
    (mean, 1.0 / (variance + epsilon).sqrt())
}

pub fn layer_norm([x, gain, bias]: [View; 3], epsilon: f32) -> Vec<f32> {
    let mut out = x.values.to_vec();
    vectorized!(for row in out.chunks_exact_mut(x.columns) {
        let (mean, scale) = moments(row, epsilon);
        for ((x, gain), bias) in row.iter_mut().zip(gain.values).zip(bias.values) {
            *x = (*x - mean) * scale * gain + bias;
        }
    });
    out
}
