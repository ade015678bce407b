//! Byte offsets as JavaScript counts them.

use std::ops::Range;

/// Converts each offset by counting from the last one, so nearby ones are cheap. A lone surrogate reaches Rust as
/// U+FFFD, which is also one unit long.
pub struct Utf16<'a> {
    text: &'a str,
    byte: usize,
    unit: usize,
}

impl<'a> Utf16<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, byte: 0, unit: 0 }
    }

    pub fn span(&mut self, bytes: &Range<usize>) -> Range<usize> {
        self.seek(bytes.start)..self.seek(bytes.end)
    }

    fn seek(&mut self, byte: usize) -> usize {
        let between = &self.text[byte.min(self.byte)..byte.max(self.byte)];
        let units = if between.is_ascii() { between.len() } else { between.encode_utf16().count() };
        self.unit = if byte >= self.byte { self.unit + units } else { self.unit - units };
        self.byte = byte;
        self.unit
    }
}
