//! TF-IDF over words and pairs of words, as scikit-learn computes it: raw counts times smoothed inverse document
//! frequency, scaled to unit length.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::text::Comment;

/// One occurrence of a feature. A feature's value is the sum over its occurrences.
#[derive(Debug, Clone, Copy)]
pub struct Term {
    pub feature: u32,
    pub value: f32,
    /// Its first and last token: the same for a single word.
    pub tokens: [u32; 2],
}

pub struct TfIdf {
    words: FxHashMap<Box<str>, u32>,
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
        let words: FxHashMap<Box<str>, u32> =
            numbered().filter(|(term, _)| !term.contains(' ')).map(|(word, feature)| (word.into(), feature)).collect();
        let pairs = numbered().filter_map(|(term, feature)| {
            let (first, second) = term.split_once(' ')?;
            Some(((*words.get(first)?, *words.get(second)?), feature))
        });
        Ok(Self { pairs: pairs.collect(), words, idf })
    }

    pub fn knows(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    /// Appends the terms of a range of a comment's tokens.
    pub fn transform(&self, comment: &Comment, tokens: Range<usize>, terms: &mut Vec<Term>) {
        let start = terms.len();
        let mut push = |feature: u32, tokens| terms.push(Term { feature, value: self.idf[feature as usize], tokens });
        let mut previous = None;
        for (token, at) in comment.tokens()[tokens.clone()].iter().zip(tokens.start as u32..) {
            if !token.is_word() {
                continue;
            }
            let word = self.words.get(comment.form(token)).copied();
            if let Some(word) = word {
                push(word, [at, at]);
                if let Some((before, first)) = previous
                    && let Some(&pair) = self.pairs.get(&(before, word))
                {
                    push(pair, [first, at]);
                }
            }
            previous = word.map(|word| (word, at));
        }
        let terms = &mut terms[start..];
        terms.sort_unstable_by_key(|term| term.feature);
        let values = terms.chunk_by(|a, b| a.feature == b.feature).map(|same| same[0].value * same.len() as f32);
        let length = values.map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        terms.iter_mut().for_each(|term| term.value /= length);
    }
}
