//! The training comments as sparse TF-IDF rows, and the planes that linear methods fit to them.

use half::f16;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::features::{Tally, TfIdf};
use crate::file::Matrix;
use crate::text::Comment;
use crate::train::lessons::{Lesson, comment_counts};

/// The commonest terms that are kept. A tree's nodes store a feature's number as a float, which bounds it.
const MAX_TERMS: usize = 999_999;

/// Features and their values.
pub type Row = Vec<(u32, f32)>;

pub struct Features {
    /// One a line. The first line is empty and matches nothing, so that there is a feature even when no term is common.
    pub terms: String,
    pub idf: Vec<f32>,
    pub rows: Vec<Row>,
}

impl Features {
    pub fn fit(lessons: &[&Lesson], ngrams: usize, min_comments: usize) -> Result<Self> {
        let (words, pairs) = rayon::join(
            || comment_counts(lessons, |comment| comment.words().map(|word| (word, ""))),
            || {
                comment_counts(if ngrams > 1 { lessons } else { &[] }, |comment| {
                    comment.words().zip(comment.words().skip(1))
                })
            },
        );
        let mut counts: Vec<_> = words.into_iter().chain(pairs).filter(|(_, count)| *count >= min_comments).collect();
        if counts.len() > MAX_TERMS {
            counts.sort_unstable_by_key(|&(term, count)| (std::cmp::Reverse(count), term.1, term.0));
            counts.truncate(MAX_TERMS);
        }
        counts.par_sort_unstable();
        let comments = lessons.iter().map(|lesson| lesson.origin).collect::<FxHashSet<_>>().len();

        let (mut terms, mut idf) = ("\n".to_owned(), vec![1.0]);
        for ((first, second), count) in counts {
            terms.extend([first, if second.is_empty() { "" } else { " " }, second, "\n"]);
            // Rounded as in the file, so that a tree's thresholds meet the values that it was grown on.
            idf.push(f16::from_f32(((1 + comments) as f32 / (1 + count) as f32).ln() + 1.0).to_f32());
        }
        let tfidf = TfIdf::new(&terms, idf.clone())?;
        let rows = lessons.par_iter().map_init(|| tfidf.tally(), |tally, lesson| row(&tfidf, tally, &lesson.comment));
        Ok(Self { rows: rows.collect(), terms, idf })
    }
}

pub fn row(tfidf: &TfIdf, tally: &mut Tally, comment: &Comment) -> Row {
    let mut terms = Vec::with_capacity(2 * comment.tokens().len());
    tfidf.transform(comment, 0..comment.tokens().len(), tally, &mut terms);
    terms.sort_unstable_by_key(|term| term.feature);
    terms
        .chunk_by(|a, b| a.feature == b.feature)
        .map(|same| (same[0].feature, same.iter().map(|term| term.value).sum()))
        .collect()
}

pub struct Sample<'a> {
    pub row: &'a Row,
    pub is_positive: bool,
    pub weight: f32,
}

impl<'a> Sample<'a> {
    /// These methods take no soft target, so a comment weighs less the more its taggers or teachers are divided.
    pub fn all(rows: &'a [Row], lessons: &[&Lesson], label: usize) -> Vec<Self> {
        let sample = |(row, lesson): (&'a Row, &&Lesson)| {
            let target = lesson.targets[label];
            let weight = (2.0 * target.value - 1.0).abs();
            (target.weight > 0.0 && weight > 0.0).then_some(Self { row, is_positive: target.value > 0.5, weight })
        };
        rows.iter().zip(lessons).filter_map(sample).collect()
    }

    pub fn sign(&self) -> f32 {
        if self.is_positive { 1.0 } else { -1.0 }
    }

    pub fn squared_length(&self) -> f32 {
        self.row.iter().map(|(_, value)| value * value).sum()
    }
}

pub struct Plane {
    pub weights: Vec<f32>,
    pub bias: f32,
}

impl Plane {
    pub fn flat(features: usize) -> Self {
        Self { weights: vec![0.0; features], bias: 0.0 }
    }

    pub fn dot(&self, row: &Row) -> f32 {
        row.iter().map(|&(feature, value)| self.weights[feature as usize] * value).sum()
    }

    pub fn margin(&self, row: &Row) -> f32 {
        self.bias + self.dot(row)
    }

    /// Adds `step` times a row, extended by a feature for the bias whose square is `constant`.
    pub fn add(&mut self, step: f32, row: &Row, constant: f32) {
        row.iter().for_each(|&(feature, value)| self.weights[feature as usize] += step * value);
        self.bias += step * constant;
    }

    /// The weights and the biases, with a column for each plane.
    pub fn matrices(planes: &[Self]) -> (Matrix, Matrix) {
        let weights =
            (0..planes[0].weights.len()).flat_map(|feature| planes.iter().map(move |plane| plane.weights[feature]));
        let columns = planes.len();
        (
            Matrix { values: weights.collect(), columns },
            Matrix { values: planes.iter().map(|plane| plane.bias).collect(), columns },
        )
    }
}
