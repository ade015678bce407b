//! A linear SVM with hinge loss on sparse rows, by dual coordinate descent (Hsieh et al. 2008).

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Plane, Sample};

/// The spread of projected gradients at which the solution is good enough.
const TOLERANCE: f32 = 0.01;
const MAX_PASSES: usize = 2000;

/// The bias is the weight of a constant feature of size `bias_scale`: the larger that is, the less it is regularised.
pub fn solve(samples: &[Sample], features: usize, c: f32, bias_scale: f32, rng: &mut impl Rng) -> Plane {
    let mut plane = Plane::flat(features);
    let constant = bias_scale * bias_scale;
    let curvatures: Vec<f32> = samples.iter().map(|sample| constant + sample.squared_length()).collect();
    let mut alphas = vec![0.0f32; samples.len()];
    let mut active: Vec<_> = (0..samples.len()).collect();
    // Samples at a bound whose gradient lies beyond the last pass's range are set aside until the rest have converged.
    let mut range = f32::MIN..=f32::MAX;

    for _ in 0..MAX_PASSES {
        let (was_whole, mut low, mut high) = (active.len() == samples.len(), 0.0f32, 0.0f32);
        active.shuffle(rng);
        active.retain(|&at| {
            let (sample, alpha) = (&samples[at], &mut alphas[at]);
            let (gradient, cost) = (sample.sign() * plane.margin(sample.row) - 1.0, c * sample.weight);
            if (*alpha == 0.0 && gradient > 0.0) || (*alpha == cost && gradient < 0.0) {
                return range.contains(&gradient);
            }
            (low, high) = (low.min(gradient), high.max(gradient));
            let next = (*alpha - gradient / curvatures[at]).clamp(0.0, cost);
            plane.add(sample.sign() * (next - *alpha), sample.row, constant);
            *alpha = next;
            true
        });
        range = low..=high;
        if high - low <= TOLERANCE {
            if was_whole {
                break;
            }
            (active, range) = ((0..samples.len()).collect(), f32::MIN..=f32::MAX);
        }
    }
    plane
}
