//! The parts of a feature space that come from the training texts: common n-grams, and the topics of their sentences.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::file::{Matrix, Precision, Writer};
use crate::ops::{add_scaled, highest};
use crate::rubric::essay::normalise;
use crate::rubric::space::{Topics, seen_from};

const MAX_TOPICS: usize = 256;
/// A topic stands for at least this many sentences on average.
const SENTENCES_A_TOPIC: usize = 8;
const MAX_SENTENCES: usize = 20_000;
const ROUNDS: usize = 3;

/// The n-grams that two or more texts have.
pub fn write_grams<'a>(writer: &mut Writer, name: &str, texts: impl Iterator<Item = &'a [u32]>) {
    let mut is_shared = FxHashMap::default();
    texts.flatten().for_each(|&gram| _ = is_shared.entry(gram).and_modify(|shared| *shared = true).or_insert(false));
    // A matrix cannot be empty.
    is_shared.insert(0, true);
    let mut grams: Vec<u32> = is_shared.into_iter().filter(|(_, shared)| *shared).map(|(gram, _)| gram).collect();
    grams.sort_unstable();
    let values = grams.iter().flat_map(|gram| [(gram >> 16) as f32, (gram & 0xffff) as f32]).collect();
    writer.matrix(name, &Matrix { values, columns: 2 }, Precision::F32);
}

/// Spherical k-means on the sentences' embeddings. There must be a sentence.
pub fn write_topics(writer: &mut Writer, mut sentences: Vec<&[f32]>, rng: &mut ChaCha8Rng) {
    sentences.shuffle(rng);
    sentences.truncate(MAX_SENTENCES);
    let (columns, count) = (sentences[0].len(), (sentences.len() / SENTENCES_A_TOPIC).clamp(1, MAX_TOPICS));
    let mut centre = vec![0.0; columns];
    sentences.iter().for_each(|sentence| add_scaled(&mut centre, 1.0 / sentences.len() as f32, sentence));
    let sentences = sentences.concat();
    let directions = seen_from(&centre, &sentences);
    let mut topics = Matrix { values: directions[..count * columns].to_vec(), columns };
    let mut sizes = vec![0; count];
    for _ in 0..ROUNDS {
        let nearness = Topics::new(centre.clone(), &topics).nearness(&sentences);
        topics.values.fill(0.0);
        sizes.fill(0);
        for (direction, cosines) in directions.chunks_exact(columns).zip(nearness.chunks_exact(count)) {
            let top = highest(cosines);
            let nearest = cosines.iter().position(|&cosine| cosine == top).unwrap_or(0);
            add_scaled(&mut topics.values[nearest * columns..], 1.0, direction);
            sizes[nearest] += 1;
        }
        topics.values.chunks_exact_mut(columns).for_each(normalise);
    }
    // Topics are published with the model, and one of a sentence or two would be those students' own encoding.
    for (topic, _) in topics.values.chunks_exact_mut(columns).zip(sizes).filter(|(_, size)| *size < 3) {
        topic.fill(0.0);
    }
    writer.matrix("topics", &topics, Precision::Int8);
    writer.matrix("topics.centre", &Matrix { values: centre, columns }, Precision::F32);
}
