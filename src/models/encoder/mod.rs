//! A fine-tuned transformer as a classifier. It reads a comment in windows, and the strongest counts.

pub mod network;
pub mod tokenizer;

use burn::tensor::Device;

use super::layers::{Weights, no_dropout};
use super::{Classifier, Detail, Prediction, Predictions, batches, column_sums, raise};
use crate::error::Result;
use crate::file::ModelFile;
use crate::ops::{self, Segments};
use crate::text::Comment;
use network::{Network, Shape};
use tokenizer::Tokenizer;

/// Pieces in one pass through the network, which bounds its memory.
const BATCH: usize = 1024;

struct Encoder {
    tokenizer: Tokenizer,
    network: Network,
    labels: usize,
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let (header, labels) = (&file.header, file.header.labels.len());
    let shape = Shape { heads: header.number("heads")? as usize, epsilon: header.number("epsilon")? as f32 };
    let network = Network::new(&Weights::load(file, device)?, shape, labels)?;
    Ok(Box::new(Encoder { tokenizer: Tokenizer::new(file.text("tokenizer")?, network.limits())?, network, labels }))
}

impl Encoder {
    async fn run(&self, comments: &[&Comment], detail: Detail) -> Result<Vec<Prediction>> {
        let pieces: Vec<_> = comments.iter().map(|comment| self.tokenizer.pieces(comment)).collect();
        // What each sequence is read for: a comment, a range of its pieces, whether that is a passage, and its sentence.
        let mut readings = Vec::new();
        for (index, pieces) in pieces.iter().enumerate() {
            let lone = comments[index].sentences().len() == 1;
            if !lone || detail == Detail::Comment {
                readings.extend(self.tokenizer.passages(pieces).into_iter().map(|range| (index, range, true, None)));
            }
            if detail == Detail::Sentences {
                readings.extend(
                    pieces.windows(self.tokenizer.window).map(|(sentence, range)| (index, range, lone, Some(sentence))),
                );
            }
        }

        let mut predictions: Vec<_> =
            comments.iter().map(|comment| Prediction::blank(comment, self.labels, detail)).collect();
        for batch in batches(&readings, BATCH, |(_, range, ..)| range.len() + 2) {
            let sequences: Vec<_> = batch
                .iter()
                .map(|(index, range, ..)| self.tokenizer.sequence(&pieces[*index].ids[range.clone()]))
                .collect();
            let segments = Segments::from_lengths(sequences.iter().map(Vec::len));
            let mut logits =
                ops::read(self.network.piece_logits(sequences.concat(), &segments, &mut no_dropout)).await?;
            for ((index, range, is_passage, sentence), rows) in batch.iter().zip(segments.iter()) {
                let shares = &mut logits[rows.start * self.labels..rows.end * self.labels];
                shares.iter_mut().for_each(|logit| *logit /= rows.len() as f32);
                if *is_passage {
                    raise(&mut predictions[*index].comment, column_sums(shares, self.labels));
                }
                if let Some(sentence) = sentence {
                    // The two marks belong to no word, so their shares count for the sentence alone.
                    let tokens = pieces[*index].tokens[range.clone()].iter().copied();
                    shares.rotate_left(self.labels);
                    predictions[*index].add_window(*sentence, tokens, shares);
                }
            }
        }
        Ok(predictions)
    }
}

impl Classifier for Encoder {
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a> {
        Box::pin(self.run(comments, detail))
    }

    fn knows(&self, word: &str) -> bool {
        self.tokenizer.knows(word)
    }
}
