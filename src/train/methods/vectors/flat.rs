//! Training the flat networks on word vectors.

use rand_chacha::ChaCha8Rng;

use super::{augment, finish, fresh_table, vector_width, word_vectors};
use crate::error::Result;
use crate::features::{Pieces, Vocabulary};
use crate::models::flat::WINDOW;
use crate::models::han::pieces;
use crate::models::layers::Dropout;
use crate::train::Job;
use crate::train::lessons::{Lesson, Target};
use crate::train::methods::{Method, Pace, stack};
use crate::train::neural::{self, Item, Learner, Output, Part, Weights};

pub const fn flat(name: &'static str, about: &'static str) -> Method {
    const SETTINGS: &[&[crate::train::Setting]] = &[neural::SETTINGS, stack::SETTINGS, super::SETTINGS];
    Method {
        name,
        about,
        settings: SETTINGS,
        pace: Pace::Epochs,
        fit: |job| {
            let (entries, table) = fresh_table(job)?;
            let weights = stack::start(vector_width(&table)?, table, job);
            finish(&entries, neural::fit(&Flat { job, vocabulary: Vocabulary::new(entries.lines()) }, weights, job)?)
        },
    }
}

struct Flat<'a> {
    job: &'a Job<'a>,
    vocabulary: Vocabulary,
}

fn part(pieces: &Pieces, targets: &[Target]) -> Part {
    Part {
        windows: pieces.passages(WINDOW).into_iter().map(|range| pieces.ids[range].to_vec()).collect(),
        targets: targets.to_vec(),
    }
}

impl Learner for Flat<'_> {
    fn epoch(&self, rng: &mut ChaCha8Rng) -> Vec<Item> {
        let typos = f64::from(self.job.settings.real("typos"));
        let item = |lesson: &&Lesson| {
            vec![part(&augment::pieces(&lesson.comment, &self.vocabulary, typos, rng), &lesson.targets)]
        };
        self.job.training.iter().map(item).collect()
    }

    fn validation(&self, lesson: &Lesson) -> Part {
        part(&pieces(&lesson.comment, &self.vocabulary), &lesson.tags)
    }

    fn pace(&self, name: &str) -> f32 {
        super::pace(self.job, name)
    }

    fn outputs(&self, weights: &Weights, items: &[Item], dropout: Dropout) -> Result<Vec<Output>> {
        stack::outputs(word_vectors(weights, neural::ids(items))?, weights, items, self.job, dropout)
    }
}
