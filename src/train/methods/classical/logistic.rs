//! L2-regularised logistic regression on sparse rows, by dual coordinate descent (Yu, Huang and Lin 2011).

use crate::numbers::logistic;
use rand::Rng;
use rand::seq::SliceRandom;

use super::{Plane, Sample};

/// The largest gradient at which the solution is good enough.
const TOLERANCE: f32 = 0.02;
const MAX_PASSES: usize = 1000;

/// The bias is the weight of a constant feature of size `bias_scale`.
pub fn solve(samples: &[Sample], features: usize, c: f32, bias_scale: f32, rng: &mut impl Rng) -> Plane {
    let (mut plane, constant) = (Plane::flat(features), bias_scale * bias_scale);
    let curvatures: Vec<_> = samples.iter().map(|sample| constant + sample.squared_length()).collect();
    // A dual variable is its sample's cost times the sigmoid of its entry here, which keeps it inside its bounds.
    let mut logits = vec![-40.0f32; samples.len()];
    let mut order: Vec<_> = (0..samples.len()).collect();

    for _ in 0..MAX_PASSES {
        order.shuffle(rng);
        let mut steepest = 0.0f32;
        for &at in &order {
            let (sample, before) = (&samples[at], logistic(logits[at]));
            let (margin, stiffness) = (sample.sign() * plane.margin(sample.row), curvatures[at] * c * sample.weight);
            steepest = steepest.max((logits[at] + margin).abs());
            // The best entry is the root of a rising function that is convex left of zero and concave right of it.
            // Newton's steps close in on it from the side of zero, so they must not cross zero.
            let slope = |logit: f32, share: f32| logit + margin + stiffness * (share - before);
            let side = -slope(0.0, 0.5).signum();
            let (mut logit, mut share) = (logits[at], before);
            for _ in 0..50 {
                let error = slope(logit, share);
                if error.abs() < TOLERANCE / 10.0 {
                    break;
                }
                logit = side * (side * (logit - error / (1.0 + stiffness * share * (1.0 - share)))).max(0.0);
                share = logistic(logit);
            }
            logits[at] = logit;
            plane.add(sample.sign() * c * sample.weight * (share - before), sample.row, constant);
        }
        if steepest <= TOLERANCE {
            break;
        }
    }
    plane
}
