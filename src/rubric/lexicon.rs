//! CoReL-W's cleaning of a text, and its word vectors. Punctuation and stop words go, and the rest is stemmed.

use burn::tensor::Tensor;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::models::store::{Store, Stored};
use crate::text::Comment;

/// The row of zeros. It pads a convolution, and stands for a text with no known word.
pub const BLANK: u32 = 0;

pub struct Cleaner {
    stop_words: FxHashSet<Box<str>>,
    stemmer: Stemmer,
}

impl Cleaner {
    pub fn new<'a>(stop_words: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            stop_words: stop_words.into_iter().map(Box::from).collect(),
            stemmer: Stemmer::create(Algorithm::English),
        }
    }

    /// `None` for a stop word. The stemmer's time grows with the square of a word's length, so a freak has none either.
    pub fn stem(&self, word: &str) -> Option<String> {
        (word.len() <= 60 && !self.stop_words.contains(word)).then(|| self.stemmer.stem(word).into_owned())
    }
}

pub struct Lexicon {
    cleaner: Cleaner,
    rows: FxHashMap<Box<str>, u32>,
    /// A vector for each stem, weighted by smooth inverse frequency.
    pub table: Tensor<2>,
}

impl Lexicon {
    /// `None` for a model with no neural member.
    pub fn open(store: &Stored) -> Result<Option<Self>> {
        if store.shape("stems").is_none() {
            return Ok(None);
        }
        let stems = store.file.text("stems")?;
        Ok(Some(Self {
            cleaner: Cleaner::new(store.file.text("stop_words")?.lines()),
            rows: stems.lines().map(Box::from).zip(0..).skip(1).collect(),
            table: store.get("stems", stems.lines().count(), None)?,
        }))
    }

    /// The rows of the text's known words, or else just [`BLANK`].
    pub fn rows(&self, comment: &Comment) -> Vec<u32> {
        let rows: Vec<_> =
            comment.words().filter_map(|word| self.rows.get(&*self.cleaner.stem(word)?)).copied().collect();
        if rows.is_empty() { vec![BLANK] } else { rows }
    }
}
