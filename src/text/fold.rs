//! Folding: lower case, no accents, compatibility forms and typographic quotes made plain.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

#[derive(Debug)]
pub struct Folded {
    pub text: String,
    /// For each folded byte, the source bytes that it came from. Empty for ASCII, where the two coincide.
    origins: Vec<Range<u32>>,
}

impl Folded {
    pub fn new(source: &str) -> Self {
        if source.is_ascii() && !source.contains('`') {
            return Self { text: source.to_ascii_lowercase(), origins: Vec::new() };
        }
        let mut text = String::with_capacity(source.len());
        let mut origins: Vec<Range<u32>> = Vec::with_capacity(source.len());
        for (start, c) in source.char_indices() {
            let origin = start as u32..(start + c.len_utf8()) as u32;
            let before = text.len();
            fold(c, &mut text);
            // A dropped accent stays with its letter, so that no span ends between the two.
            if let Some(last) = origins.last_mut().filter(|_| text.len() == before) {
                last.end = origin.end;
            }
            origins.resize(text.len(), origin);
        }
        Self { text, origins }
    }

    pub fn source(&self, folded: Range<usize>) -> Range<usize> {
        if self.origins.is_empty() {
            return folded;
        }
        self.origins[folded.start].start as usize..self.origins[folded.end - 1].end as usize
    }
}

fn fold(c: char, out: &mut String) {
    match c {
        // Keyboards without a handy apostrophe give a grave or an acute accent.
        '`' | '´' => out.push('\''),
        _ if c.is_ascii() => out.push(c.to_ascii_lowercase()),
        _ => decompose_compatible(c, |part| match part {
            '‘' | '’' | '‛' | 'ʼ' | '′' | '`' => out.push('\''),
            '“' | '”' | '„' => out.push('"'),
            '‐' | '–' | '—' | '−' => out.push('-'),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            _ if is_combining_mark(part) => {}
            // By way of upper case, so that "ß" meets "SS" and both sigmas meet.
            _ => out.extend(part.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)),
        }),
    }
}
