//! Sentence embeddings from a frozen encoder. Every sentence is read, however long the text.

use burn::tensor::{Device, read_sync};

use super::essay::normalise;
use crate::error::Result;
use crate::features::batches;
use crate::file::{Matrix, ModelFile};
use crate::models::encoder::Encoder;
use crate::models::layers::no_dropout;
use crate::models::stack::mean;
use crate::ops::{self, Segments, add_scaled};
use crate::text::Comment;

/// Pieces in one pass through the encoder.
const BATCH: usize = 1024;

pub struct Embedder(Encoder<()>);

pub struct Embeddings {
    /// A unit vector for each sentence. A text with no words has no rows.
    pub sentences: Matrix,
    /// Their mean, by length.
    pub mean: Vec<f32>,
}

impl Embedder {
    pub fn open(file: &ModelFile, device: &Device) -> Result<Self> {
        Encoder::open(file, device, |_, _| Ok(())).map(Self)
    }

    pub fn width(&self) -> usize {
        self.0.network.width()
    }

    pub fn embed(&self, comment: &Comment) -> Result<Embeddings> {
        let Encoder { tokenizer, network, .. } = &self.0;
        let pieces = tokenizer.pieces(comment);
        let windows: Vec<_> = pieces.windows(tokenizer.window).map(|(_, range)| &pieces.ids[range]).collect();
        let mut sentences = Matrix { values: Vec::new(), columns: self.width() };
        for batch in batches(&windows, BATCH, |ids| ids.len()) {
            let sequences: Vec<_> = batch.iter().map(|ids| tokenizer.sequence(ids)).collect();
            let segments = Segments::from_lengths(sequences.iter().map(Vec::len));
            let states = network.states(sequences.concat(), &segments, &mut no_dropout);
            sentences.values.extend(read_sync(ops::read(mean(&states, &segments)))?);
        }
        let mut mean = vec![0.0; self.width()];
        for (sentence, ids) in sentences.values.chunks_exact_mut(self.width()).zip(windows) {
            normalise(sentence);
            add_scaled(&mut mean, ids.len() as f32 / pieces.ids.len() as f32, sentence);
        }
        Ok(Embeddings { sentences, mean })
    }
}
