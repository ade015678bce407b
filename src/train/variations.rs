//! New sentences for a teacher to label, made by swapping words for their neighbours among the word vectors.
//!
//! Neighbours include opposites ("clear", "unclear") and words that no reviewer in the data used. The teacher knows
//! them from its pretraining, and this is how the student gets to hear of them.

use burn::tensor::Device;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::lessons::{Lesson, comment_counts};
use super::pretrained::WordVectors;
use super::{Options, Progress, rng};
use crate::error::Result;
use crate::ops;

const NEIGHBOURS: usize = 16;
/// Short sentences cost the teacher least, and in them one word matters most.
const MAX_TOKENS: usize = 18;
/// A word in more than this share of the comments is grammar, and swapping it only makes nonsense.
const MAX_SHARE: f64 = 0.04;

pub fn make(lessons: &[Lesson], count: usize, options: &Options, progress: &dyn Progress) -> Result<Vec<Lesson>> {
    let short: Vec<_> = lessons.iter().filter(|lesson| lesson.comment.tokens().len() <= MAX_TOKENS).collect();
    if count == 0 || short.is_empty() {
        return Ok(Vec::new());
    }
    let counts: FxHashMap<_, _> = comment_counts(&short, |comment| comment.words()).collect();
    let vectors = WordVectors::load(options, &|word| counts.contains_key(word), 30_000, progress)?;
    let is_swappable =
        |word: &str| counts.get(word).is_some_and(|&count| count as f64 <= MAX_SHARE * short.len() as f64 + 1.0);
    let neighbours = neighbours(&vectors, is_swappable)?;

    // One generator a variation, so that asking for more keeps the earlier ones and their cached answers.
    let vary = |index: usize| {
        let mut rng = rng(options.seed, [1, index as u64, 0]);
        let lesson = short.choose(&mut rng)?;
        let (comment, mut text) = (&lesson.comment, lesson.text.clone());
        let places = comment
            .tokens()
            .iter()
            .enumerate()
            .filter_map(|(at, token)| Some((at, neighbours.get(comment.form(token))?)));
        let places: Vec<_> = places.collect();
        let certain = rng.random_range(0..places.len().max(1));
        for (place, (at, choices)) in places.iter().enumerate().rev() {
            if place == certain || rng.random_bool(0.3) {
                // Tokens that fold from one character share their source, and then the range may have moved.
                let source = Some(comment.source(*at..at + 1)).filter(|source| text.get(source.clone()).is_some())?;
                text.replace_range(source, choices.choose(&mut rng)?);
            }
        }
        lesson.derive(text)
    };
    Ok((0..count).into_par_iter().filter_map(vary).collect())
}

/// The nearest whole words, by cosine, to each wanted one.
fn neighbours(vectors: &WordVectors, wanted: impl Fn(&str) -> bool) -> Result<FxHashMap<&str, Vec<&str>>> {
    let is_word = |entry: &str| entry.len() >= 3 && entry.bytes().all(|byte| byte.is_ascii_lowercase());
    let (rows, words): (Vec<u32>, Vec<&str>) =
        (0..).zip(vectors.entries.iter().map(String::as_str)).filter(|(_, entry)| is_word(entry)).unzip();
    if words.len() <= NEIGHBOURS {
        return Ok(FxHashMap::default());
    }
    let table = ops::gather(&ops::matrix(vectors.table.values.clone(), vectors.table.columns, &Device::flex()), rows);
    let table = table.clone() - table.mean_dim(0);
    let table = table.clone() / (table.square().sum_dim(1) + 1e-12).sqrt();

    let queries: Vec<u32> = (0..words.len() as u32).filter(|&at| wanted(words[at as usize])).collect();
    let chunks = queries.par_chunks(256).map(|queries| {
        let cosines = burn::tensor::read_sync(ops::read(
            ops::gather(&table, queries.to_vec()).matmul(table.clone().transpose()),
        ))?;
        let nearest = |(&query, cosines): (&u32, &[f32])| {
            let mut others: Vec<_> = (0..words.len()).filter(|&other| other != query as usize).collect();
            others.select_nth_unstable_by(NEIGHBOURS - 1, |&a, &b| cosines[b].total_cmp(&cosines[a]));
            (words[query as usize], others[..NEIGHBOURS].iter().map(|&other| words[other]).collect())
        };
        Ok(queries.iter().zip(cosines.chunks_exact(words.len())).map(nearest).collect::<Vec<_>>())
    });
    Ok(chunks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
