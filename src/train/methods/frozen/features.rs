//! A frozen encoder's states, computed once for each comment however many folds and methods ask.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::features::batches;
use crate::file::{ModelFile, Writer};
use crate::models::encoder::Encoder;
use crate::models::layers::no_dropout;
use crate::models::stack::{Source, Stage, architecture, mean};
use crate::ops::Segments;
use crate::train::lessons::Lesson;
use crate::train::neural::{self, to_matrix};
use crate::train::pretrained::{DEFAULT_ENCODER, Pretrained};
use crate::train::{Fitted, Job};

const WINDOW: usize = 128;
/// Pieces in one pass through the encoder.
const BATCH: usize = 1024;

/// The states that have been computed so far. Share one among runs to save the work.
#[derive(Clone, Default)]
pub struct Features(Arc<Mutex<FxHashMap<Kind, Entry>>>);

/// The encoder, how many of its last layers are left off, and whether a passage is just its mean state.
type Kind = (String, usize, bool);

struct Entry {
    /// A file with the quantised encoder and no head yet.
    fitted: Fitted,
    encoder: Encoder<()>,
    states: Arc<States>,
}

#[derive(Clone, Default)]
pub struct States {
    pub width: usize,
    values: Vec<f32>,
    /// By comment, the rows of each of its passages.
    passages: FxHashMap<String, Vec<Range<u32>>>,
}

impl States {
    pub fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.width..][..self.width]
    }

    pub fn passages(&self, lesson: &Lesson) -> &[Range<u32>] {
        &self.passages[&lesson.text]
    }
}

impl Features {
    /// The encoder's part of the file, and states for all of the job's comments.
    pub(in crate::train) fn states(&self, job: &Job) -> Result<(Fitted, Arc<States>)> {
        let (skipped, is_pooled) = match architecture(&job.header.method) {
            Some((Source::Encoder(skipped), stages)) => (skipped, stages[0] == Stage::Mean),
            _ => unreachable!("only the frozen methods ask for states"),
        };
        let source = job.options.encoder.unwrap_or(DEFAULT_ENCODER);
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = match entries.entry((source.to_owned(), skipped, is_pooled)) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            std::collections::hash_map::Entry::Vacant(place) => place.insert(Entry::new(source, skipped, job)?),
        };
        entry.read(job, is_pooled);
        Ok((entry.fitted.clone(), entry.states.clone()))
    }
}

impl Entry {
    fn new(source: &str, skipped: usize, job: &Job) -> Result<Self> {
        let pretrained = Pretrained::open(source, job.progress)?;
        let (mut weights, mut writer) = (pretrained.weights(WINDOW)?, Writer::default());
        for layer in pretrained.layers().saturating_sub(skipped)..pretrained.layers() {
            weights.0.retain(|name, _| !name.starts_with(&format!("layer{layer}.")));
        }
        neural::write(weights, &mut writer);
        let fitted = pretrained.describe(writer)?;
        // Read back, so that the head learns from the quantised weights that will ship.
        let encoder = Encoder::open(&ModelFile::open(&fitted.file(job.header))?, &job.options.device(), |_, _| Ok(()))?;
        Ok(Self { fitted, states: Arc::new(States { width: encoder.network.width(), ..States::default() }), encoder })
    }

    fn read(&mut self, job: &Job, is_pooled: bool) {
        let mut seen = FxHashSet::default();
        let lessons = job.training.iter().chain(&job.validation).chain(job.held);
        let new =
            lessons.filter(|lesson| !self.states.passages.contains_key(&lesson.text) && seen.insert(&lesson.text));
        let sequences: Vec<_> = new
            .flat_map(|lesson| {
                self.encoder.tokenizer.sequences(&lesson.comment).into_iter().map(|ids| (&lesson.text, ids))
            })
            .collect();
        let batches: Vec<_> = batches(&sequences, BATCH, |(_, ids)| ids.len()).collect();

        let round = 4 * rayon::current_num_threads();
        for (done, some) in batches.chunks(round).enumerate() {
            job.progress.advance("encoding", (done * round) as f64 / batches.len() as f64);
            let encode = |batch: &&[(&String, Vec<u32>)]| {
                let segments = Segments::from_lengths(batch.iter().map(|(_, ids)| ids.len()));
                let states = self.encoder.network.states(
                    batch.iter().flat_map(|(_, ids)| ids).copied().collect(),
                    &segments,
                    &mut no_dropout,
                );
                to_matrix(if is_pooled { mean(&states, &segments) } else { states }).values
            };
            let encoded: Vec<_> = some.par_iter().map(encode).collect();
            let states = Arc::make_mut(&mut self.states);
            let mut row = (states.values.len() / states.width) as u32;
            for (text, ids) in some.iter().copied().flatten() {
                let end = row + if is_pooled { 1 } else { ids.len() as u32 };
                states.passages.entry((*text).clone()).or_default().push(row..end);
                row = end;
            }
            encoded.into_iter().for_each(|values| states.values.extend(values));
        }
    }
}
