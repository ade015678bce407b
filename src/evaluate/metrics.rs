//! Figures from results and their true classes.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::numbers::quantile;
use crate::{LabelResult, Verdict};

const RESAMPLES: u64 = 1000;
const BINS: usize = 10;

/// A result, and whether the comment was tagged yes.
pub type Judged = (LabelResult, bool);

/// A probability over one half counts as yes. A ratio with nothing to divide by is `None`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Metrics {
    pub rows: usize,
    pub accuracy: f64,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    pub auc: Option<f64>,
    /// The share of verdicts that are `unsure`, and the accuracy of the others.
    pub unsure: f64,
    pub decided_accuracy: Option<f64>,
    pub confusion: Confusion,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Confusion {
    pub true_yes: usize,
    pub false_yes: usize,
    pub false_no: usize,
    pub true_no: usize,
}

/// 95% percentile-bootstrap intervals.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Intervals {
    pub accuracy: Option<[f64; 2]>,
    pub f1: Option<[f64; 2]>,
    pub auc: Option<[f64; 2]>,
}

/// The comments whose probabilities fall in one tenth of the scale.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Bin {
    pub rows: usize,
    pub probability: f64,
    pub tagged_yes: f64,
}

fn by_probability(rows: &[Judged]) -> Vec<Judged> {
    let mut rows = rows.to_vec();
    rows.sort_unstable_by(|a, b| a.0.probability.total_cmp(&b.0.probability));
    rows
}

impl Metrics {
    pub fn new(rows: &[Judged]) -> Option<Self> {
        Self::of_sorted(&by_probability(rows))
    }

    fn of_sorted(rows: &[Judged]) -> Option<Self> {
        let count = |test: &dyn Fn(&Judged) -> bool| rows.iter().filter(|row| test(row)).count();
        let cell = |said: bool, is: bool| count(&|(result, truth)| (result.probability > 0.5) == said && *truth == is);
        let [true_yes, false_yes, false_no, true_no] =
            [cell(true, true), cell(true, false), cell(false, true), cell(false, false)];
        let unsure = count(&|(result, _)| result.verdict == Verdict::Unsure);
        let decided_right = count(&|(result, truth)| result.verdict == if *truth { Verdict::Yes } else { Verdict::No });

        // Pairs in which a yes outranks a no count twice, and ties once.
        let (mut lower, mut wins) = (0, 0);
        for tied in rows.chunk_by(|a, b| a.0.probability == b.0.probability) {
            let yes = tied.iter().filter(|(_, truth)| *truth).count();
            wins += yes * (2 * lower + tied.len() - yes);
            lower += tied.len() - yes;
        }
        let ratio = |part: usize, whole: usize| (whole > 0).then(|| part as f64 / whole as f64);
        Some(Self {
            rows: rows.len(),
            accuracy: ratio(true_yes + true_no, rows.len())?,
            precision: ratio(true_yes, true_yes + false_yes),
            recall: ratio(true_yes, true_yes + false_no),
            f1: ratio(2 * true_yes, 2 * true_yes + false_yes + false_no),
            auc: ratio(wins, 2 * (true_yes + false_no) * lower),
            unsure: ratio(unsure, rows.len())?,
            decided_accuracy: ratio(decided_right, rows.len() - unsure),
            confusion: Confusion { true_yes, false_yes, false_no, true_no },
        })
    }
}

impl Intervals {
    pub fn new(rows: &[Judged]) -> Self {
        let rows = by_probability(rows);
        let resample = |seed: u64| {
            let (mut rng, mut draws) = (ChaCha8Rng::seed_from_u64(seed), vec![0; rows.len()]);
            (0..rows.len()).for_each(|_| draws[rng.random_range(0..rows.len())] += 1);
            Metrics::of_sorted(
                &rows.iter().zip(draws).flat_map(|(&row, draws)| std::iter::repeat_n(row, draws)).collect::<Vec<_>>(),
            )
        };
        let resamples: Vec<_> = (0..RESAMPLES).into_par_iter().filter_map(resample).collect();
        let interval = |of: fn(&Metrics) -> Option<f64>| {
            let mut values: Vec<_> = resamples.iter().filter_map(of).collect();
            values.sort_unstable_by(f64::total_cmp);
            (!values.is_empty()).then(|| [0.025, 0.975].map(|share| quantile(&values, share)))
        };
        Self {
            accuracy: interval(|metrics| Some(metrics.accuracy)),
            f1: interval(|metrics| metrics.f1),
            auc: interval(|metrics| metrics.auc),
        }
    }
}

/// The bins that hold any comment.
pub fn reliability(rows: &[Judged]) -> Vec<Bin> {
    let bin = |row: &Judged| ((row.0.probability * BINS as f32) as usize).min(BINS - 1);
    let summarize = |rows: &[Judged]| {
        let mean = |of: fn(&Judged) -> f64| rows.iter().map(of).sum::<f64>() / rows.len() as f64;
        Bin {
            rows: rows.len(),
            probability: mean(|row| row.0.probability.into()),
            tagged_yes: mean(|row| row.1.into()),
        }
    };
    by_probability(rows).chunk_by(|a, b| bin(a) == bin(b)).map(summarize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict::*;

    fn rows() -> [Judged; 5] {
        let rows = [(0.9, Yes, true), (0.75, Yes, false), (0.55, Unsure, true), (0.25, No, true), (0.25, No, false)];
        rows.map(|(probability, verdict, truth)| (LabelResult { probability, verdict }, truth))
    }

    #[test]
    fn matches_a_case_worked_by_hand() {
        let two_thirds = Some(2.0 / 3.0);
        let expected = Metrics {
            rows: 5,
            accuracy: 0.6,
            precision: two_thirds,
            recall: two_thirds,
            f1: two_thirds,
            auc: Some(3.5 / 6.0),
            unsure: 0.2,
            decided_accuracy: Some(0.5),
            confusion: Confusion { true_yes: 2, false_yes: 1, false_no: 1, true_no: 1 },
        };
        assert_eq!(Metrics::new(&rows()), Some(expected));
        assert_eq!(reliability(&rows())[0], Bin { rows: 2, probability: 0.25, tagged_yes: 0.5 });
        assert_eq!([0.0, 0.25, 1.0].map(|share| quantile(&[1.0, 2.0, 4.0], share)), [1.0, 1.5, 4.0]);
    }

    #[test]
    fn the_interval_of_an_accuracy_is_the_binomial_one() {
        // 0.6 ± 1.96 √(0.6 × 0.4 / 1000)
        let [low, high] = Intervals::new(&rows().repeat(200)).accuracy.unwrap();
        assert!((low - 0.5696).abs() < 0.004 && (high - 0.6304).abs() < 0.004, "{low} to {high}");
    }
}
