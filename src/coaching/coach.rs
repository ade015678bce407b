//! The advice on one comment.

use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Content, Reason, Verdict};

/// The part of an analysis that coaching needs. A label that the model lacks is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Reading {
    pub problem: Option<Verdict>,
    pub suggestion: Option<Verdict>,
    pub praise: Option<Verdict>,
    pub harsh: Option<Verdict>,
    pub content: Content,
    pub reason: Option<Reason>,
}

impl Reading {
    /// `labels` are those of the detector that made the analysis.
    pub fn of(analysis: &Analysis, labels: &[String]) -> Self {
        let verdict = |name: &str| labels.iter().position(|label| label == name).map(|at| analysis.labels[at].verdict);
        Self::new(verdict, analysis.content, analysis.reason)
    }

    pub fn new(verdict: impl Fn(&str) -> Option<Verdict>, content: Content, reason: Option<Reason>) -> Self {
        let [problem, suggestion, praise, harsh] = ["problem", "suggestion", "praise", "harsh"].map(verdict);
        Self { problem, suggestion, praise, harsh, content, reason }
    }
}

/// The score given beside a comment, on that question's own scale.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Rating {
    pub score: Option<f64>,
    pub max: Option<f64>,
    /// Zero unless given.
    pub min: Option<f64>,
}

impl Rating {
    /// From 0 at the bottom of the scale to 1 at its top. `None` with no known scale, or a score off it.
    pub fn position(&self) -> Option<f64> {
        let (score, min, max) = (self.score?, self.min.unwrap_or(0.0), self.max?);
        (min < max && (min..=max).contains(&score)).then(|| (score - min) / (max - min))
    }

    pub fn is_low(&self) -> bool {
        self.position().is_some_and(|position| position < 0.5)
    }

    fn is_top(&self) -> bool {
        self.position() == Some(1.0)
    }
}

/// Something that a comment does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    Problem,
    Suggestion,
    Praise,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// A problem with no fix.
    AddFix,
    /// A low score with no problem named.
    NameProblem,
    /// Praise that says nothing.
    BeSpecific,
    /// A harsh remark.
    Rephrase,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Coaching {
    pub does: Vec<Move>,
    pub next: Option<Step>,
    pub note: Option<Reason>,
}

/// Says what a comment does and offers at most one next step. An `unsure` verdict never prompts advice.
pub fn coach(reading: &Reading, rating: &Rating) -> Coaching {
    use Verdict::{No, Yes};

    if reading.reason.is_some() {
        return Coaching { note: reading.reason, ..Coaching::default() };
    }
    // "No" may be a fair answer to the question, but it names nothing.
    if matches!(reading.content, Content::Empty | Content::Bare) {
        return Coaching { next: rating.is_low().then_some(Step::NameProblem), ..Coaching::default() };
    }
    if reading.harsh == Some(Yes) {
        return Coaching { next: Some(Step::Rephrase), ..Coaching::default() };
    }
    let moves =
        [(reading.problem, Move::Problem), (reading.suggestion, Move::Suggestion), (reading.praise, Move::Praise)];
    let does: Vec<_> = moves.into_iter().filter(|(verdict, _)| *verdict == Some(Yes)).map(|(_, does)| does).collect();
    let next = if reading.problem == Some(Yes) {
        (reading.suggestion == Some(No)).then_some(Step::AddFix)
    } else if reading.problem == Some(No) && rating.is_low() {
        Some(Step::NameProblem)
    } else {
        (does == [Move::Praise] && reading.content == Content::Generic && !rating.is_top()).then_some(Step::BeSpecific)
    };
    Coaching { does, next, note: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Verdicts for problem, suggestion, praise and harsh: y, n, ? or - for a label that the model lacks.
    fn reading(verdicts: &str, content: Content) -> Reading {
        let verdict = |at: usize| match verdicts.as_bytes()[at] {
            b'y' => Some(Verdict::Yes),
            b'n' => Some(Verdict::No),
            b'?' => Some(Verdict::Unsure),
            _ => None,
        };
        let [problem, suggestion, praise, harsh] = [0, 1, 2, 3].map(verdict);
        Reading { problem, suggestion, praise, harsh, content, reason: None }
    }

    fn out_of(score: f64, max: f64) -> Rating {
        Rating { score: Some(score), max: Some(max), min: None }
    }

    #[test]
    fn offers_one_next_step() {
        use Content::*;
        let unscored = Rating::default();
        let cases = [
            ("ynnn", Specific, unscored, Some(Step::AddFix)),
            ("yynn", Specific, out_of(1.0, 5.0), None),
            ("y?nn", Specific, unscored, None),
            ("y---", Specific, unscored, None),
            ("nnyn", Specific, out_of(2.0, 5.0), Some(Step::NameProblem)),
            ("?nnn", Specific, out_of(2.0, 5.0), None),
            ("nnyn", Specific, out_of(2.0, 2.0), None),
            ("nnyn", Specific, out_of(40.0, 100.0), Some(Step::NameProblem)),
            ("nnyn", Specific, Rating { score: Some(1.0), ..unscored }, None),
            ("nnyn", Specific, out_of(-1.0, 5.0), None),
            ("nnyn", Specific, Rating { min: Some(1.0), ..out_of(1.0, 2.0) }, Some(Step::NameProblem)),
            ("nnyn", Generic, out_of(4.0, 5.0), Some(Step::BeSpecific)),
            ("nnyn", Generic, out_of(5.0, 5.0), None),
            ("ynnn", Bare, unscored, None),
            ("ynnn", Bare, out_of(1.0, 5.0), Some(Step::NameProblem)),
            ("nnnn", Empty, out_of(1.0, 5.0), Some(Step::NameProblem)),
            ("yyny", Specific, out_of(1.0, 5.0), Some(Step::Rephrase)),
        ];
        for (verdicts, content, rating, next) in cases {
            assert_eq!(coach(&reading(verdicts, content), &rating).next, next, "{verdicts} {content:?} {rating:?}");
        }
    }

    #[test]
    fn gives_an_insult_no_credit() {
        assert_eq!(
            coach(&reading("yynn", Content::Specific), &Rating::default()).does,
            [Move::Problem, Move::Suggestion]
        );
        assert_eq!(coach(&reading("yyny", Content::Specific), &Rating::default()).does, []);
    }

    #[test]
    fn only_notes_text_that_it_cannot_read() {
        let foreign = Reading { reason: Some(Reason::NotEnglish), ..reading("????", Content::Specific) };
        assert_eq!(coach(&foreign, &out_of(0.0, 5.0)), Coaching { note: foreign.reason, ..Coaching::default() });
    }
}
