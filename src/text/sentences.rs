//! Tokens to sentences. Capitals are no cue, since many students type none.

use std::ops::Range;

use super::tokens::Token;

/// Their full stop never ends a sentence.
const ABBREVIATIONS: &[&str] = &["al", "approx", "cf", "dr", "eg", "esp", "ie", "mr", "mrs", "prof", "viz", "vs"];
/// Their full stop does not end a sentence before a number: "Fig. 2", but "No. It fails."
const NUMBERED: &[&str] = &[
    "ch", "chap", "eq", "eqn", "eqs", "ex", "fig", "figs", "no", "p", "para", "pg", "pp", "q", "ref", "sec", "sect",
    "tab", "ver", "vol",
];

pub(super) fn split(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let run = Run { text, tokens };
    let mut sentences = Vec::new();
    let mut close = |sentence: Range<usize>| {
        if tokens[sentence.clone()].iter().any(Token::is_word) {
            sentences.push(sentence);
        }
    };
    let (mut start, mut stopped) = (0, false);
    for (at, token) in tokens.iter().enumerate() {
        // A stop takes effect at the next space, which keeps "3.5" and `user.rb` whole and closing quotes attached.
        if token.starts_line || (stopped && token.spaced) {
            close(start..at);
            (start, stopped) = (at, false);
        }
        if token.is_word() {
            stopped = false;
            continue;
        }
        match run.form(at) {
            "." => stopped |= !run.is_abbreviation(at) && !run.is_list_number(start, at),
            "!" | "?" => stopped = true,
            "," | ";" | ":" => stopped = false,
            "。" | "।" => {
                close(start..at + 1);
                start = at + 1;
            }
            "-" | "*" if at == start => start += 1,
            "•" | "◦" | "▪" | "●" | "‣" | "⁃" | "\u{f0b7}" => {
                close(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    close(start..tokens.len());
    sentences
}

struct Run<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl Run<'_> {
    /// Empty beyond either end.
    fn form(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &self.text[token.range()])
    }

    fn is_abbreviation(&self, stop: usize) -> bool {
        let before = |steps: usize| self.form(stop.wrapping_sub(steps));
        let is_letter = |form: &str| form.len() == 1 && form.as_bytes()[0].is_ascii_alphabetic();
        let dotted = is_letter(before(1)) && before(2) == "." && is_letter(before(3));
        let before_number = self.form(stop + 1).contains(|c: char| c.is_ascii_digit());
        dotted || ABBREVIATIONS.contains(&before(1)) || (before_number && NUMBERED.contains(&before(1)))
    }

    /// The "2." or "b." that opens an item of a list.
    fn is_list_number(&self, start: usize, stop: usize) -> bool {
        let item = self.form(start);
        stop == start + 1 && (item.len() == 1 || (item.len() == 2 && item.bytes().all(|byte| byte.is_ascii_digit())))
    }
}
