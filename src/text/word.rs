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

/// By length, the bits of a key that are the word's own.
static MASKS: [(u64, u64); KEY] = {
    let (mut masks, mut length) = ([(0, 0); KEY], 0);
    while length < KEY {
        let bits = (1u128 << (8 * length)) - 1;
        masks[length] = (bits as u64, (bits >> 64) as u64);
        length += 1;
    }
    masks
};

impl<'a> Word<'a> {
    /// The first `length` bytes of `rest`. Reading on into the text, and masking, needs no loop over the word.
    #[inline]
    pub(super) fn starting(rest: &'a str, length: usize) -> Self {
        let text = &rest[..length];
        let ([low, high, ..], _) = rest.as_bytes().as_chunks() else { return text.into() };
        let mask = MASKS[length.min(KEY - 1)];
        Self { text, key: (u64::from_le_bytes(*low) & mask.0, u64::from_le_bytes(*high) & mask.1) }
    }
}

impl<'a> From<&'a str> for Word<'a> {
    fn from(text: &'a str) -> Self {
        let (mut bytes, length) = ([0; KEY], text.len().min(KEY));
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        let key = u128::from_le_bytes(bytes);
        Self { text, key: (key as u64, (key >> 64) as u64) }
    }
}

pub struct WordMap<T> {
    short: FxHashMap<(u64, u64), T>,
    long: FxHashMap<Box<str>, T>,
}

impl<T: Copy> WordMap<T> {
    pub fn with_capacity(words: usize) -> Self {
        Self { short: FxHashMap::with_capacity_and_hasher(words, Default::default()), long: FxHashMap::default() }
    }

    pub fn insert(&mut self, word: &str, value: T) {
        if word.len() < KEY {
            self.short.insert(Word::from(word).key, value);
        } else {
            self.long.insert(word.into(), value);
        }
    }

    #[inline(always)]
    pub fn get<'a>(&self, word: impl Into<Word<'a>>) -> Option<T> {
        let word = word.into();
        if word.text.len() < KEY { self.short.get(&word.key) } else { self.long.get(word.text) }.copied()
    }
}

impl<'a, T: Copy> FromIterator<(&'a str, T)> for WordMap<T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(entries: I) -> Self {
        let mut map = Self::with_capacity(0);
        entries.into_iter().for_each(|(word, value)| map.insert(word, value));
        map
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
