//! Training the hierarchical attention network.

use rand_chacha::ChaCha8Rng;

use super::{adapt, augment, finish, fresh_table, vector_width, word_vectors};
use crate::error::Result;
use crate::features::{Pieces, Vocabulary};
use crate::models::han::network::Network;
use crate::models::han::{PASSAGE, WINDOW, pieces};
use crate::models::layers::{Dropout, width};
use crate::ops::{Activation, Cell, MAX_HIDDEN, Segments};
use crate::train::lessons::{Lesson, Target};
use crate::train::methods::{Method, Pace};
use crate::train::neural::{self, Initializer, Item, Learner, Output, Part, Weights};
use crate::train::{Fitted, Job, Setting};

pub const HAN: Method = Method {
    name: "han",
    about: "a hierarchical attention network on word vectors",
    settings: &[
        neural::SETTINGS,
        super::SETTINGS,
        &[
            Setting::count("word-units", 64, 1..=MAX_HIDDEN as u32, "GRU units for each direction over words"),
            Setting::count("sentence-units", 32, 1..=MAX_HIDDEN as u32, "GRU units for each direction over sentences"),
            Setting::real("mixes", 0.05, 0.0..=2.0, "comments joined from several others, for each real one"),
        ],
    ],
    pace: Pace::Epochs,
    fit,
};

struct Han<'a> {
    job: &'a Job<'a>,
    vocabulary: Vocabulary,
}

fn fit(job: &Job) -> Result<Fitted> {
    let (entries, weights) = match job.base {
        Some(base) => adapt::start(base, job)?,
        None => start(job)?,
    };
    finish(&entries, neural::fit(&Han { job, vocabulary: Vocabulary::new(entries.lines()) }, weights, job)?)
}

fn start(job: &Job) -> Result<(String, Weights)> {
    let (entries, table) = fresh_table(job)?;
    let (inputs, labels) = (vector_width(&table)?, job.header.labels.len());
    let mut start = Initializer::new(table, job.options.seed);
    let mut level = |name: &str, inputs: usize, units: usize| {
        let outputs = start.recurrent(name, inputs, Cell::Gru, 2, units);
        start.attention(name, outputs, units);
        outputs
    };
    let sentence = level("words", inputs, job.settings.count("word-units"));
    let comment = level("sentences", sentence, job.settings.count("sentence-units"));
    start.dense("sentence_head", sentence, labels);
    let hidden = start.dense("hidden", comment, comment / 2);
    start.dense("output", hidden, labels);
    Ok((entries, start.weights))
}

fn part(pieces: &Pieces, targets: &[Target]) -> Part {
    Part {
        windows: pieces.windows(WINDOW).map(|(_, range)| pieces.ids[range].to_vec()).collect(),
        targets: targets.to_vec(),
    }
}

impl Learner for Han<'_> {
    fn epoch(&self, rng: &mut ChaCha8Rng) -> Vec<Item> {
        let typos = f64::from(self.job.settings.real("typos"));
        let part =
            |lesson: &&Lesson| part(&augment::pieces(&lesson.comment, &self.vocabulary, typos, rng), &lesson.targets);
        let parts: Vec<_> = self.job.training.iter().map(part).collect();
        let mixes = augment::mixes(&parts, (self.job.settings.real("mixes") * parts.len() as f32) as usize, rng);
        parts.into_iter().map(|part| vec![part]).chain(mixes).collect()
    }

    fn validation(&self, lesson: &Lesson) -> Part {
        part(&pieces(&lesson.comment, &self.vocabulary), &lesson.tags)
    }

    fn pace(&self, name: &str) -> f32 {
        // A new label's weights start from nothing, while the rest of an adapted model only needs a nudge.
        let is_head = name.starts_with("output.") || name.starts_with("sentence_head.");
        if self.job.base.is_some() && is_head { 4.0 } else { super::pace(self.job, name) }
    }

    fn outputs(&self, weights: &Weights, items: &[Item], dropout: Dropout) -> Result<Vec<Output>> {
        let vectors = word_vectors(weights, neural::ids(items))?;
        let network = Network::new(weights, width(&vectors), self.job.header.labels.len())?;

        let sentences = neural::segments(items);
        let encoded = network.words.encode(&network.words.bigru.project(&dropout("dropout", vectors)), &sentences);
        let sizes: Vec<usize> = items.iter().map(|item| item.iter().map(|part| part.windows.len()).sum()).collect();
        let passages =
            sizes.iter().flat_map(|&size| (0..size).step_by(PASSAGE).map(move |start| PASSAGE.min(size - start)));
        let by_sentence = Output::by_part(network.sentence_head.forward(&encoded.vectors, Activation::Identity), items);
        let comments = Output {
            logits: network.judge(
                &network.sentences.bigru.project(&encoded.vectors),
                &Segments::from_lengths(passages),
                dropout,
            ),
            groups: items
                .iter()
                .zip(&sizes)
                .map(|(item, size)| (size.div_ceil(PASSAGE), augment::joint_targets(item)))
                .collect(),
        };
        Ok(vec![comments, by_sentence])
    }
}
