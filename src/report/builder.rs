//! From an export and the model's findings to a report.

use serde::Deserialize;

use super::class::{Class, Settings};
use super::finding::Finding;
use super::judge::{self, Comment, Review};
use super::tally::Tally;
use crate::data::{Error, Table};

/// The model that made the findings.
#[derive(Debug, Clone, Deserialize)]
pub struct Model {
    /// `None` for the default model.
    pub name: Option<String>,
    /// At least one.
    pub labels: Vec<String>,
}

impl Model {
    pub(super) fn label(&self, name: &str) -> Option<usize> {
        self.labels.iter().position(|label| label == name)
    }

    /// The label by which reviewers and questions are compared.
    pub(super) fn focus(&self) -> usize {
        self.label("problem").unwrap_or(0)
    }
}

/// An export that has been read, and is waiting for findings.
pub struct Builder {
    class: Class,
    findings: Vec<Finding>,
}

impl Builder {
    /// Reads every row first, so that a bad one is refused before the slow part and progress has a total.
    pub fn read(table: &mut Table, settings: Settings) -> Result<Self, Error> {
        Ok(Self { class: Class::read(table, settings)?, findings: Vec::new() })
    }

    /// How many comments have no finding yet.
    pub fn remaining(&self) -> usize {
        self.class.entries.len() - self.findings.len()
    }

    /// The next comments that need a finding, `most` of them at most.
    pub fn pending(&self, most: usize) -> Vec<&str> {
        self.class.entries[self.findings.len()..].iter().take(most).map(|entry| entry.text.as_str()).collect()
    }

    /// Takes findings for the [`pending`](Self::pending) comments, in their order.
    ///
    /// # Panics
    /// If there are more findings than comments remain.
    pub fn add(&mut self, findings: Vec<Finding>) {
        assert!(findings.len() <= self.remaining(), "there are more findings than comments");
        self.findings.extend(findings);
    }

    /// # Panics
    /// If a comment has no finding.
    pub fn finish(self, model: Model) -> Report {
        assert_eq!(self.remaining(), 0, "every comment needs a finding");
        let Self { mut class, findings } = self;
        let entries = std::mem::take(&mut class.entries);
        let mut comments: Vec<_> =
            entries.into_iter().zip(findings).map(|(entry, finding)| Comment::new(entry, finding, &model)).collect();
        let reviews = judge::reviews(&mut comments, &model);
        let copies = judge::copied(&mut comments);
        let total = Tally::of(&comments, &model);
        Report { class, model, comments, reviews, copies, total }
    }
}

/// A class's comments, judged and counted.
pub struct Report {
    pub(super) class: Class,
    pub(super) model: Model,
    pub(super) comments: Vec<Comment>,
    pub(super) reviews: Vec<Review>,
    /// Groups of comments with the same words, the largest first.
    pub(super) copies: Vec<Vec<usize>>,
    pub(super) total: Tally,
}
