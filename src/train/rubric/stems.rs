//! Pretrained vectors for stems, weighted by smooth inverse frequency (Arora et al. 2017).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use crate::error::Result;
use crate::file::{Matrix, Precision, Writer};
use crate::ops::{add_scaled, dot};
use crate::rubric::essay::Essay;
use crate::rubric::lexicon::Cleaner;
use crate::train::lessons::MIN_COMMENTS;
use crate::train::pretrained::WordVectors;
use crate::train::{self, Progress};

/// Words that are kept from the top of a GloVe file whether or not the texts use them.
const COMMON: usize = 30_000;
/// The root mean square of a vector's numbers before its weight.
const SPREAD: f32 = 0.5;

/// A stem has the vector of its commonest word, which so serves as its lemma: "studies" and "studied" read as "study".
pub struct Stems {
    names: Vec<String>,
    table: Matrix,
    /// How many of the first rows are of common words.
    common: usize,
    /// For each essay, the rows of its words.
    essays: Vec<Vec<u32>>,
}

fn stop_words() -> &'static [&'static str] {
    stop_words::get("en")
}

impl Stems {
    pub fn load(essays: &[Essay], options: &Options, progress: &dyn Progress) -> Result<Self> {
        let words: FxHashSet<_> = essays.iter().flat_map(|essay| essay.comment.words()).collect();
        let source = train::Options { vectors: options.vectors, encoder: options.encoder, ..Default::default() };
        let WordVectors { entries, table: vectors } =
            WordVectors::load(&source, &|word| words.contains(word), COMMON, progress)?;

        let (cleaner, columns) = (Cleaner::new(stop_words().iter().copied()), vectors.columns);
        let (mut names, mut values, mut rows) = (vec!["[blank]".to_owned()], Vec::new(), FxHashMap::default());
        let mut common = 1;
        for (at, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.chars().all(char::is_alphanumeric)) {
            if let Some(stem) = cleaner.stem(entry).filter(|stem| !rows.contains_key(stem)) {
                rows.insert(stem.clone(), names.len() as u32);
                names.push(stem);
                common += usize::from(at <= COMMON);
                values.extend(vectors.row(at));
            }
        }
        let mut centre = vec![0.0; columns];
        values.chunks_exact(columns).for_each(|vector| add_scaled(&mut centre, 1.0 / rows.len() as f32, vector));
        values.chunks_exact_mut(columns).for_each(|vector| add_scaled(vector, -1.0, &centre));
        let scale = SPREAD / (dot(&values, &values) / values.len() as f32).sqrt().max(1e-9);
        let values = std::iter::repeat_n(0.0, columns).chain(values.iter().map(|value| value * scale)).collect();

        let row_of: FxHashMap<_, _> =
            words.iter().filter_map(|&word| Some((word, *rows.get(&cleaner.stem(word)?)?))).collect();
        let essays =
            essays.iter().map(|essay| essay.comment.words().filter_map(|word| row_of.get(word)).copied().collect());
        Ok(Self { names, table: Matrix { values, columns }, common, essays: essays.collect() })
    }

    /// The lexicon's part of a file, with the frequencies of the `training` essays, which must all be different.
    pub fn write(&self, writer: &mut Writer, training: &[usize], sif: f32) {
        // For each stem: its uses, the texts that use it, and the last of those.
        let (mut counts, mut total) = (vec![(0, 0, None); self.names.len()], 0);
        for &essay in training {
            for &row in &self.essays[essay] {
                let (uses, texts, last) = &mut counts[row as usize];
                *texts += usize::from(last.replace(essay) != Some(essay));
                *uses += 1;
                total += 1;
            }
        }
        let (mut names, mut table) = (Vec::new(), Matrix { values: Vec::new(), columns: self.table.columns });
        // Neither a rare word's place nor its weight may show that one student wrote it.
        for (row, (uses, texts, _)) in counts.into_iter().enumerate() {
            if row < self.common || texts >= MIN_COMMENTS {
                let weight = if texts >= MIN_COMMENTS { sif / (sif + uses as f32 / total as f32) } else { 1.0 };
                names.push(self.names[row].as_str());
                table.values.extend(self.table.row(row).iter().map(|value| value * weight));
            }
        }
        writer.matrix("stems", &table, Precision::Int8);
        writer.text("stems", &names.join("\n"));
        writer.text("stop_words", &stop_words().join("\n"));
    }
}
