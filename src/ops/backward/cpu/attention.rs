//! Gradients of both kinds of attention.

use crate::ops::Segments;
use crate::ops::cpu::attention::{Head, pairwise, squash};
use crate::ops::cpu::math::{add_scaled, dot, vectorized};
use crate::ops::cpu::multiply::{View, multiply};

/// Turns the gradient of `shares = softmax(scale * scores)` into that of the scores.
#[inline(always)]
fn through_softmax(grad: &mut [f32], shares: &[f32], scale: f32) {
    let mean = dot(grad, shares);
    for (grad, share) in grad.iter_mut().zip(shares) {
        *grad = scale * share * (*grad - mean);
    }
}

pub fn weights([keys, bias, context]: [View; 3], shares: View, grad: View, segments: &Segments) -> [Vec<f32>; 3] {
    let n = keys.columns;
    let mut d_scores = grad.values.to_vec();
    for rows in segments.iter() {
        through_softmax(&mut d_scores[rows.clone()], &shares.values[rows], 1.0);
    }
    let (mut d_keys, mut d_bias, mut d_context) = (vec![0.0; keys.rows * n], vec![0.0; n], vec![0.0; n]);
    vectorized!(for (row, (cells, &d_score)) in d_keys.chunks_exact_mut(n).zip(&d_scores).enumerate() {
        squash(cells, keys.row(row), bias.values);
        add_scaled(&mut d_context, d_score, cells);
        for (cell, context) in cells.iter_mut().zip(context.values) {
            *cell = d_score * context * (1.0 - *cell * *cell);
        }
        add_scaled(&mut d_bias, 1.0, cells);
    });
    [d_keys, d_bias, d_context]
}

pub fn self_attention(qkv: View, grad: View, heads: usize, segments: &Segments) -> Vec<f32> {
    let width = grad.columns;
    let mut d_qkv = vec![0.0; qkv.values.len()];
    let (mut shares, mut d_scores, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
    for head in Head::all(qkv, heads, segments) {
        let (stride, length) = (head.attend(&mut shares, &mut scratch), head.rows.len());
        let grad = grad.block(head.rows.clone(), head.columns.clone());
        pairwise(grad, head.values, &mut d_scores, &mut scratch);
        vectorized!(for (d_scores, shares) in d_scores.chunks_exact_mut(stride).zip(shares.chunks_exact(stride)) {
            through_softmax(&mut d_scores[..length], &shares[..length], head.scale());
        });
        let [shares, d_scores] =
            [&shares, &d_scores].map(|values| View::new(values, stride).block(0..length, 0..length));
        let out = &mut d_qkv[head.rows.start * qkv.columns + head.columns.start..];
        multiply(d_scores, head.keys, out, qkv.columns);
        multiply(d_scores.transposed(), head.queries, &mut out[width..], qkv.columns);
        multiply(shares.transposed(), grad, &mut out[2 * width..], qkv.columns);
    }
    d_qkv
}
