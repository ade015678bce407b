//! What a report keeps of an analysis.

use std::ops::Range;

use crate::analysis::{Analysis, Content, Reason, Verdict};
use crate::text::Utf16;

/// A model's verdicts on one comment. Labels are in the model's order.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub verdicts: Vec<Verdict>,
    /// The sentences, in order, each with the labels that are "yes" in it. Offsets are UTF-16 units, because the
    /// page's script draws the marks.
    pub sentences: Vec<(Range<usize>, Vec<usize>)>,
    pub content: Content,
    pub words: usize,
    pub reason: Option<Reason>,
}

impl Finding {
    pub fn of(analysis: &Analysis, text: &str) -> Self {
        let mut offsets = Utf16::new(text);
        let sentences = analysis.sentences.iter().map(|sentence| {
            (offsets.span(&sentence.span), Self::yeses(sentence.labels.iter().map(|result| result.verdict)))
        });
        let verdicts = analysis.labels.iter().map(|result| result.verdict).collect();
        let &Analysis { content, words, reason, .. } = analysis;
        Self { verdicts, sentences: sentences.collect(), content, words, reason }
    }

    /// The positions of the verdicts that are "yes".
    pub fn yeses(verdicts: impl IntoIterator<Item = Verdict>) -> Vec<usize> {
        verdicts.into_iter().enumerate().filter(|(_, verdict)| *verdict == Verdict::Yes).map(|(at, _)| at).collect()
    }
}
