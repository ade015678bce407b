//! What each comment counts as. The rules are the widget's, so a student and their instructor see the same counts.

use std::collections::BTreeMap;

use super::builder::Model;
use super::class::Entry;
use super::finding::Finding;
use super::names::Facet;
use crate::analysis::{Content, Verdict};
use crate::coaching::{Answer, Move, Reading, Step, coach, copies, summarize};

/// Two students can hit on the same short sentence by chance, but not on this many words.
pub const SHARED_WORDS: usize = 12;

pub struct Comment {
    pub entry: Entry,
    pub finding: Finding,
    /// The labels that it counts toward.
    pub labels: Vec<usize>,
    /// A low score with no problem named.
    pub unexplained: bool,
    pub copied: bool,
}

fn reading(finding: &Finding, model: &Model) -> Reading {
    Reading::new(|name| model.label(name).map(|at| finding.verdicts[at]), finding.content, finding.reason)
}

impl Comment {
    pub fn new(entry: Entry, finding: Finding, model: &Model) -> Self {
        let coaching = coach(&reading(&finding, model), &entry.rating);
        let unexplained = coaching.next == Some(Step::NameProblem);
        let mut comment = Self { entry, finding, labels: Vec::new(), unexplained, copied: false };
        let counts = |&at: &usize| match model.labels[at].as_str() {
            "problem" => coaching.does.contains(&Move::Problem),
            "suggestion" => coaching.does.contains(&Move::Suggestion),
            "praise" => coaching.does.contains(&Move::Praise),
            "harsh" => coaching.next == Some(Step::Rephrase),
            _ => comment.is_prose() && comment.finding.verdicts[at] == Verdict::Yes,
        };
        comment.labels = (0..model.labels.len()).filter(counts).collect();
        comment
    }

    pub fn id(&self, facet: Facet) -> Option<usize> {
        self.entry.ids[facet as usize]
    }

    pub fn is_written(&self) -> bool {
        self.finding.content != Content::Empty
    }

    /// Whether it is in the base of a share. Text that the model cannot read is not held against its writer.
    pub fn is_judged(&self) -> bool {
        self.is_written() && self.finding.reason.is_none()
    }

    /// Judged, and more than a bare answer.
    pub fn is_prose(&self) -> bool {
        self.is_judged() && self.finding.content != Content::Bare
    }
}

/// One reviewer's boxes on one piece of work in one round, counted as the widget counts them.
pub struct Review {
    pub reviewer: usize,
    pub reviewee: Option<usize>,
    pub written: usize,
    pub problems: usize,
    pub suggestions: usize,
}

/// Gathers the reviews, and takes the credit from each repeat of a text within one.
pub fn reviews(comments: &mut [Comment], model: &Model) -> Vec<Review> {
    let mut boxes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, comment) in comments.iter().enumerate() {
        if let Some(reviewer) = comment.id(Facet::Reviewer) {
            boxes.entry((reviewer, comment.id(Facet::Reviewee), comment.id(Facet::Round))).or_default().push(at);
        }
    }
    let harsh = model.label("harsh");
    let mut reviews = Vec::with_capacity(boxes.len());
    for ((reviewer, reviewee, _), boxes) in boxes {
        let answer = |&at: &usize| {
            let Comment { entry, finding, .. } = &comments[at];
            Answer { text: &entry.text, reading: reading(finding, model), rating: entry.rating }
        };
        let summary = summarize(&boxes.iter().map(answer).collect::<Vec<_>>(), None);
        for &repeat in summary.copies.iter().flat_map(|group| &group[1..]) {
            comments[boxes[repeat]].labels.retain(|&label| Some(label) == harsh);
        }
        let (written, problems, suggestions) = (summary.written, summary.problems, summary.suggestions);
        reviews.push(Review { reviewer, reviewee, written, problems, suggestions });
    }
    reviews
}

/// Flags and groups the texts that one reviewer used again, and the long ones that several did.
pub fn copied(comments: &mut [Comment]) -> Vec<Vec<usize>> {
    let reviewer = |at: &usize| comments[*at].id(Facet::Reviewer);
    let mut groups = Vec::new();
    for mut group in copies(comments.iter().map(|comment| comment.entry.text.as_str())) {
        if comments[group[0]].finding.words >= SHARED_WORDS {
            groups.push(group);
        } else {
            group.sort_by_key(reviewer);
            let own = group.chunk_by(|a, b| reviewer(a).is_some() && reviewer(a) == reviewer(b));
            groups.extend(own.filter(|own| own.len() > 1).map(<[_]>::to_vec));
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.iter().flatten().for_each(|&at| comments[at].copied = true);
    groups
}
