//! Calibrated verdicts, and the sentences and words that earned them.

use std::ops::Range;

use super::{Analysis, LabelResult, Reason, Score, Sentence, Verdict, content};
use crate::file::Label;
use crate::models::Prediction;
use crate::numbers::logistic;
use crate::text::Comment;

/// The most words that are named as evidence, and the least that one must add, relative to the strongest.
const EVIDENCE_WORDS: usize = 4;
const EVIDENCE_SHARE: f32 = 0.3;

impl Label {
    pub fn probability(&self, logit: f32) -> f32 {
        logistic(self.scale * logit + self.offset)
    }

    pub fn judge(&self, logit: f32, reason: Option<Reason>) -> LabelResult {
        let probability = self.probability(logit);
        let verdict = match reason {
            None if probability > self.yes_above => Verdict::Yes,
            None if probability < self.no_below => Verdict::No,
            _ => Verdict::Unsure,
        };
        LabelResult { probability, verdict }
    }
}

pub fn score(labels: &[Label], prediction: Option<&Prediction>, reason: Option<Reason>) -> Score {
    let labels = match prediction {
        Some(prediction) => {
            labels.iter().zip(&prediction.comment).map(|(label, &logit)| label.judge(logit, reason)).collect()
        }
        None => vec![LabelResult { probability: 0.0, verdict: Verdict::No }; labels.len()],
    };
    Score { labels, reason }
}

/// The comment and its sentences never contradict each other: no sentence is likelier than the comment, and the
/// strongest one shares the comment's result.
pub fn analysis(
    labels: &[Label],
    text: &str,
    comment: &Comment,
    prediction: Option<&Prediction>,
    reason: Option<Reason>,
) -> Analysis {
    let (words, content) = (comment.word_count(), content::of(text, comment));
    let (marked, whole) = (vec![None; labels.len()], score(labels, prediction, reason).labels);
    let mut analysis = Analysis { labels: whole, sentences: Vec::new(), marked, content, words, reason };
    let Some(prediction) = prediction else { return analysis };

    let logit = |sentence: usize, label: usize| prediction.sentences[sentence * labels.len() + label];
    let strongest: Vec<_> = (0..labels.len())
        .map(|label| (0..comment.sentences().len()).rev().max_by(|&a, &b| logit(a, label).total_cmp(&logit(b, label))))
        .collect();
    analysis.sentences.reserve(comment.sentences().len());
    for (index, tokens) in comment.sentences().iter().enumerate() {
        let span = comment.source(tokens.clone());
        let mut sentence =
            Sentence { span, labels: Vec::with_capacity(labels.len()), evidence: Vec::with_capacity(labels.len()) };
        for (at, label) in labels.iter().enumerate() {
            let (is_strongest, ceiling) = (strongest[at] == Some(index), prediction.comment[at]);
            let result = label.judge(if is_strongest { ceiling } else { logit(index, at).min(ceiling) }, reason);
            let share = |token: usize| prediction.tokens[token * labels.len() + at];
            let is_yes = result.verdict == Verdict::Yes;
            sentence.labels.push(result);
            sentence.evidence.push(if is_yes { evidence(comment, tokens.clone(), share) } else { Vec::new() });
            if is_yes && is_strongest {
                analysis.marked[at] = Some(index);
            }
        }
        analysis.sentences.push(sentence);
    }
    analysis
}

fn evidence(comment: &Comment, tokens: Range<usize>, share: impl Fn(usize) -> f32) -> Vec<Range<usize>> {
    // The strongest words so far, in order. Most words are turned away by one comparison.
    let (mut strongest, mut has_shares) = ([(f32::NEG_INFINITY, 0); EVIDENCE_WORDS], false);
    for word in tokens.filter(|&token| comment.tokens()[token].is_word()) {
        let (share, mut place) = (share(word), EVIDENCE_WORDS);
        has_shares |= share != 0.0;
        while place > 0 && share > strongest[place - 1].0 {
            place -= 1;
            if place + 1 < EVIDENCE_WORDS {
                strongest[place + 1] = strongest[place];
            }
            strongest[place] = (share, word);
        }
    }
    let floor = strongest[0].0.max(0.0) * EVIDENCE_SHARE;
    let count = if has_shares { strongest.iter().filter(|(share, _)| *share >= floor).count().max(1) } else { 0 };
    strongest[..count].sort_unstable_by_key(|&(_, word)| word);
    strongest[..count].iter().map(|&(_, word)| comment.source(word..word + 1)).collect()
}
