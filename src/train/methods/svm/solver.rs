//! A linear SVM with hinge loss on sparse rows, by dual coordinate descent (Hsieh et al. 2008).

use rand::Rng;
use rand::seq::SliceRandom;

/// The spread of projected gradients at which the solution is good enough.
const TOLERANCE: f32 = 0.01;
const MAX_PASSES: usize = 2000;

/// Features and their values.
pub type Row = Vec<(u32, f32)>;

pub struct Sample<'a> {
    pub row: &'a Row,
    pub is_positive: bool,
    pub cost: f32,
}

pub struct Plane {
    pub weights: Vec<f32>,
    pub bias: f32,
}

impl Plane {
    pub fn margin(&self, row: &Row) -> f32 {
        self.bias + row.iter().map(|&(feature, value)| self.weights[feature as usize] * value).sum::<f32>()
    }
}

/// The bias is the weight of a constant feature of size `bias_scale`: the larger that is, the less it is regularised.
pub fn solve(samples: &[Sample], features: usize, bias_scale: f32, rng: &mut impl Rng) -> Plane {
    let mut plane = Plane { weights: vec![0.0; features], bias: 0.0 };
    let constant = bias_scale * bias_scale;
    let curvatures: Vec<f32> =
        samples.iter().map(|sample| constant + sample.row.iter().map(|(_, x)| x * x).sum::<f32>()).collect();
    let mut alphas = vec![0.0f32; samples.len()];
    let mut active: Vec<_> = (0..samples.len()).collect();
    // Samples at a bound whose gradient lies beyond the last pass's range are set aside until the rest have converged.
    let mut range = f32::MIN..=f32::MAX;

    for _ in 0..MAX_PASSES {
        let (was_whole, mut low, mut high) = (active.len() == samples.len(), 0.0f32, 0.0f32);
        active.shuffle(rng);
        active.retain(|&at| {
            let (Sample { row, is_positive, cost }, alpha) = (&samples[at], &mut alphas[at]);
            let sign = if *is_positive { 1.0 } else { -1.0 };
            let gradient = sign * plane.margin(row) - 1.0;
            if (*alpha == 0.0 && gradient > 0.0) || (*alpha == *cost && gradient < 0.0) {
                return range.contains(&gradient);
            }
            (low, high) = (low.min(gradient), high.max(gradient));
            let next = (*alpha - gradient / curvatures[at]).clamp(0.0, *cost);
            let step = sign * (next - *alpha);
            *alpha = next;
            row.iter().for_each(|&(feature, value)| plane.weights[feature as usize] += step * value);
            plane.bias += step * constant;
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
