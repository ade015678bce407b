//! The advice on a review as a whole.

use serde::Serialize;

use super::{Move, Norms, Rating, Reading, Step, coach, copies};
use crate::analysis::Content;

/// One comment box of a review.
#[derive(Debug, Clone, Copy)]
pub struct Answer<'a> {
    pub text: &'a str,
    pub reading: Reading,
    pub rating: Rating,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Summary {
    /// Boxes that are not empty.
    pub written: usize,
    pub problems: usize,
    pub suggestions: usize,
    pub revisit: Vec<Revisit>,
    pub copies: Vec<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<ClassShares>,
}

/// A box that is worth another look.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Revisit {
    pub index: usize,
    pub next: Concern,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Concern {
    /// It repeats an earlier box.
    Copied,
    #[serde(untagged)]
    Step(Step),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassShares {
    pub reviews: usize,
    pub problem_share: f64,
    pub suggestion_share: f64,
}

/// A pasted text is credited once, in its first box.
pub fn summarize(answers: &[Answer], norms: Option<&Norms>) -> Summary {
    let class = norms.map(|&Norms { reviews, problem_share, suggestion_share, .. }| ClassShares {
        reviews,
        problem_share,
        suggestion_share,
    });
    let mut summary = Summary { copies: copies(answers.iter().map(|answer| answer.text)), class, ..Summary::default() };
    let mut repeats = vec![false; answers.len()];
    summary.copies.iter().flat_map(|group| &group[1..]).for_each(|&index| repeats[index] = true);

    for (index, (answer, repeats)) in answers.iter().zip(repeats).enumerate() {
        let coaching = coach(&answer.reading, &answer.rating);
        summary.written += usize::from(answer.reading.content != Content::Empty);
        summary.problems += usize::from(!repeats && coaching.does.contains(&Move::Problem));
        summary.suggestions += usize::from(!repeats && coaching.does.contains(&Move::Suggestion));
        let concern = if repeats { Some(Concern::Copied) } else { coaching.next.map(Concern::Step) };
        summary.revisit.extend(concern.map(|next| Revisit { index, next }));
    }
    summary
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Verdict::{No, Yes};

    #[test]
    fn credits_a_pasted_text_once_and_lets_short_answers_repeat() {
        let critical = Reading { problem: Some(Yes), suggestion: Some(No), ..Reading::default() };
        let bare = Reading { content: Content::Bare, ..critical };
        let empty = Reading { content: Content::Empty, ..Reading::default() };
        let answers = [
            ("The chart has no title.", critical),
            ("No", bare),
            ("the chart  has NO title", critical),
            ("No", bare),
            ("", empty),
        ]
        .map(|(text, reading)| Answer { text, reading, rating: Rating::default() });

        let expected = serde_json::json!({
            "written": 4, "problems": 1, "suggestions": 0,
            "revisit": [{ "index": 0, "next": "add-fix" }, { "index": 2, "next": "copied" }],
            "copies": [[0, 2]],
        });
        assert_eq!(serde_json::to_value(summarize(&answers, None)).unwrap(), expected);
    }
}
