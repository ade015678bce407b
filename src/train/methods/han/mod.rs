//! Training the hierarchical attention network.

mod augment;
mod start;
mod table;

use burn::tensor::Tensor;
use rand_chacha::ChaCha8Rng;

use super::Method;
use crate::error::Result;
use crate::features::{Pieces, Vocabulary};
use crate::file::{Precision, Writer};
use crate::models::han::network::Network;
use crate::models::han::{PASSAGE, WINDOW, pieces};
use crate::models::layers::{Dropout, Weights, width};
use crate::ops::{self, MAX_HIDDEN, Segments};
use crate::train::lessons::{Lesson, Target};
use crate::train::neural::{self, Item, Learner, Output, Part};
use crate::train::{Fitted, Job, Setting};

pub const METHOD: Method = Method {
    name: "han",
    about: "word vectors and a hierarchical attention network",
    settings: &[
        Setting::count("epochs", 8, 1..=1000, "passes over the comments"),
        Setting::count("patience", 3, 1..=1000, "epochs without a better validation loss before it stops"),
        Setting::count("batch", 64, 1..=4096, "comments in a step").adapting(16.0),
        Setting::real("rate", 0.003, 1e-6..=100.0, "the peak learning rate").adapting(0.0005),
        Setting::real("decay", 0.05, 0.0..=10.0, "AdamW's weight decay").adapting(0.0),
        Setting::real("dropout", 0.4, 0.0..=0.9, "dropout on word vectors").adapting(0.2),
        Setting::real("head-dropout", 0.3, 0.0..=0.9, "dropout before the output layer"),
        Setting::count("vocabulary", 12_000, 200..=500_000, "the most words and pieces in the table"),
        Setting::count("width", 64, 2..=1024, "the most numbers in a word vector; wider ones are reduced"),
        Setting::count("word-units", 64, 1..=MAX_HIDDEN as u32, "GRU units for each direction over words"),
        Setting::count("sentence-units", 32, 1..=MAX_HIDDEN as u32, "GRU units for each direction over sentences"),
        Setting::real("table-rate", 1.0, 0.0..=100.0, "how fast single word vectors move, relative to the rest"),
        Setting::real("typos", 0.02, 0.0..=0.5, "the share of words that get a typing slip in each epoch"),
        Setting::real("mixes", 0.05, 0.0..=2.0, "comments joined from several others, for each real one"),
    ],
    is_quick: false,
    fit,
};

struct Han<'a> {
    job: &'a Job<'a>,
    vocabulary: Vocabulary,
}

fn fit(job: &Job) -> Result<Fitted> {
    let (entries, weights) = match job.base {
        Some(base) => start::from_base(base, job)?,
        None => start::fresh(job)?,
    };
    let learner = Han { job, vocabulary: Vocabulary::new(entries.lines()) };
    let mut weights = neural::fit(&learner, weights, job)?;

    let mut writer = Writer::default();
    let table = word_vectors(&weights, (0..entries.lines().count() as u32).collect())?;
    weights.0.retain(|name, _| !name.starts_with("table."));
    writer.matrix("table", &neural::to_matrix(table), Precision::Int4);
    writer.text("vocabulary", &entries);
    neural::write(weights, &mut writer);
    Ok(Fitted { writer, config: Default::default() })
}

/// In training, a word's vector is its fixed pretrained one through a learnt projection, plus a learnt change of its
/// own. The projection carries what is learnt over to words that the training text never uses.
fn word_vectors(weights: &Weights, ids: Vec<u32>) -> Result<Tensor<2>> {
    let [pretrained, projection, change] =
        ["table.pretrained", "table.projection", "table.change"].map(|name| weights.get(name, None, None));
    Ok(ops::gather(&pretrained?, ids.clone()).matmul(projection?) + ops::gather(&change?, ids))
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
        match name {
            "table.pretrained" => 0.0,
            "table.change" => self.job.settings.real("table-rate"),
            // A new label's weights start from nothing, while the rest only need a nudge.
            _ if self.job.base.is_some() && (name.starts_with("output.") || name.starts_with("sentence_head.")) => 8.0,
            _ => 1.0,
        }
    }

    fn outputs(&self, weights: &Weights, items: &[Item], dropout: Dropout) -> Result<Vec<Output>> {
        let windows = || items.iter().flatten().flat_map(|part| &part.windows);
        let vectors = word_vectors(weights, windows().flatten().copied().collect())?;
        let network = Network::new(weights, width(&vectors), self.job.header.labels.len())?;

        let sentences = Segments::from_lengths(windows().map(Vec::len));
        let encoded = network.encode(vectors, &sentences, dropout);
        let sizes: Vec<usize> = items.iter().map(|item| item.iter().map(|part| part.windows.len()).sum()).collect();
        let passages =
            sizes.iter().flat_map(|&size| (0..size).step_by(PASSAGE).map(move |start| PASSAGE.min(size - start)));
        let comments = Output {
            logits: network.judge(encoded.vectors, &Segments::from_lengths(passages), dropout),
            groups: items
                .iter()
                .zip(&sizes)
                .map(|(item, size)| (size.div_ceil(PASSAGE), augment::joint_targets(item)))
                .collect(),
        };
        Ok(vec![
            comments,
            Output::by_part(ops::weighted_sum(&encoded.word_logits, &encoded.attention, &sentences), items),
        ])
    }
}
