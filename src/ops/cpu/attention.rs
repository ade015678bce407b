//! Attention within packed sequences: the HAN's additive kind and the transformer's dot-product kind.

use std::ops::Range;

use super::math::{Squash, dot, softmax, vectorized};
use super::multiply::{View, multiply};
use crate::ops::Segments;

#[inline(always)]
pub fn squash(out: &mut [f32], keys: &[f32], bias: &[f32]) {
    let tanh = Squash::tanh();
    for ((out, key), bias) in out.iter_mut().zip(keys).zip(bias) {
        *out = tanh(key + bias);
    }
}

pub fn weights([keys, bias, context]: [View; 3], segments: &Segments) -> Vec<f32> {
    let mut scores = vec![0.0; keys.rows];
    let mut squashed = vec![0.0; keys.columns];
    vectorized!(for rows in segments.iter() {
        for row in rows.clone() {
            squash(&mut squashed, keys.row(row), bias.values);
            scores[row] = dot(&squashed, context.values);
        }
        softmax(&mut scores[rows], 1.0);
    });
    scores
}

/// One head's share of one sequence.
pub struct Head<'a> {
    pub queries: View<'a>,
    pub keys: View<'a>,
    pub values: View<'a>,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl<'a> Head<'a> {
    pub fn all(qkv: View<'a>, heads: usize, segments: &Segments) -> impl Iterator<Item = Self> {
        let (width, size) = (qkv.columns / 3, qkv.columns / 3 / heads);
        segments.iter().flat_map(move |rows| {
            (0..heads).map(move |head| {
                let columns = head * size..(head + 1) * size;
                let [queries, keys, values] =
                    [0, width, 2 * width].map(|part| qkv.block(rows.clone(), part + columns.start..part + columns.end));
                Self { queries, keys, values, rows: rows.clone(), columns }
            })
        })
    }

    pub fn scale(&self) -> f32 {
        1.0 / (self.columns.len() as f32).sqrt()
    }

    /// Writes how much each token attends to each other one, and returns the stride of its rows.
    pub fn attend(&self, shares: &mut Vec<f32>, scratch: &mut Vec<f32>) -> usize {
        let stride = pairwise(self.queries, self.keys, shares, scratch);
        vectorized!(for row in shares.chunks_exact_mut(stride) {
            softmax(&mut row[..self.rows.len()], self.scale());
        });
        stride
    }
}

/// Writes `a · bᵀ` with its rows padded to whole vectors, and returns their stride.
pub fn pairwise(a: View, b: View, out: &mut Vec<f32>, scratch: &mut Vec<f32>) -> usize {
    let stride = b.rows.next_multiple_of(16);
    out.resize(a.rows * stride, 0.0);
    multiply(a, b.transposed().copy_to(scratch, stride), out, stride);
    stride
}

pub fn self_attention(qkv: View, heads: usize, segments: &Segments) -> Vec<f32> {
    let width = qkv.columns / 3;
    let mut out = vec![0.0; qkv.rows * width];
    let (mut shares, mut scratch) = (Vec::new(), Vec::new());
    for head in Head::all(qkv, heads, segments) {
        let (stride, length) = (head.attend(&mut shares, &mut scratch), head.rows.len());
        let shares = View::new(&shares, stride).block(0..length, 0..length);
        multiply(shares, head.values, &mut out[head.rows.start * width + head.columns.start..], width);
    }
    out
}
