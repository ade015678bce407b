//! Any network that reads a comment as one flat sequence. A long comment is read in passages, and the strongest counts.

use burn::tensor::Tensor;

use super::{Classifier, Detail, Prediction, Predictions, batches, column_sums, raise};
use crate::error::Result;
use crate::features::Pieces;
use crate::ops::{self, Segments};
use crate::text::{Comment, Word};

/// Pieces in one pass through the network, which bounds its memory.
const BATCH: usize = 1024;

pub trait Reader: Send + Sync {
    /// Whether [`logits`](Self::logits) has a row for each piece, whose mean is the sequence's, and not just that row.
    const BY_PIECE: bool = false;

    fn pieces(&self, comment: &Comment) -> Pieces;
    /// The most pieces that it reads at once.
    fn window(&self) -> usize;
    /// The pieces with any marks that open and close a sequence.
    fn sequence(&self, ids: &[u32]) -> Vec<u32>;
    fn logits(&self, ids: Vec<u32>, sequences: &Segments) -> Tensor<2>;
    fn knows(&self, word: Word) -> bool;
}

pub struct Windowed<R> {
    pub reader: R,
    pub labels: usize,
}

/// What a sequence is read for.
struct Reading {
    comment: usize,
    pieces: std::ops::Range<usize>,
    is_passage: bool,
    sentence: Option<usize>,
}

impl<R: Reader> Windowed<R> {
    async fn run(&self, comments: &[&Comment], detail: Detail) -> Result<Vec<Prediction>> {
        let pieces: Vec<_> = comments.iter().map(|comment| self.reader.pieces(comment)).collect();
        let (window, mut readings) = (self.reader.window(), Vec::new());
        for (comment, own) in pieces.iter().enumerate() {
            // A lone sentence's windows are the comment's passages too.
            let is_lone = comments[comment].sentences().len() == 1;
            if !is_lone || detail == Detail::Comment {
                readings.extend(own.passages(window).into_iter().map(|pieces| Reading {
                    comment,
                    pieces,
                    is_passage: true,
                    sentence: None,
                }));
            }
            if detail == Detail::Sentences {
                readings.extend(own.windows(window).map(|(at, pieces)| Reading {
                    comment,
                    pieces,
                    is_passage: is_lone,
                    sentence: Some(at),
                }));
            }
        }

        let mut predictions: Vec<_> =
            comments.iter().map(|comment| Prediction::blank(comment, self.labels, detail)).collect();
        for batch in batches(&readings, BATCH, |reading| reading.pieces.len() + 2) {
            let sequences: Vec<_> = batch
                .iter()
                .map(|reading| self.reader.sequence(&pieces[reading.comment].ids[reading.pieces.clone()]))
                .collect();
            let segments = Segments::from_lengths(sequences.iter().map(Vec::len));
            let mut logits = ops::read(self.reader.logits(sequences.concat(), &segments)).await?;
            for (index, (reading, rows)) in batch.iter().zip(segments.iter()).enumerate() {
                let (prediction, rows) =
                    (&mut predictions[reading.comment], if R::BY_PIECE { rows } else { index..index + 1 });
                let shares = &mut logits[rows.start * self.labels..rows.end * self.labels];
                shares.iter_mut().for_each(|logit| *logit /= rows.len() as f32);
                if reading.is_passage {
                    raise(&mut prediction.comment, column_sums(shares, self.labels));
                }
                if let Some(sentence) = reading.sentence {
                    // The opening mark goes to the end. Marks belong to no word, and count for the sentence alone.
                    shares.rotate_left(self.labels);
                    let tokens = &pieces[reading.comment].tokens[reading.pieces.clone()];
                    prediction.add_window(sentence, if R::BY_PIECE { tokens } else { &[] }, shares);
                }
            }
        }
        Ok(predictions)
    }
}

impl<R: Reader> Classifier for Windowed<R> {
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a> {
        Box::pin(self.run(comments, detail))
    }

    fn knows(&self, word: Word) -> bool {
        self.reader.knows(word)
    }
}
