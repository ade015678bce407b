//! Classifiers on the states of an encoder that is left as it is.

mod features;
mod linear;

pub use features::Features;
use features::States;
use rand_chacha::ChaCha8Rng;

use super::{Method, Pace, classical, stack};
use crate::error::Result;
use crate::models::layers::{Dropout, no_dropout};
use crate::models::store::Store;
use crate::ops;
use crate::train::lessons::{Lesson, Target};
use crate::train::neural::{self, Item, Learner, Output, Part, Weights};
use crate::train::{Fitted, Job};

pub const BERT_SENTENCE: Method = Method {
    name: "bert-sentence",
    about: "a three-layer perceptron on a frozen encoder's sentence embedding",
    settings: &[neural::SETTINGS, stack::SETTINGS],
    pace: Pace::Epochs,
    fit: |job| fit(job, network),
};

pub const BERT_WORD: Method =
    Method { name: "bert-word", about: "a bidirectional LSTM on a frozen encoder's word embeddings", ..BERT_SENTENCE };

pub const EMBEDDING_SVM: Method = Method {
    name: "embedding-svm",
    about: "a linear SVM on sentence embeddings, for courses with few tags",
    settings: &[&classical::cost(0.003)],
    pace: Pace::Quick,
    fit: |job| fit(job, |job, states| linear::fit(job, states, linear::svm)),
};

pub const EMBEDDING_LOGISTIC: Method = Method {
    name: "embedding-logistic",
    about: "logistic regression on sentence embeddings, for courses with few tags",
    settings: &[&classical::cost(0.01)],
    pace: Pace::Quick,
    fit: |job| fit(job, |job, states| linear::fit(job, states, linear::logistic)),
};

fn fit(job: &Job, head: fn(&Job, &States) -> Result<Weights>) -> Result<Fitted> {
    let (mut fitted, states) = job.options.features.states(job)?;
    let weights = head(job, &states)?;
    // The held-out comments' states are at hand, so the encoder need not read them again. The head is not quantised.
    let reader = Frozen { job, states: &states };
    let logits = |lesson: &&Lesson| {
        let outputs = reader.outputs(&weights, &[vec![reader.validation(lesson)]], &mut no_dropout)?;
        Ok(outputs.into_iter().flat_map(|output| neural::to_matrix(output.logits.max_dim(0)).values).collect())
    };
    fitted.held_logits = Some(job.held.iter().map(logits).collect::<Result<_>>()?);
    weights.0.into_iter().for_each(|(name, tensor)| {
        fitted.writer.matrix(&name, &neural::to_matrix(tensor), crate::file::Precision::F32)
    });
    Ok(fitted)
}

fn network(job: &Job, states: &States) -> Result<Weights> {
    neural::fit(&Frozen { job, states }, stack::start(states.width, Weights::default(), job), job)
}

/// Its ids are rows of the states.
struct Frozen<'a> {
    job: &'a Job<'a>,
    states: &'a States,
}

impl Frozen<'_> {
    fn part(&self, lesson: &Lesson, targets: &[Target]) -> Part {
        Part {
            windows: self.states.passages(lesson).iter().map(|rows| rows.clone().collect()).collect(),
            targets: targets.to_vec(),
        }
    }
}

impl Learner for Frozen<'_> {
    fn epoch(&self, _: &mut ChaCha8Rng) -> Vec<Item> {
        self.job.training.iter().map(|lesson| vec![self.part(lesson, &lesson.targets)]).collect()
    }

    fn validation(&self, lesson: &Lesson) -> Part {
        self.part(lesson, &lesson.tags)
    }

    fn pace(&self, _: &str) -> f32 {
        1.0
    }

    fn outputs(&self, weights: &Weights, items: &[Item], dropout: Dropout) -> Result<Vec<Output>> {
        let rows: Vec<_> = neural::ids(items).into_iter().map(|row| self.states.row(row)).collect();

        stack::outputs(
            ops::matrix(rows.concat(), self.states.width, &weights.device()),
            weights,
            items,
            self.job,
            dropout,
        )
    }
}
