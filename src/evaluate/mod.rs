//! How well a model's results agree with tags.

mod metrics;
pub mod ordinal;
pub mod plot;
mod terms;

pub use metrics::{Bin, Confusion, Intervals, Metrics};
use rayon::prelude::*;
use serde::Serialize;
pub use terms::StrongestTerms;

use crate::data::{Examples, Votes};
use crate::error::Result;
pub use crate::numbers::quantile;
use crate::{Detector, LabelResult};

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
    pub reliability: Vec<Bin>,
    /// Kept for the intervals, which take a thousand times as long as the figures and so come on request.
    #[serde(skip)]
    rows: Vec<metrics::Judged>,
}

impl Evaluation {
    pub fn intervals(&self) -> Intervals {
        Intervals::new(&self.rows)
    }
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
        let judged = |counts: fn(&Votes) -> bool| -> Vec<_> {
            let truth = |outcome: &Outcome| examples.rows[outcome.row].tags[column].filter(counts)?.label;
            outcomes.iter().filter_map(|outcome| Some((outcome.results[at], truth(outcome)?))).collect()
        };
        let (rows, agreed) = (judged(|_| true), Metrics::new(&judged(|votes| votes.is_agreed())));
        Some(Evaluation {
            label: label.clone(),
            all: Metrics::new(&rows)?,
            agreed,
            reliability: metrics::reliability(&rows),
            rows,
        })
    };
    labels.iter().enumerate().filter_map(of_label).collect()
}
