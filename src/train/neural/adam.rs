//! AdamW (Loshchilov and Hutter 2019) with clipping, in one pass over each matrix. burn's own makes a dozen passes.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Gradients, Weights, to_matrix};
use crate::file::Matrix;
use crate::models::store::Store;
use crate::ops::{self, add_scaled, dot, vectorized};

const BETAS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
const MAX_NORM: f32 = 1.0;
/// Far beyond any weight of a network that is still learning.
const DIVERGED: f32 = 1e3;

#[derive(Default)]
pub struct Adam {
    pub steps: usize,
    /// For each matrix, the running means of its gradient and of that gradient's square.
    pub moments: BTreeMap<String, [Vec<f32>; 2]>,
}

impl Adam {
    /// Returns false if the run has diverged.
    #[must_use]
    pub fn step(
        &mut self,
        weights: &mut Weights,
        gradients: Gradients,
        rate: impl Fn(&str) -> f32 + Sync,
        decay: f32,
    ) -> bool {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        gradients.into_iter().for_each(|(name, shard)| by_name.entry(name).or_default().push(shard));
        let summed: Vec<_> = by_name.into_par_iter().map(|(name, shards)| (name, sum(shards))).collect();
        let norm = summed.iter().map(|(_, (_, squares))| squares).sum::<f32>().sqrt();
        let clip = (MAX_NORM / norm).min(1.0);
        self.steps += 1;
        let corrections = BETAS.map(|beta| 1.0 / (1.0 - beta.powi(self.steps as i32)));

        let device = weights.device();
        // Taken out of the map, a tensor has one owner and gives up its buffer without a copy.
        let take = |(name, (gradient, _)): (String, (Vec<f32>, f32))| {
            let moments =
                self.moments.remove(&name).unwrap_or_else(|| [vec![0.0; gradient.len()], vec![0.0; gradient.len()]]);
            Some((to_matrix(weights.0.remove(&name)?), moments, gradient, name))
        };
        let mut work: Vec<(Matrix, _, _, _)> = summed.into_iter().filter_map(take).collect();
        let sound = work.par_iter_mut().all(|(matrix, [means, squares], gradient, name)| {
            // Biases and gains do not decay.
            let (rate, decay) = (rate(name), if matrix.rows() > 2 { decay } else { 0.0 });
            vectorized!({
                for (((weight, mean), square), gradient) in
                    matrix.values.iter_mut().zip(means).zip(squares).zip(gradient.iter())
                {
                    let gradient = gradient * clip;
                    *mean = flush(BETAS[0] * *mean + (1.0 - BETAS[0]) * gradient);
                    *square = flush(BETAS[1] * *square + (1.0 - BETAS[1]) * gradient * gradient);
                    *weight -= rate
                        * (*mean * corrections[0] / ((*square * corrections[1]).sqrt() + EPSILON) + decay * *weight);
                }
                dot(&matrix.values, &matrix.values) < DIVERGED * matrix.values.len() as f32
            })
        });
        for (matrix, moments, _, name) in work {
            weights.0.insert(name.clone(), ops::matrix(matrix.values, matrix.columns, &device));
            self.moments.insert(name, moments);
        }
        sound && norm.is_finite()
    }
}

/// The shards' sum, and its squared length.
fn sum(mut shards: Vec<Vec<f32>>) -> (Vec<f32>, f32) {
    let mut sum = shards.pop().unwrap_or_default();
    let squares = vectorized!({
        for shard in &shards {
            add_scaled(&mut sum, 1.0, shard);
        }
        dot(&sum, &sum)
    });
    (sum, squares)
}

/// A rare word's moments decay into subnormal numbers, which are slow on many processors.
#[inline(always)]
fn flush(x: f32) -> f32 {
    if x.abs() < 1e-30 { 0.0 } else { x }
}

#[cfg(test)]
mod tests {
    use burn::optim::{AdamWConfig, Optimizer};
    use burn::tensor::{Device, Tolerance};

    use super::*;

    #[test]
    fn matches_burns_adamw() {
        let values = |phase: f32| (0..12).map(|at| 0.1 * (at as f32 + phase).sin()).collect::<Vec<_>>();
        let matrix = |values: Vec<f32>| ops::matrix(values, 4, &Device::flex());
        let oracle = AdamWConfig::new().with_epsilon(EPSILON).with_weight_decay(0.1).build();
        let (mut expected, mut state) = (matrix(values(0.0)), None);
        let (mut weights, mut adam) = (Weights([("w".to_owned(), expected.clone())].into()), Adam::default());
        for step in 1..5 {
            let (a, b) = (values(step as f32), values(-0.3 * step as f32));
            (expected, state) = oracle.step(0.01, expected, matrix(a.clone()) + matrix(b.clone()), state);
            assert!(adam.step(&mut weights, vec![("w".to_owned(), a), ("w".to_owned(), b)], |_| 0.01, 0.1));
        }
        weights.0["w"].to_data().assert_approx_eq::<f32>(&expected.into_data(), Tolerance::absolute(1e-5));
    }
}
