//! Cross-entropy against soft targets, where the strongest of a comment's windows answers for it.

use burn::tensor::Tensor;

use super::{Item, to_matrix};
use crate::numbers::logistic;
use crate::ops;
use crate::train::lessons::Target;

/// One head's logits for a batch.
pub struct Output {
    /// `[rows, labels]`
    pub logits: Tensor<2>,
    /// In order: how many rows belong together, and their targets.
    pub groups: Vec<(usize, Vec<Target>)>,
}

impl Output {
    /// For logits with a row for each window.
    pub fn by_part(logits: Tensor<2>, items: &[Item]) -> Self {
        Self { logits, groups: items.iter().flatten().map(|part| (part.windows.len(), part.targets.clone())).collect() }
    }

    /// For each group and label: the strongest logit's place in the matrix, its probability's error, and the weight.
    pub fn errors(&self) -> Vec<(usize, f32, f32)> {
        let (logits, mut first, mut errors) = (to_matrix(self.logits.clone()), 0, Vec::new());
        for (rows, targets) in &self.groups {
            for (label, target) in targets.iter().enumerate() {
                let places = (first..first + rows).map(|row| row * logits.columns + label);
                if let Some(place) = places.max_by(|&a, &b| logits.values[a].total_cmp(&logits.values[b])) {
                    errors.push((place, logistic(logits.values[place]) - target.value, target.weight));
                }
            }
            first += rows;
        }
        errors
    }

    /// A sum with the same gradient as the loss, whose slope at a logit is just the weighted error.
    pub fn surrogate(self) -> Tensor<1> {
        let [rows, labels] = self.logits.dims();
        let mut slopes = vec![0.0; rows * labels];
        self.errors().into_iter().for_each(|(place, error, weight)| slopes[place] = weight * error);
        (ops::matrix(slopes, labels, &self.logits.device()) * self.logits).sum()
    }
}
