//! How well two sets of scores on an ordinal scale agree: Cohen's (1968) weighted kappas, and the table behind them.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::quantile;
use crate::file::Level;

const RESAMPLES: usize = 1000;

/// Two levels for one text: the reference, and the one that is being judged.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub text: usize,
    pub levels: [usize; 2],
}

#[derive(Debug, Clone, Serialize)]
pub struct Ordinal {
    pub quadratic_kappa: Kappa,
    pub linear_kappa: Kappa,
    /// Counts over all splits, with a row for each of the reference's levels.
    pub confusion: Vec<Vec<usize>>,
    /// For each level, the share of its texts that got it. `None` if it has none.
    pub recall: Vec<Option<f64>>,
}

/// Kappa is undefined, and `None`, when both sides give one level only.
#[derive(Debug, Clone, Serialize)]
pub struct Kappa {
    /// The mean over the splits.
    pub value: Option<f64>,
    /// 95%, by resampling the texts. A text that is in several splits is drawn for all of them together.
    pub interval: Option<[f64; 2]>,
    pub splits: Vec<Option<f64>>,
}

impl Ordinal {
    /// A disagreement weighs by the difference between the levels' values, so unused levels change nothing.
    pub fn new(levels: &[Level], splits: &[Vec<Pair>]) -> Self {
        let mut confusion = vec![vec![0; levels.len()]; levels.len()];
        splits.iter().flatten().for_each(|pair| confusion[pair.levels[0]][pair.levels[1]] += 1);
        let recall = |(level, row): (usize, &Vec<usize>)| {
            Some(row.iter().sum::<usize>()).filter(|&all| all > 0).map(|all| row[level] as f64 / all as f64)
        };
        let mut texts: Vec<_> = splits.iter().flatten().map(|pair| pair.text).collect();
        texts.sort_unstable();
        texts.dedup();

        let (mut rng, mut counts) = (ChaCha8Rng::seed_from_u64(0), vec![1.0; texts.last().map_or(0, |last| last + 1)]);
        let by_split = |counts: &[f64]| splits.iter().map(|pairs| kappas(levels, pairs, counts)).collect::<Vec<_>>();
        let own = by_split(&counts);
        let resample = |_| {
            counts.fill(0.0);
            texts.iter().for_each(|_| counts[texts[rng.random_range(..texts.len())]] += 1.0);
            by_split(&counts)
        };
        let resampled: Vec<_> = (0..RESAMPLES).map(resample).collect();
        let kappa = |power: usize| {
            let mut means: Vec<_> = resampled.iter().filter_map(|splits| mean(splits, power)).collect();
            means.sort_by(f64::total_cmp);
            Kappa {
                value: mean(&own, power),
                interval: (!means.is_empty()).then(|| [0.025, 0.975].map(|share| quantile(&means, share))),
                splits: own.iter().map(|kappas| Some(kappas.as_ref()?[power])).collect(),
            }
        };
        let recall = confusion.iter().enumerate().map(recall).collect();
        Self { linear_kappa: kappa(0), quadratic_kappa: kappa(1), recall, confusion }
    }
}

fn mean(splits: &[Option<[f64; 2]>], which: usize) -> Option<f64> {
    let defined = splits.iter().flatten().map(|kappas| kappas[which]);
    Some(defined.clone().count()).filter(|&count| count > 0).map(|count| defined.sum::<f64>() / count as f64)
}

/// The linear and the quadratic kappa, with each text counted so many times.
pub fn kappas(levels: &[Level], pairs: &[Pair], counts: &[f64]) -> Option<[f64; 2]> {
    let value =
        |level: usize| (levels[level].value - levels[0].value) / (levels[levels.len() - 1].value - levels[0].value);
    let total: f64 = pairs.iter().map(|pair| counts[pair.text]).sum();
    let (mut observed, mut shares) = ([0.0; 2], vec![[0.0; 2]; levels.len()]);
    for &Pair { text, levels: [a, b] } in pairs {
        let (share, gap) = (counts[text] / total, (value(a) - value(b)).abs());
        observed = [observed[0] + share * gap, observed[1] + share * gap * gap];
        shares[a][0] += share;
        shares[b][1] += share;
    }
    // By chance: the mean gap from how often one side is below each step of the scale and the other above it, and the
    // mean squared gap from the moments.
    let (mut gap, mut below, mut means, mut squares) = (0.0, [0.0; 2], [0.0; 2], 0.0);
    for (level, [a, b]) in shares.into_iter().enumerate() {
        let step = value(level) - value(level.saturating_sub(1));
        gap += step * (below[0] * (1.0 - below[1]) + below[1] * (1.0 - below[0]));
        below = [below[0] + a, below[1] + b];
        means = [means[0] + a * value(level), means[1] + b * value(level)];
        squares += (a + b) * value(level).powi(2);
    }
    let square = squares - 2.0 * means[0] * means[1];
    (gap > 1e-12 && square > 1e-14).then(|| [1.0 - observed[0] / gap, 1.0 - observed[1] / square])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agreement(values: &[f64], a: &[usize], b: &[usize]) -> Ordinal {
        let levels: Vec<_> = values.iter().map(|&value| Level { value, name: None }).collect();
        let pairs = a.iter().zip(b).enumerate().map(|(text, (&a, &b))| Pair { text, levels: [a, b] });
        Ordinal::new(&levels, &[pairs.collect()])
    }

    /// From scikit-learn's `cohen_kappa_score`, with the labels 1 to 5.
    #[test]
    fn kappas_match_scikit_learn_when_a_level_is_unused() {
        let result = agreement(&[1.0, 2.0, 3.0, 5.0], &[0, 0, 1, 1, 2, 2, 3, 3, 3, 1], &[0, 1, 1, 2, 2, 0, 3, 2, 3, 1]);
        for (kappa, expected) in [(&result.linear_kappa, 0.620253), (&result.quadratic_kappa, 0.758454)] {
            let ([low, high], value) = (kappa.interval.unwrap(), kappa.value.unwrap());
            assert!((value - expected).abs() < 1e-6 && low < value && value < high, "{kappa:?}");
        }
        assert_eq!(result.confusion[2], [1, 0, 1, 0]);
        assert_eq!(result.recall, [0.5, 2.0 / 3.0, 0.5, 2.0 / 3.0].map(Some));
    }

    #[test]
    fn one_level_on_both_sides_has_no_kappa() {
        let result = agreement(&[1.0, 2.0], &[1, 1, 1], &[1, 1, 1]);
        assert_eq!((result.quadratic_kappa.value, result.linear_kappa.interval), (None, None));
        assert_eq!(result.recall, [None, Some(1.0)]);
    }
}
