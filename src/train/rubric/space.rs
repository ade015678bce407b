//! The parts of a feature space that come from the training texts: common n-grams, and the topics of their sentences.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::{Matrix, Precision, Writer};
use crate::ops::{add_scaled, highest};
use crate::rubric::essay::normalise;
use crate::rubric::space::{Topics, seen_from};
use crate::train::lessons::MIN_COMMENTS;

const MAX_TOPICS: usize = 256;
/// A topic stands for at least this many sentences on average.
const SENTENCES_A_TOPIC: usize = 8;
const MAX_SENTENCES: usize = 20_000;
const ROUNDS: usize = 3;

/// The n-grams that several of the texts have. A hash can be guessed, so one student's words must not be among them.
pub fn write_grams<'a>(writer: &mut Writer, name: &str, texts: impl Iterator<Item = &'a [u32]>) {
    let mut counts = FxHashMap::default();
    texts.flatten().for_each(|&gram| *counts.entry(gram).or_insert(0) += 1);
    // A matrix cannot be empty.
    counts.insert(0, MIN_COMMENTS);
    let mut grams: Vec<u32> =
        counts.into_iter().filter(|(_, count)| *count >= MIN_COMMENTS).map(|(gram, _)| gram).collect();
    grams.sort_unstable();
    let values = grams.iter().flat_map(|gram| [(gram >> 16) as f32, (gram & 0xffff) as f32]).collect();
    writer.matrix(name, &Matrix { values, columns: 2 }, Precision::F32);
}

/// Spherical k-means on the sentences' embeddings, each with the number of its text. There must be a sentence.
pub fn write_topics(writer: &mut Writer, mut sentences: Vec<(usize, &[f32])>, rng: &mut ChaCha8Rng) {
    sentences.shuffle(rng);
    sentences.truncate(MAX_SENTENCES);
    let (owners, sentences): (Vec<_>, Vec<_>) = sentences.into_iter().unzip();
    let (columns, count) = (sentences[0].len(), (sentences.len() / SENTENCES_A_TOPIC).clamp(1, MAX_TOPICS));
    let mut centre = vec![0.0; columns];
    sentences.iter().for_each(|sentence| add_scaled(&mut centre, 1.0 / sentences.len() as f32, sentence));
    let sentences = sentences.concat();
    let directions = seen_from(&centre, &sentences);
    let mut topics = Matrix { values: directions[..count * columns].to_vec(), columns };
    let mut texts = vec![FxHashSet::default(); count];
    for _ in 0..ROUNDS {
        let nearness = Topics::new(centre.clone(), &topics).nearness(&sentences);
        topics.values.fill(0.0);
        texts.fill(FxHashSet::default());
        for ((direction, cosines), owner) in
            directions.chunks_exact(columns).zip(nearness.chunks_exact(count)).zip(&owners)
        {
            let top = highest(cosines);
            let nearest = cosines.iter().position(|&cosine| cosine == top).unwrap_or(0);
            add_scaled(&mut topics.values[nearest * columns..], 1.0, direction);
            texts[nearest].insert(owner);
        }
        topics.values.chunks_exact_mut(columns).for_each(normalise);
    }
    // Topics are published with the model, and one from a text or two would be those students' own encoding.
    for (topic, _) in topics.values.chunks_exact_mut(columns).zip(texts).filter(|(_, texts)| texts.len() < MIN_COMMENTS)
    {
        topic.fill(0.0);
    }
    writer.matrix("topics", &topics, Precision::Int8);
    writer.matrix("topics.centre", &Matrix { values: centre, columns }, Precision::F32);
}
