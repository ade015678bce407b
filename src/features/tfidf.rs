//! TF-IDF over words and pairs of words, as scikit-learn computes it: raw counts times smoothed inverse document
//! frequency, scaled to unit length.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::text::{Comment, Word, WordMap};

/// One occurrence of a feature. A feature's value is the sum over its occurrences.
#[derive(Debug, Clone, Copy)]
pub struct Term {
    pub feature: u32,
    pub value: f32,
    /// Its first and last token: the same for a single word.
    pub tokens: [u32; 2],
}

pub struct TfIdf {
    words: WordMap<u32>,
    /// Keyed by the features of the two words.
    pairs: FxHashMap<(u32, u32), u32>,
    idf: Vec<f32>,
}

impl TfIdf {
    /// `terms` has one feature a line, a word or two with a space between. Both words of a pair are features too.
    pub fn new(terms: &str, idf: Vec<f32>) -> Result<Self> {
        let numbered = || terms.lines().zip(0u32..);
        if numbered().count() != idf.len() {
            return Err(Error::damaged_model("its terms and weights differ in number"));
        }
        let words: WordMap<u32> = numbered().filter(|(term, _)| !term.contains(' ')).collect();
        let pairs = numbered().filter_map(|(term, feature)| {
            let (first, second) = term.split_once(' ')?;
            Some(((words.get(first)?, words.get(second)?), feature))
        });
        Ok(Self { pairs: pairs.collect(), words, idf })
    }

    pub fn knows(&self, word: Word) -> bool {
        self.words.get(word).is_some()
    }

    /// Working space for [`transform`](Self::transform).
    pub fn tally(&self) -> Tally {
        Tally { counts: vec![0; self.idf.len()], words: Vec::new() }
    }

    /// Appends the terms of a range of a comment's tokens, in reading order.
    pub fn transform(&self, comment: &Comment, tokens: Range<usize>, tally: &mut Tally, terms: &mut Vec<Term>) {
        // Most of the time goes on waiting for memory. In separate passes, the reads for many words overlap.
        let numbered = comment.tokens()[tokens.clone()].iter().zip(tokens.start as u32..);
        let words = numbered.filter(|(token, _)| token.is_word());
        tally.words.clear();
        tally.words.extend(words.map(|(token, at)| Some((self.words.get(comment.word(token))?, at))));

        let (start, mut previous) = (terms.len(), None);
        for &word in &tally.words {
            if let Some((feature, at)) = word {
                terms.push(Term { feature, value: 0.0, tokens: [at, at] });
                if let Some((before, first)) = previous
                    && let Some(&feature) = self.pairs.get(&(before, feature))
                {
                    terms.push(Term { feature, value: 0.0, tokens: [first, at] });
                }
            }
            previous = word;
        }

        let mut square = 0.0;
        for term in &mut terms[start..] {
            let count = &mut tally.counts[term.feature as usize];
            term.value = self.idf[term.feature as usize];
            // From the square of `count` values to that of one more.
            square += term.value * term.value * (2.0 * f32::from(*count) + 1.0);
            *count = count.saturating_add(1);
        }
        let scale = 1.0 / square.sqrt().max(1e-20);
        for term in &mut terms[start..] {
            term.value *= scale;
            tally.counts[term.feature as usize] = 0;
        }
    }
}

pub struct Tally {
    /// A count for each feature, which is zero between texts.
    counts: Vec<u16>,
    /// Each word's feature and token, if it is known.
    words: Vec<Option<(u32, u32)>>,
}
