//! Word vectors under a [`Stack`]: the CNN, the recurrent networks and their mixtures.

use burn::tensor::{Device, Tensor};

use super::layers::no_dropout;
use super::stack::Stack;
use super::store::{Store, Stored};
use super::table::Table;
use super::windowed::{Reader, Windowed};
use super::{Classifier, han};
use crate::error::Result;
use crate::features::{Pieces, Vocabulary};
use crate::file::ModelFile;
use crate::ops::Segments;
use crate::text::{Comment, Word};

pub const WINDOW: usize = 256;

struct Flat {
    vocabulary: Vocabulary,
    table: Table,
    stack: Stack,
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let (weights, entries, labels) = (Stored { file, device }, file.text("vocabulary")?, file.header.labels.len());
    let table = weights.table("table", Some(entries.lines().count()))?;
    let stack = Stack::for_method(&file.header.method, &weights, table.width(), labels)?;
    Ok(Box::new(Windowed { reader: Flat { vocabulary: Vocabulary::new(entries.lines()), table, stack }, labels }))
}

impl Reader for Flat {
    fn pieces(&self, comment: &Comment) -> Pieces {
        han::pieces(comment, &self.vocabulary)
    }

    fn window(&self) -> usize {
        WINDOW
    }

    fn sequence(&self, ids: &[u32]) -> Vec<u32> {
        ids.to_vec()
    }

    fn logits(&self, ids: Vec<u32>, sequences: &Segments) -> Tensor<2> {
        self.stack.forward(self.table.gather(&ids), sequences, &mut no_dropout)
    }

    fn knows(&self, word: Word) -> bool {
        self.vocabulary.knows(word)
    }
}
