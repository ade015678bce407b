//! Which words drove a sentence's logits.
//!
//! A logit is the attention-weighted sum of what the sentence head reads from each word's state. But attention often
//! rests on a word after the one that mattered, since a state carries all that came before. So each word is credited with
//! how far it *moved* the reading in each direction, times the attention on the states that carry that move. The shares
//! and the bias add up to the logit exactly.

use std::ops::Range;

use burn::tensor::{Device, Tensor};

use crate::error::Result;
use crate::file::ModelFile;
use crate::ops;

pub struct Credit {
    /// The sentence head with its two directions' parts side by side, and then zeros up to a whole vector.
    head: Tensor<2>,
    bias: Vec<f32>,
    columns: usize,
}

impl Credit {
    /// The shapes must have been checked.
    pub fn new(file: &ModelFile, device: &Device) -> Result<Self> {
        let (weight, bias) = (file.matrix("sentence_head.weight")?, file.matrix("sentence_head.bias")?.values);
        let columns = (2 * bias.len()).next_multiple_of(8);
        let mut head = vec![0.0; weight.rows() * columns];
        for (unit, row) in head.chunks_exact_mut(columns).enumerate() {
            let direction = 2 * unit / weight.rows();
            row[direction * bias.len()..][..bias.len()].copy_from_slice(weight.row(unit));
        }
        Ok(Self { head: ops::matrix(head, columns, device), bias, columns })
    }

    /// `[words, columns]`
    pub fn readings(&self, states: &Tensor<2>) -> Tensor<2> {
        ops::product(states, &self.head)
    }

    /// Appends `[words + 1, labels]` for the sentence in these `rows`: each word's shares, then the bias.
    pub fn share(&self, readings: &[f32], attention: &[f32], rows: Range<usize>, shares: &mut Vec<f32>) {
        let labels = self.bias.len();
        let reading =
            |row: usize, column: usize| if rows.contains(&row) { readings[row * self.columns + column] } else { 0.0 };
        shares.reserve((rows.len() + 1) * labels);
        let mut before = 0.0;
        for row in rows.clone() {
            shares.extend((0..labels).map(|label| {
                let forward = reading(row, label) - reading(row.wrapping_sub(1), label);
                let backward = reading(row, labels + label) - reading(row + 1, labels + label);
                forward * (1.0 - before) + backward * (before + attention[row])
            }));
            before += attention[row];
        }
        shares.extend(&self.bias);
    }
}
