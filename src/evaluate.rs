//! How well a model's results agree with tags.

use rayon::prelude::*;
use serde::Serialize;

use crate::data::{Examples, Votes};
use crate::error::Result;
use crate::{Detector, LabelResult, Verdict};

/// A model's results for one row of the examples.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub row: usize,
    pub results: Vec<LabelResult>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Evaluation {
    pub label: String,
    #[serde(flatten)]
    pub all: Metrics,
    /// On rows with two or more votes, all the same.
    pub agreed: Option<Metrics>,
}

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
}

/// Scores every row, on all cores.
pub fn outcomes(detector: &Detector, examples: &Examples) -> Result<Vec<Outcome>> {
    let chunks = examples
        .rows
        .par_chunks(64)
        .map(|rows| detector.score_all(&rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>()));
    let scores = chunks.collect::<Result<Vec<_>>>()?.into_iter().flatten();
    Ok(scores.enumerate().map(|(row, score)| Outcome { row, results: score.labels }).collect())
}

/// One evaluation for each of the model's `labels` that some row has a tag for.
pub fn evaluate(labels: &[String], outcomes: &[Outcome], examples: &Examples) -> Vec<Evaluation> {
    let of_label = |(at, label): (usize, &String)| {
        let column = examples.labels.iter().position(|name| name == label)?;
        let metrics = |counts: fn(&Votes) -> bool| {
            let truth = |outcome: &Outcome| examples.rows[outcome.row].tags[column].filter(counts)?.label;
            Metrics::new(outcomes.iter().filter_map(|outcome| Some((outcome.results[at], truth(outcome)?))).collect())
        };
        let agreed = metrics(|votes| votes.is_agreed());
        Some(Evaluation { label: label.clone(), all: metrics(|_| true)?, agreed })
    };
    labels.iter().enumerate().filter_map(of_label).collect()
}

impl Metrics {
    fn new(mut rows: Vec<(LabelResult, bool)>) -> Option<Self> {
        let count = |test: &dyn Fn(bool, bool, Verdict) -> bool| {
            rows.iter().filter(|(result, truth)| test(result.probability > 0.5, *truth, result.verdict)).count() as f64
        };
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let (total, hits, said, are) = (
            rows.len() as f64,
            count(&|yes, truth, _| yes && truth),
            count(&|yes, _, _| yes),
            count(&|_, truth, _| truth),
        );
        let (right, unsure) =
            (count(&|yes, truth, _| yes == truth), count(&|_, _, verdict| verdict == Verdict::Unsure));
        let decided_right = count(&|_, truth, verdict| verdict == if truth { Verdict::Yes } else { Verdict::No });

        // The chance that a yes outranks a no, with ties as a half.
        rows.sort_unstable_by(|a, b| a.0.probability.total_cmp(&b.0.probability));
        let (mut lower, mut wins) = (0.0, 0.0);
        for tied in rows.chunk_by(|a, b| a.0.probability == b.0.probability) {
            let yes = tied.iter().filter(|(_, truth)| *truth).count() as f64;
            let no = tied.len() as f64 - yes;
            wins += yes * (lower + no / 2.0);
            lower += no;
        }
        Some(Self {
            rows: rows.len(),
            accuracy: ratio(right, total)?,
            precision: ratio(hits, said),
            recall: ratio(hits, are),
            f1: ratio(2.0 * hits, said + are),
            auc: ratio(wins, are * (total - are)),
            unsure: unsure / total,
            decided_accuracy: ratio(decided_right, total - unsure),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_a_case_worked_by_hand() {
        use Verdict::*;
        let rows = [(0.9, Yes, true), (0.8, Yes, false), (0.55, Unsure, true), (0.2, No, true), (0.2, No, false)];
        let metrics = Metrics::new(
            rows.map(|(probability, verdict, truth)| (LabelResult { probability, verdict }, truth)).into(),
        );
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
        };
        assert_eq!(metrics, Some(expected));
    }
}
