//! Batch normalisation (Ioffe and Szegedy 2015) over all the points of a batch.

use rayon::prelude::*;

use crate::file::Matrix;
use crate::ops::add_scaled;

/// It has no shift, which would move words and padding alike. It divides by the root of the width, so that the cost
/// between two random points starts at one.
pub struct BatchNorm {
    means: Vec<f32>,
    /// One over the root of the width times the variance.
    units: Vec<f32>,
    pub scales: Vec<f32>,
}

impl BatchNorm {
    pub fn new(states: &[Matrix], gain: &[f32]) -> Self {
        let (width, rows) = (gain.len(), || states.iter().flat_map(|states| states.values.chunks_exact(gain.len())));
        let (share, mut means, mut variances) = (1.0 / rows().count() as f32, vec![0.0; width], vec![1e-8; width]);
        rows().for_each(|row| add_scaled(&mut means, share, row));
        for row in rows() {
            for ((variance, value), mean) in variances.iter_mut().zip(row).zip(&means) {
                *variance += share * (value - mean) * (value - mean);
            }
        }
        let units: Vec<_> = variances.iter().map(|variance| 1.0 / (variance * width as f32).sqrt()).collect();
        Self { scales: units.iter().zip(gain).map(|(unit, gain)| unit * gain).collect(), means, units }
    }

    pub fn apply(&self, states: &Matrix) -> Matrix {
        let mut points = states.clone();
        for point in points.values.chunks_exact_mut(states.columns) {
            point.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale);
        }
        points
    }

    /// Replaces the states by their gradients, and returns the gain's.
    pub fn backward(&self, states: &mut [Matrix], slopes: &[Matrix]) -> Vec<f32> {
        let (width, count) = (self.means.len(), states.iter().map(Matrix::rows).sum::<usize>());
        let mut gain = vec![0.0; width];
        for (states, slopes) in states.iter().zip(slopes) {
            for (row, slopes) in states.values.chunks_exact(width).zip(slopes.values.chunks_exact(width)) {
                for at in 0..width {
                    gain[at] += row[at] * self.units[at] * slopes[at];
                }
            }
        }
        let tilt = width as f32 / count as f32;
        states.par_iter_mut().zip(slopes).for_each(|(states, slopes)| {
            for (row, slopes) in states.values.chunks_exact_mut(width).zip(slopes.values.chunks_exact(width)) {
                for at in 0..width {
                    let normal = (row[at] - self.means[at]) * self.units[at];
                    row[at] = self.scales[at] * (slopes[at] - normal * gain[at] * tilt);
                }
            }
        });
        gain
    }
}
