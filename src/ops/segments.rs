//! The boundaries of sequences that are packed end to end.

use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Segments {
    /// Starts with zero and never falls: segment `i` is `offsets[i]..offsets[i + 1]`.
    offsets: Arc<[u32]>,
}

impl Segments {
    pub fn from_lengths(lengths: impl IntoIterator<Item = usize>) -> Self {
        let ends = lengths.into_iter().scan(0, |end, length| {
            *end += length as u32;
            Some(*end)
        });
        Self { offsets: std::iter::once(0).chain(ends).collect() }
    }

    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    pub fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.offsets().array_windows().map(|&[start, end]| start as usize..end as usize)
    }
}
