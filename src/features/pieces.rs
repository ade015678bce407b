//! A comment as a sequence of table rows, cut into windows that a network can read.

use std::ops::Range;

use crate::text::{Comment, Token};

#[derive(Debug, Default)]
pub struct Pieces {
    pub ids: Vec<u32>,
    /// For each piece, the token that it is part of.
    pub tokens: Vec<u32>,
    /// Each sentence as a range of pieces. They are not empty, and together they cover all the pieces.
    sentences: Vec<Range<usize>>,
}

impl Pieces {
    /// `split` appends a token's pieces, at least one.
    pub fn new(comment: &Comment, mut split: impl FnMut(&Token, &mut Vec<u32>)) -> Self {
        let room = comment.tokens().len() * 5 / 4;
        let mut pieces =
            Self { ids: Vec::with_capacity(room), tokens: Vec::with_capacity(room), sentences: Vec::new() };
        for sentence in comment.sentences() {
            let start = pieces.ids.len();
            for at in sentence.clone() {
                split(&comment.tokens()[at], &mut pieces.ids);
                while pieces.tokens.len() < pieces.ids.len() {
                    pieces.tokens.push(at as u32);
                }
            }
            pieces.sentences.push(start..pieces.ids.len());
        }
        pieces
    }

    /// Each sentence's index and pieces. One longer than `limit` comes in several windows of about equal length.
    pub fn windows(&self, limit: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.sentences.iter().enumerate().flat_map(move |(index, sentence)| {
            let length = sentence.len().div_ceil(sentence.len().div_ceil(limit));
            sentence.clone().step_by(length).map(move |start| (index, start..sentence.end.min(start + length)))
        })
    }

    /// The whole comment in as few windows as will hold it, cut between sentences.
    #[cfg(feature = "research")]
    pub fn passages(&self, limit: usize) -> Vec<Range<usize>> {
        let windows: Vec<_> = self.windows(limit).map(|(_, range)| range).collect();
        super::batches(&windows, limit, Range::len).map(|run| run[0].start..run[run.len() - 1].end).collect()
    }
}
