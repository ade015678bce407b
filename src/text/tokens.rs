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
    while start < text.len() {
        // Most of any text is plain words with one space after each.
        let end = start + letters(&text.as_bytes()[start..]);
        if end > start && text.as_bytes().get(end) == Some(&b' ') {
            tokens.push(Token { start: start as u32, end: end as u32, kind: TokenKind::Word, spaced, starts_line });
            (start, spaced, starts_line) = (end + 1, true, false);
            continue;
        }
        let Some(c) = text[start..].chars().next() else { break };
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

/// How many of `a` to `z` it starts with. Eight are tested at once, which spares a mispredicted branch for each word.
#[inline]
fn letters(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let mut count = 0;
    while let Some(&chunk) = bytes[count..].first_chunk() {
        // Each sum sets a byte's top bit if the byte is at least that letter.
        let chunk = u64::from_le_bytes(chunk);
        let at_least = |letter: u8| (chunk & (0x7f * ONES)) + u64::from(0x80 - letter) * ONES;
        let others = (!at_least(b'a') | at_least(b'z' + 1) | chunk) & (0x80 * ONES);
        if others != 0 {
            return count + others.trailing_zeros() as usize / 8;
        }
        count += 8;
    }
    count + bytes[count..].iter().take_while(|byte| byte.is_ascii_lowercase()).count()
}

fn word_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += letters(&text.as_bytes()[end..]);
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
