//! Looking words up, which is most of what a linear model does.

use rustc_hash::FxHashMap;

/// A folded word. Nearly all fit in two integers, which hash and compare far more quickly than a string.
#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Its first bytes, padded with zeros.
    key: (u64, u64),
}

/// A word that is shorter than this is told by its key, since folded words hold no zero byte.
const KEY: usize = 16;

impl<'a> Word<'a> {
    /// The first `length` bytes of `rest`. Reading on into the text, and masking, needs no loop over the word.
    #[inline]
    pub(super) fn starting(rest: &'a str, length: usize) -> Self {
        let text = &rest[..length];
        let Some(&bytes) = rest.as_bytes().first_chunk() else { return text.into() };
        Self::new(text, u128::from_le_bytes(bytes) & !(u128::MAX << (8 * length.min(KEY - 1))))
    }

    fn new(text: &'a str, key: u128) -> Self {
        Self { text, key: (key as u64, (key >> 64) as u64) }
    }
}

impl<'a> From<&'a str> for Word<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text, text.bytes().take(KEY - 1).rev().fold(0, |key, byte| key << 8 | u128::from(byte)))
    }
}

pub struct WordMap<T> {
    short: FxHashMap<(u64, u64), T>,
    long: FxHashMap<Box<str>, T>,
}

impl<T: Copy> WordMap<T> {
    #[inline]
    pub fn get<'a>(&self, word: impl Into<Word<'a>>) -> Option<T> {
        let word = word.into();
        if word.text.len() < KEY { self.short.get(&word.key) } else { self.long.get(word.text) }.copied()
    }
}

impl<'a, T> FromIterator<(&'a str, T)> for WordMap<T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(entries: I) -> Self {
        let (short, long): (Vec<_>, Vec<_>) = entries.into_iter().partition(|(text, _)| text.len() < KEY);
        Self {
            short: short.into_iter().map(|(text, value)| (Word::from(text).key, value)).collect(),
            long: long.into_iter().map(|(text, value)| (text.into(), value)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_words_of_every_length_wherever_they_stand() {
        let text = "abcdefghijklmnopqrstuvwxyz";
        let map: WordMap<usize> =
            (1..=20).filter(|length| length % 3 != 0).map(|length| (&text[..length], length)).collect();
        for length in 1..=20 {
            for end in length..=text.len() {
                assert_eq!(
                    map.get(Word::starting(&text[..end], length)),
                    Some(length).filter(|length| length % 3 != 0)
                );
            }
        }
    }
}
