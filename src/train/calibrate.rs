//! Honest probabilities, and the band of them that is `unsure`, from held-out comments.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2};

use crate::file::Label;

/// With fewer held-out comments of either class, a fitted curve is noisier than none.
const MIN_CLASS: usize = 30;
/// The band grows until the verdicts outside it are right this often, or it holds this share of the comments.
const WANTED_ACCURACY: f64 = 0.96;
const MAX_UNSURE: f64 = 0.1;
/// The band's reach on either side of one half, in hundredths.
const REACH: std::ops::RangeInclusive<u8> = 5..=35;

pub fn uncalibrated(name: &str) -> Label {
    Label { name: name.to_owned(), scale: 1.0, offset: 0.0, no_below: 0.4, yes_above: 0.6 }
}

/// Fits a label's curve (Platt scaling) and band to held-out logits and their true classes.
pub fn calibrate(label: &mut Label, held_out: &[(f32, bool)]) {
    let yes = held_out.iter().filter(|(_, truth)| *truth).count();
    if yes.min(held_out.len() - yes) < MIN_CLASS {
        return;
    }
    let logits = Array2::from_shape_fn((held_out.len(), 1), |(row, _)| f64::from(held_out[row].0));
    let truths: Array1<_> = held_out.iter().map(|(_, truth)| *truth).collect();
    let Ok(curve) = LogisticRegression::default().alpha(0.1).fit(&Dataset::new(logits, truths)) else { return };
    // linfa picks its own positive class. A model with no skill can get a falling curve, which is made flat.
    let sign = if curve.labels().pos.class { 1.0 } else { -1.0 };
    (label.scale, label.offset) = (((sign * curve.params()[0]) as f32).max(1e-3), (sign * curve.intercept()) as f32);

    let outside = |reach: u8| {
        let decided = held_out.iter().map(|&(logit, truth)| (label.probability(logit) - 0.5, truth));
        let decided: Vec<_> = decided.filter(|(lean, _)| lean.abs() * 100.0 > f32::from(reach)).collect();
        let right = decided.iter().filter(|(lean, truth)| (*lean > 0.0) == *truth).count();
        (right as f64 / decided.len() as f64, 1.0 - decided.len() as f64 / held_out.len() as f64)
    };
    let reach = REACH.clone().find(|&reach| outside(reach).0 >= WANTED_ACCURACY || outside(reach + 1).1 > MAX_UNSURE);
    let reach = f32::from(reach.unwrap_or(*REACH.end()));
    (label.no_below, label.yes_above) = ((50.0 - reach) / 100.0, (50.0 + reach) / 100.0);
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// Logits whose true probability is `sigmoid(scale * logit + offset)`.
    fn calibrated(scale: f32, offset: f32) -> (Label, Vec<(f32, bool)>) {
        let (truth, mut rng) = (Label { scale, offset, ..uncalibrated("") }, crate::train::rng(1, [0; 3]));
        let mut draw = || {
            let logit = rng.random_range(-3.0..3.0);
            (logit, rng.random::<f32>() < truth.probability(logit))
        };
        let (mut label, held_out) = (uncalibrated(""), (0..20_000).map(|_| draw()).collect::<Vec<_>>());
        calibrate(&mut label, &held_out);
        (label, held_out)
    }

    #[test]
    fn recovers_the_true_curve_whichever_class_is_commoner() {
        for offset in [-1.0, 1.0] {
            let (label, _) = calibrated(2.0, offset);
            assert!((label.scale - 2.0).abs() < 0.1 && (label.offset - offset).abs() < 0.1, "{label:?}");
        }
    }

    #[test]
    fn is_unsure_of_at_most_a_tenth_and_less_when_accurate() {
        let unsure = |scale: f32| {
            let (label, held_out) = calibrated(scale, 0.0);
            held_out.iter().filter(|(logit, _)| label.judge(*logit, None).verdict == crate::Verdict::Unsure).count()
        };
        assert!((1700..=2000).contains(&unsure(1.5)));
        assert!(unsure(10.0) < 300);
    }
}
