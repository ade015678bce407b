//! The rows of a word-vector table.

use crate::text::{Word, WordMap};

/// Longer words are unknown, which bounds the search for their pieces.
const MAX_WORD_BYTES: usize = 40;

/// Words, and optionally endings written `##ing`, which spell out unknown and misspelt words as in BERT's WordPiece.
pub struct Vocabulary {
    starts: WordMap<u32>,
    endings: WordMap<u32>,
    /// The rows that it names.
    pub size: usize,
}

impl Vocabulary {
    /// The row of whatever cannot be spelt.
    pub const UNKNOWN: u32 = 0;

    /// `entries` names each row in order. The first is the unknown word's.
    pub fn new<'a>(entries: impl IntoIterator<Item = &'a str>) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        let (mut starts, mut endings) =
            (WordMap::with_capacity(entries.len()), WordMap::with_capacity(entries.len() / 8));
        for (entry, row) in entries.iter().zip(0..).skip(1) {
            match entry.strip_prefix("##") {
                Some(ending) => endings.insert(ending, row),
                None => starts.insert(entry, row),
            }
        }
        Self { starts, endings, size: entries.len() }
    }

    pub fn knows<'a>(&self, word: impl Into<Word<'a>>) -> bool {
        self.starts.get(word).is_some()
    }

    /// Appends at least one row for a folded token.
    pub fn split<'a>(&self, word: impl Into<Word<'a>>, rows: &mut Vec<u32>) {
        let word @ Word { text: form, .. } = word.into();
        if let Some(row) = self.starts.get(word) {
            return rows.push(row);
        }
        let start = rows.len();
        if form.len() > MAX_WORD_BYTES || self.spell(form, rows).is_none() {
            rows.truncate(start);
            rows.push(Self::UNKNOWN);
        }
    }

    fn spell(&self, form: &str, rows: &mut Vec<u32>) -> Option<()> {
        // GloVe has "does" and "n't", or "it" and "'s". BERT has "doesn", "'" and "t".
        if let Some(apostrophe) = form.find('\'').filter(|&at| at > 0) {
            let clitic = [apostrophe - 1, apostrophe]
                .into_iter()
                .find(|&at| at > 0 && form.get(at..).is_some_and(|end| self.knows(end)));
            let parts = match clitic {
                Some(at) => [&form[..at], &form[at..], ""],
                None => [&form[..apostrophe], "'", &form[apostrophe + 1..]],
            };
            parts.into_iter().filter(|part| !part.is_empty()).for_each(|part| self.split(part, rows));
            return Some(());
        }
        let (mut rest, mut table) = (form, &self.starts);
        while !rest.is_empty() {
            let (length, row) =
                (1..=rest.len()).rev().find_map(|length| Some((length, table.get(rest.get(..length)?)?)))?;
            rows.push(row);
            (rest, table) = (&rest[length..], &self.endings);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split<'a>(entries: &'a str, word: &str) -> Vec<&'a str> {
        let entries: Vec<_> = entries.split(' ').collect();
        let mut rows = Vec::new();
        Vocabulary::new(entries.iter().copied()).split(word, &mut rows);
        rows.into_iter().map(|row| entries[row as usize]).collect()
    }

    #[test]
    fn spells_words_from_the_longest_pieces() {
        let pieces = "? un clear unc ##clear ##lear ##ly doesn ' t";
        assert_eq!(split(pieces, "clearly"), ["clear", "##ly"]);
        assert_eq!(split(pieces, "unclearly"), ["unc", "##lear", "##ly"]);
        assert_eq!(split(pieces, "doesn't"), ["doesn", "'", "t"]);
        assert_eq!(split(pieces, "clearé"), ["?"]);
    }

    #[test]
    fn splits_contractions_as_glove_does() {
        let words = "? does it n't 's '";
        assert_eq!(split(words, "doesn't"), ["does", "n't"]);
        assert_eq!(split(words, "it's"), ["it", "'s"]);
        assert_eq!(split(words, "shan't"), ["?", "n't"]);
        assert_eq!(split(words, "items"), ["?"]);
    }
}
