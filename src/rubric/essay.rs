//! What is read from a text, whichever model will score it.

use super::embedder::{Embedder, Embeddings};
use crate::error::Result;
use crate::ops::dot;
use crate::text::Comment;

/// Numbers in the sketch of a text's wording.
const SKETCH: usize = 256;

/// N-grams are kept as hashes, so that a model holds no text. Each list is sorted, with no repeats.
pub struct Essay {
    pub comment: Comment,
    pub words: Vec<u32>,
    /// The words, and the pairs of neighbouring tokens.
    pub word_grams: Vec<u32>,
    /// Runs of three to five characters in a word with a space at each end.
    pub character_grams: Vec<u32>,
    pub embeddings: Option<Embeddings>,
}

impl Essay {
    pub fn read(text: &str, embedder: Option<&Embedder>) -> Result<Self> {
        let comment = Comment::parse(text)?;
        let mut forms: Vec<_> = comment.words().collect();
        forms.sort_unstable();
        forms.dedup();
        let words = set(forms.iter().map(|word| hash(word.chars())).collect());
        let pairs = comment
            .tokens()
            .array_windows()
            .map(|[first, second]| hash(comment.form(first).chars().chain([' ']).chain(comment.form(second).chars())));
        let (mut runs, mut padded) = (Vec::new(), Vec::new());
        for word in forms {
            padded.clear();
            padded.extend([' '].into_iter().chain(word.chars()).chain([' ']));
            runs.extend((3..=5).flat_map(|length| padded.windows(length)).map(|run| hash(run.iter().copied())));
        }
        Ok(Self {
            word_grams: set(pairs.chain(words.iter().copied()).collect()),
            character_grams: set(runs),
            embeddings: embedder.map(|embedder| embedder.embed(&comment)).transpose()?,
            words,
            comment,
        })
    }

    /// A unit vector that is close for texts that are alike: the mean embedding, or else a sketch of the n-grams.
    pub fn encoding(&self, by_meaning: bool) -> Vec<f32> {
        let embeddings = self.embeddings.as_ref().filter(|_| by_meaning);
        let mut encoding = embeddings.map_or_else(|| self.sketch(), |embeddings| embeddings.mean.clone());
        normalise(&mut encoding);
        encoding
    }

    fn sketch(&self) -> Vec<f32> {
        let mut sketch = vec![0.0; SKETCH];
        for gram in &self.word_grams {
            sketch[(gram >> 8) as usize % SKETCH] += if gram >> 31 == 0 { 1.0 } else { -1.0 };
        }
        sketch
    }
}

/// To unit length. Zero stays zero.
pub fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
}

/// 32-bit FNV-1a over code points. It is part of the file format.
pub fn hash(text: impl Iterator<Item = char>) -> u32 {
    text.fold(0x811c_9dc5, |hash, letter| (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193))
}

fn set(mut hashes: Vec<u32>) -> Vec<u32> {
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}
