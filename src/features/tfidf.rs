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
    pairs: FxHashMap<u64, u32>,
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
            Some((pair(words.get(first)?, words.get(second)?), feature))
        });
        Ok(Self { pairs: pairs.collect(), words, idf })
    }

    pub fn knows(&self, word: Word) -> bool {
        self.words.get(word).is_some()
    }

    /// Working space for [`transform`](Self::transform).
    pub fn tally(&self) -> Tally {
        Tally(vec![0; self.idf.len()])
    }

    /// Appends the terms of a range of a comment's tokens, in reading order.
    pub fn transform(&self, comment: &Comment, tokens: Range<usize>, tally: &mut Tally, terms: &mut Vec<Term>) {
        let (start, mut square) = (terms.len(), 0.0);
        let mut push = |feature: u32, tokens| {
            let (value, count) = (self.idf[feature as usize], &mut tally.0[feature as usize]);
            // From the square of `count` values to that of one more.
            square += value * value * (2.0 * f32::from(*count) + 1.0);
            *count = count.saturating_add(1);
            terms.push(Term { feature, value, tokens });
        };
        let mut previous = None;
        for (token, at) in comment.tokens()[tokens.clone()].iter().zip(tokens.start as u32..) {
            if !token.is_word() {
                continue;
            }
            let word = self.words.get(comment.word(token));
            if let Some(word) = word {
                push(word, [at, at]);
                if let Some((before, first)) = previous
                    && let Some(&pair) = self.pairs.get(&pair(before, word))
                {
                    push(pair, [first, at]);
                }
            }
            previous = word.map(|word| (word, at));
        }
        let scale = 1.0 / square.sqrt().max(1e-20);
        for term in &mut terms[start..] {
            term.value *= scale;
            tally.0[term.feature as usize] = 0;
        }
    }
}

/// A count for each feature, which is zero between texts.
pub struct Tally(Vec<u16>);

fn pair(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}
