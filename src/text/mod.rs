//! Plain text to sentences and words, with offsets.
//!
//! Everything is decided on the *folded* text, so letter case, apostrophe style and Unicode normal form cannot change
//! a result.

mod fold;
mod sentences;
mod tokens;
mod utf16;
mod word;

use std::ops::Range;

use crate::error::{Error, ErrorKind, Result};
use fold::Folded;
pub use tokens::{Token, TokenKind};
pub use utf16::Utf16;
pub(crate) use word::{Word, WordMap};

/// The longest comment that is analysed, in Unicode scalar values. A longer one is refused, never cut.
pub const MAX_CHARS: usize = 100_000;

/// One comment, split into tokens and sentences.
#[derive(Debug)]
pub struct Comment {
    folded: Folded,
    tokens: Vec<Token>,
    sentences: Vec<Range<usize>>,
    word_count: usize,
}

impl Comment {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_CHARS && text.chars().nth(MAX_CHARS).is_some() {
            let message = format!("the comment is too long: the limit is {MAX_CHARS} characters");
            return Err(Error::new(ErrorKind::TooLong, message));
        }
        let folded = Folded::new(text);
        let tokens = tokens::split(&folded.text);
        let sentences = sentences::split(&folded.text, &tokens);
        Ok(Self { word_count: tokens.iter().filter(|token| token.is_word()).count(), folded, tokens, sentences })
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// Each sentence as a range of [`tokens`](Self::tokens). Every sentence holds a word.
    pub fn sentences(&self) -> &[Range<usize>] {
        &self.sentences
    }

    /// A token as models see it: folded, and "link" for any URL.
    pub fn form(&self, token: &Token) -> &str {
        match token.kind {
            TokenKind::Link => "link",
            _ => &self.folded.text[token.range()],
        }
    }

    /// Its [form](Self::form), ready to be looked up.
    #[inline]
    pub(crate) fn word(&self, token: &Token) -> Word<'_> {
        match token.kind {
            TokenKind::Link => self.form(token).into(),
            _ => Word::starting(&self.folded.text[token.range().start..], token.range().len()),
        }
    }

    /// The folded words, without punctuation.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|token| token.is_word()).map(|token| self.form(token))
    }

    pub fn word_count(&self) -> usize {
        self.word_count
    }

    /// Whether the folded text is.
    pub fn is_ascii(&self) -> bool {
        self.folded.text.is_ascii()
    }

    /// The words joined by spaces: equal for comments that differ only in case, spacing and punctuation.
    pub fn wording(&self) -> String {
        self.words().collect::<Vec<_>>().join(" ")
    }

    /// The bytes of the original text that a non-empty range of tokens covers.
    pub fn source(&self, tokens: Range<usize>) -> Range<usize> {
        self.folded.source(self.tokens[tokens.start].range().start..self.tokens[tokens.end - 1].range().end)
    }
}

#[cfg(test)]
mod tests;
