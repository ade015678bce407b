//! What an analysis holds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Yes,
    No,
    Unsure,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unsure => "unsure",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LabelResult {
    pub probability: f32,
    pub verdict: Verdict,
}

/// Why the model cannot judge a comment. With a reason, every verdict is [`Verdict::Unsure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    NotEnglish,
    Gibberish,
}

impl Reason {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NotEnglish => "not-english",
            Self::Gibberish => "gibberish",
        }
    }
}

/// How much a comment says.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// Nothing but white space.
    Empty,
    /// Just an answer such as yes, no or N/A.
    Bare,
    /// Only stock words, which would fit any work: "Great job, well done".
    Generic,
    #[default]
    Specific,
}

/// The verdicts on a comment as a whole.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    /// In the order of the detector's labels.
    pub labels: Vec<LabelResult>,
    pub reason: Option<Reason>,
}

/// The verdicts on a comment and on each of its sentences. Lists by label are in the order of the detector's labels,
/// and offsets are UTF-8 bytes.
#[derive(Debug, Clone, PartialEq)]
pub struct Analysis {
    pub labels: Vec<LabelResult>,
    pub sentences: Vec<Sentence>,
    /// For each label that is "yes", the index of the sentence that earned it.
    pub marked: Vec<Option<usize>>,
    pub content: Content,
    pub words: usize,
    pub reason: Option<Reason>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sentence {
    pub span: Range<usize>,
    pub labels: Vec<LabelResult>,
    /// For each label, the words that drove a "yes", in reading order.
    pub evidence: Vec<Vec<Range<usize>>>,
}
