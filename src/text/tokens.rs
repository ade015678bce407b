//! Folded text to words, links and punctuation marks.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// Letters, digits and underscores, with any apostrophes inside: "doesn't".
    Word,
    Link,
    /// One character of punctuation, or a symbol.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub struct Token {
    start: u32,
    end: u32,
    pub kind: TokenKind,
    /// White space stands before it.
    pub spaced: bool,
    pub starts_line: bool,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.kind != TokenKind::Mark
    }

    /// Bytes of the folded text.
    pub(super) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(super) fn split(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 4 + 1);
    let (mut start, mut spaced, mut starts_line) = (0, true, true);
    while let Some(c) = text[start..].chars().next() {
        if c.is_whitespace() || c.is_control() {
            spaced = true;
            starts_line |= matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
            start += c.len_utf8();
            continue;
        }
        let rest = &text[start..];
        let (kind, length) = match word_length(rest) {
            0 => (if stands_alone(c) { TokenKind::Word } else { TokenKind::Mark }, c.len_utf8()),
            word if starts_link(&rest[..word], &rest[word..]) => (TokenKind::Link, link_length(rest)),
            word => (TokenKind::Word, word),
        };
        tokens.push(Token { start: start as u32, end: (start + length) as u32, kind, spaced, starts_line });
        (start, spaced, starts_line) = (start + length, false, false);
    }
    tokens
}

fn is_word_char(c: char) -> bool {
    (c.is_alphanumeric() && !stands_alone(c)) || c == '_'
}

/// Chinese, Japanese, Thai and Lao put no space between words, so each of their characters counts as one.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}') && c.is_alphanumeric()
}

fn word_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += text.as_bytes()[end..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let mut rest = text[end..].chars();
        match rest.next() {
            Some(c) if is_word_char(c) => end += c.len_utf8(),
            Some('\'') if end > 0 && rest.next().is_some_and(is_word_char) => end += 1,
            _ => return end,
        }
    }
}

fn starts_link(word: &str, after: &str) -> bool {
    after.starts_with("://") || (word == "www" && after.starts_with('.'))
}

/// Closing punctuation after a URL belongs to the sentence.
fn link_length(text: &str) -> usize {
    let run = text.split(|c: char| c.is_whitespace() || c.is_control()).next().unwrap_or(text);
    run.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '"', '\'']).len()
}
