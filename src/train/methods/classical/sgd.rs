//! Hinge loss with an elastic-net penalty, by stochastic gradient descent. The schedule is Bottou's, and the L1 part is
//! the cumulative penalty of Tsuruoka et al. (2009), which touches only the weights that a sample uses.

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Plane, Sample};

/// It stops after this many epochs that fail to lower the mean loss by the tolerance.
const PATIENCE: usize = 5;
const TOLERANCE: f32 = 1e-3;
const MAX_EPOCHS: usize = 1000;
/// Every sample moves the bias, but few move any one weight, so the bias takes smaller steps.
const BIAS_PACE: f32 = 0.01;

pub fn solve(samples: &[Sample], features: usize, alpha: f32, l1_ratio: f32, rng: &mut impl Rng) -> Plane {
    // The true weights are the plane's times `scale`, so that the L2 part shrinks them all in one multiplication.
    let (mut plane, mut scale) = (Plane::flat(features), 1.0f32);
    // The L1 penalty that any weight could have had so far, and what each has had.
    let (mut owed, mut paid) = (0.0f64, vec![0.0f64; features]);
    let mut time = f64::from(alpha).powf(-0.75);
    let mut order: Vec<_> = samples.iter().collect();
    let (mut best, mut stale) = (f32::MAX, 0);

    for _ in 0..MAX_EPOCHS {
        order.shuffle(rng);
        let mut loss = 0.0;
        for sample in &order {
            let rate = 1.0 / (alpha * time as f32);
            let shortfall = 1.0 - sample.sign() * (scale * plane.dot(sample.row) + plane.bias);
            scale *= (1.0 - rate * alpha * (1.0 - l1_ratio)).max(1e-3);
            if shortfall > 0.0 {
                loss += sample.weight * shortfall / samples.len() as f32;
                plane.add(rate * sample.weight * sample.sign() / scale, sample.row, BIAS_PACE * scale);
            }
            owed += f64::from(rate * alpha * l1_ratio);
            for &(feature, _) in sample.row {
                let (weight, paid) = (&mut plane.weights[feature as usize], &mut paid[feature as usize]);
                let due = (owed + f64::from(weight.signum()) * *paid) as f32 / scale;
                let shrunk = (weight.abs() - due).max(0.0).copysign(*weight);
                *paid += f64::from((shrunk - *weight) * scale);
                *weight = shrunk;
            }
            time += 1.0;
        }
        plane.weights.iter_mut().for_each(|weight| *weight *= scale);
        (scale, stale, best) = (1.0, if loss > best - TOLERANCE { stale + 1 } else { 0 }, best.min(loss));
        if stale == PATIENCE {
            break;
        }
    }
    plane
}
