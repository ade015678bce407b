use std::collections::BTreeMap;
use std::fmt;

/// Why a row is not data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skip {
    Title,
    Section,
    Empty,
    RepeatedHeader,
    NoComment,
    NotByReviewer,
    Unanswered,
    OtherDeployment,
    RepeatedTag,
    ContradictedTag,
}

impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Title => "above the header",
            Self::Section => "marking a section",
            Self::Empty => "empty",
            Self::RepeatedHeader => "repeating the header",
            Self::NoComment => "with no comment",
            Self::NotByReviewer => "not written by a reviewer",
            Self::Unanswered => "unanswered",
            Self::OtherDeployment => "of other deployments",
            Self::RepeatedTag => "repeating a tagger's own tag",
            Self::ContradictedTag => "where a tagger gave one text both tags",
        })
    }
}

/// Accounts for every row but the header. Displays as `read 8 rows, skipped 3 (1 above the header, 2 empty)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub read: u64,
    pub reasons: BTreeMap<Skip, u64>,
}

impl Counts {
    pub fn skipped(&self) -> u64 {
        self.reasons.values().sum()
    }

    pub(super) fn skip(&mut self, reason: Skip, rows: u64) {
        if rows > 0 {
            *self.reasons.entry(reason).or_default() += rows;
        }
    }

    /// For rows that were read and then turned out to be of no use.
    pub(super) fn set_aside(&mut self, reason: Skip, rows: u64) {
        self.read -= rows;
        self.skip(reason, rows);
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let rows = if self.read == 1 { "row" } else { "rows" };
        write!(formatter, "read {} {rows}, skipped {}", self.read, self.skipped())?;
        let reasons: Vec<_> = self.reasons.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        if reasons.is_empty() { Ok(()) } else { write!(formatter, " ({})", reasons.join(", ")) }
    }
}
