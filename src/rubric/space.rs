//! An essay's features, for the linear methods.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::essay::{Essay, hash, normalise};
use crate::error::{Error, Result};
use crate::file::{Matrix, ModelFile};
use crate::models::store::{Store, Stored};
use crate::ops::{Packed, View, add_scaled};

const LENGTHS: usize = 4;
/// Bells along the logarithm of the word count, half a unit apart, with which length can count in any curved way.
const BELLS: usize = 20;

/// The kinds of feature, in the order in which they are numbered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Lengths,
    Bells,
    /// The mean of the sentence embeddings.
    Meaning,
    /// For each topic, how near the nearest sentence comes. A rubric asks whether a point is made, wherever that is.
    Topics,
    /// 1 for each that occurs, however often.
    WordGrams,
    CharacterGrams,
}

pub struct Space {
    /// The numbers of the word n-grams and the character n-grams, by hash.
    grams: [FxHashMap<u32, u32>; 2],
    topics: Option<Topics>,
    sizes: [usize; 6],
}

pub const GRAMS: [&str; 2] = ["grams.words", "grams.characters"];

impl Space {
    /// `embedding` is the width of the essays' embeddings, if they have any.
    pub fn open(store: &Stored, embedding: Option<usize>) -> Result<Self> {
        let [words, characters] = GRAMS.map(|name| hashes(store.file, name));
        let (words, characters) = (words?, characters?);
        let topics = |width: usize| {
            store.check("topics.centre", 1, width)?;
            store.check("topics", None, width)?;
            Ok::<_, Error>(Topics::new(store.file.matrix("topics.centre")?.values, &store.file.matrix("topics")?))
        };
        let topics = embedding.map(topics).transpose()?;
        let count = topics.as_ref().map_or(0, |topics| topics.directions.columns);
        Ok(Self {
            sizes: [LENGTHS, BELLS, embedding.unwrap_or(0), count, words.len(), characters.len()],
            grams: [words, characters].map(|hashes| hashes.into_iter().zip(0..).collect()),
            topics,
        })
    }

    pub fn size(&self) -> usize {
        self.sizes.iter().sum()
    }

    pub fn range(&self, kind: Kind) -> Range<usize> {
        let start = self.sizes[..kind as usize].iter().sum();
        start..start + self.sizes[kind as usize]
    }

    /// Whether enough of its words were common in the training texts. One in five leaves out other languages, which
    /// share a word here and there. A model from a handful of texts knows too few words to ask that.
    pub fn knows(&self, essay: &Essay) -> bool {
        let known = essay.comment.words().filter(|word| self.grams[0].contains_key(&hash(word.chars()))).count();
        known > 0 && (5 * known >= essay.comment.word_count() || self.grams[0].len() < 100)
    }

    /// Each feature's number and value. Those left out are zero.
    pub fn features(&self, essay: &Essay) -> Vec<(u32, f32)> {
        let words = essay.comment.word_count() as f32;
        let roots = [words, essay.words.len() as f32, essay.comment.sentences().len() as f32].map(f32::sqrt);
        let bells = (0..BELLS).map(|bell| (-(words.ln_1p() - 0.5 * bell as f32).powi(2) / 0.5).exp());
        let mut dense = vec![words.ln_1p()];
        // A bell's far tail would be a subnormal number, and slow.
        dense.extend(roots.into_iter().chain(bells.map(|height| height.max(1e-6))));
        if let (Some(embeddings), Some(topics)) = (&essay.embeddings, &self.topics) {
            dense.extend(&embeddings.mean);
            let mut nearest = vec![0.0f32; topics.directions.columns];
            for sentence in topics.nearness(&embeddings.sentences.values).chunks_exact(nearest.len()) {
                nearest.iter_mut().zip(sentence).for_each(|(nearest, cosine)| *nearest = nearest.max(*cosine));
            }
            dense.extend(nearest);
        }
        let mut features: Vec<_> = (0..).zip(dense).collect();
        let kinds = [(Kind::WordGrams, &essay.word_grams), (Kind::CharacterGrams, &essay.character_grams)];
        for ((kind, grams), numbers) in kinds.into_iter().zip(&self.grams) {
            let first = self.range(kind).start as u32;
            features.extend(grams.iter().filter_map(|gram| Some((first + numbers.get(gram)?, 1.0))));
        }
        features
    }
}

/// A hash is stored as its upper and lower 16 bits.
fn hashes(file: &ModelFile, name: &str) -> Result<Vec<u32>> {
    Ok(file
        .matrix(name)?
        .values
        .as_chunks()
        .0
        .iter()
        .map(|&[upper, lower]| (upper as u32) << 16 | lower as u32)
        .collect())
}

/// The directions in which the training texts' sentences cluster, as seen from their centre.
pub struct Topics {
    centre: Vec<f32>,
    directions: Packed,
}

impl Topics {
    /// `topics` has a unit vector in each row.
    pub fn new(centre: Vec<f32>, topics: &Matrix) -> Self {
        Self { centre, directions: Packed::rounded(View::new(&topics.values, topics.columns).transposed()) }
    }

    /// The cosines, `[sentences, topics]`.
    pub fn nearness(&self, sentences: &[f32]) -> Vec<f32> {
        self.directions.product(View::new(&seen_from(&self.centre, sentences), self.centre.len()))
    }
}

/// The direction of each sentence from the centre.
pub fn seen_from(centre: &[f32], sentences: &[f32]) -> Vec<f32> {
    let mut directions = sentences.to_vec();
    for direction in directions.chunks_exact_mut(centre.len()) {
        add_scaled(direction, -1.0, centre);
        normalise(direction);
    }
    directions
}
