//! Cut points fitted for quadratic weighted kappa.
//!
//! A regression shrinks its estimates towards the mean, so rounding them seldom gives the end levels, and kappa suffers.
//! Kappa itself jumps each time that a cut passes a text, and its exact peak is luck. So the cuts climb a smooth version,
//! in which a text near a cut counts partly on each side.

use crate::evaluate::quantile;
use crate::file::Criterion;
use crate::numbers::logistic;

/// `samples` are held-out estimates, each with its true position. With estimates that do not vary, the cuts stay.
pub fn fit(criterion: &mut Criterion, samples: &[(f32, f32)]) {
    let mean = |term: &dyn Fn(f32, f32) -> f32| {
        samples.iter().map(|&(estimate, truth)| f64::from(term(estimate, truth))).sum::<f64>() / samples.len() as f64
    };
    let centre = mean(&|estimate, _| estimate) as f32;
    let spread = mean(&|estimate, _| (estimate - centre).powi(2)).sqrt() as f32;
    if spread < 1e-4 {
        return;
    }
    let (truth_mean, truth_square) = (mean(&|_, truth| truth), mean(&|_, truth| truth * truth));
    let blur = 0.5 * spread * (samples.len() as f32).powf(-0.2);
    // What a cut adds to the mean of the predicted position, of its square, and of its product with the truth.
    let moments = |cut: usize, at: f32| {
        let [low, high] = [cut, cut + 1].map(|level| f64::from(criterion.position(level)));
        let above = |estimate: f32| logistic((estimate - at) / blur);
        let (share, product) = (mean(&|estimate, _| above(estimate)), mean(&|estimate, truth| above(estimate) * truth));
        [(high - low) * share, (high * high - low * low) * share, (high - low) * product]
    };
    let kappa = |[mean, square, product]: [f64; 3]| {
        2.0 * (product - mean * truth_mean) / (square + truth_square - 2.0 * mean * truth_mean)
    };

    // They start where each level gets its true share of the texts.
    let mut sorted: Vec<_> = samples.iter().map(|&(estimate, _)| f64::from(estimate)).collect();
    sorted.sort_by(f64::total_cmp);
    let start = |cut: usize| quantile(&sorted, mean(&|_, truth| f32::from(truth <= criterion.position(cut)))) as f32;
    let mut cuts: Vec<_> = (0..criterion.cuts.len()).map(start).collect();
    let mut totals = [0.0; 3];
    let shifted = |totals: [f64; 3], sign: f64, part: [f64; 3]| std::array::from_fn(|at| totals[at] + sign * part[at]);
    cuts.iter().enumerate().for_each(|(cut, &at)| totals = shifted(totals, 1.0, moments(cut, at)));
    for step in [0.2, 0.1, 0.05, 0.025].repeat(2) {
        for (cut, at) in cuts.iter_mut().enumerate() {
            let others = shifted(totals, -1.0, moments(cut, *at));
            for moved in [*at - step * spread, *at + step * spread] {
                let candidate = shifted(others, 1.0, moments(cut, moved));
                if kappa(candidate) > kappa(totals) + 1e-9 {
                    (*at, totals) = (moved, candidate);
                }
            }
        }
    }
    cuts.sort_by(f32::total_cmp);
    criterion.cuts = cuts;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::Level;

    #[test]
    fn shrunken_estimates_get_their_end_levels_back() {
        let mut criterion = Criterion::new("score", (1..=4).map(|at| Level { value: at.into(), name: None }).collect());
        let sample = |at: usize| {
            let truth = criterion.position(at % 4);
            (0.45 + 0.1 * truth + 0.01 * (at as f32).sin(), truth)
        };
        let samples: Vec<_> = (0..200).map(sample).collect();
        assert!(samples.iter().all(|&(estimate, _)| (1..3).contains(&criterion.level_at(estimate))));
        fit(&mut criterion, &samples);
        assert!(samples.iter().enumerate().all(|(at, &(estimate, _))| criterion.level_at(estimate) == at % 4));
    }
}
