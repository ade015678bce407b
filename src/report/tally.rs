//! Counts of comments.

use super::builder::{Model, Report};
use super::judge::Comment;
use super::names::Facet;
use super::stats::{Interval, Share};
use crate::analysis::Content;

#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// Comment boxes, empty ones included.
    pub boxes: usize,
    pub written: usize,
    /// Written comments that the model could read: the base of every share.
    pub judged: usize,
    /// By label.
    pub labels: Vec<usize>,
    pub words: usize,
    pub bare: usize,
    pub generic: usize,
    pub unexplained: usize,
    pub copied: usize,
    pub low: usize,
    pub scored: usize,
    score_sum: f64,
}

impl Tally {
    pub fn of<'a>(comments: impl IntoIterator<Item = &'a Comment>, model: &Model) -> Self {
        let mut tally = Self { labels: vec![0; model.labels.len()], ..Self::default() };
        comments.into_iter().for_each(|comment| tally.add(comment));
        tally
    }

    fn add(&mut self, comment: &Comment) {
        let has = |content| usize::from(comment.is_judged() && comment.finding.content == content);
        let rating = comment.entry.rating;
        self.boxes += 1;
        self.written += usize::from(comment.is_written());
        self.judged += usize::from(comment.is_judged());
        comment.labels.iter().for_each(|&label| self.labels[label] += 1);
        self.words += comment.finding.words;
        self.bare += has(Content::Bare);
        self.generic += has(Content::Generic);
        self.unexplained += usize::from(comment.unexplained);
        self.copied += usize::from(comment.copied);
        self.low += usize::from(rating.is_low());
        self.scored += usize::from(rating.score.is_some());
        self.score_sum += rating.score.unwrap_or(0.0);
    }

    pub fn share(&self, label: usize) -> Option<Interval> {
        Share::new(self.labels[label], self.judged).wilson()
    }

    pub fn unread(&self) -> usize {
        self.written - self.judged
    }

    pub fn mean_words(&self) -> Option<f64> {
        (self.written > 0).then(|| self.words as f64 / self.written as f64)
    }

    pub fn mean_score(&self) -> Option<f64> {
        (self.scored > 0).then(|| self.score_sum / self.scored as f64)
    }
}

impl Report {
    /// A tally for each of `count` bins. `bin` places a comment, or leaves it out.
    pub(super) fn binned(&self, count: usize, bin: impl Fn(&Comment) -> Option<usize>) -> Vec<Tally> {
        let mut tallies = vec![Tally::of([], &self.model); count];
        for comment in &self.comments {
            if let Some(at) = bin(comment) {
                tallies[at].add(comment);
            }
        }
        tallies
    }

    /// A tally for each name, by id.
    pub(super) fn tallies(&self, facet: Facet) -> Vec<Tally> {
        self.binned(self.class.names(facet).list.len(), |comment| comment.id(facet))
    }

    /// The reviews that each reviewer gave or each reviewee got, by id. `None` where the export does not say.
    pub(super) fn review_counts(&self, facet: Facet) -> Option<Vec<usize>> {
        if !self.class.has(Facet::Reviewer) || !self.class.has(Facet::Reviewee) {
            return None;
        }
        let mut counts = vec![0; self.class.names(facet).list.len()];
        for review in &self.reviews {
            let id = match facet {
                Facet::Reviewer => Some(review.reviewer),
                Facet::Reviewee => review.reviewee,
                _ => return None,
            };
            id.into_iter().for_each(|id| counts[id] += 1);
        }
        Some(counts)
    }
}
