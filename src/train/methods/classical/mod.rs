//! The paper's classical methods, on sparse TF-IDF, with its settings as defaults.

mod bayes;
mod ensembles;
pub mod hinge;
mod logistic;
mod matrix;
mod sgd;
#[cfg(test)]
mod tests;
mod tree;

use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Method, Pace};
use crate::error::Result;
use crate::file::{Matrix, Precision, Writer};
use crate::models::trees::Node;
use crate::train::lessons::MIN_COMMENTS;
use crate::train::settings::Settings;
use crate::train::{Fitted, Job, Setting, rng};
use matrix::Features;
pub use matrix::{Plane, Row, Sample};

const fn terms(ngrams: u32) -> [Setting; 2] {
    [
        Setting::count("ngrams", ngrams, 1..=2, "1 for single words, 2 for pairs as well"),
        Setting::count(
            "min-comments",
            MIN_COMMENTS as u32,
            1..=1000,
            "comments that a term must occur in to enter the model file",
        ),
    ]
}

pub const fn cost(default: f64) -> [Setting; 1] {
    [Setting::real("c", default, 1e-6..=1e4, "the cost of errors, against that of large weights")]
}

const fn trees(count: u32, depth: u32) -> [Setting; 2] {
    [
        Setting::count("trees", count, 1..=5000, "trees for each label"),
        Setting::count("depth", depth, 1..=1000, "the most questions that a tree asks"),
    ]
}

const fn rate(default: f64) -> [Setting; 1] {
    [Setting::real("rate", default, 1e-4..=2.0, "how much of each tree is kept")]
}

pub const SVM: Method = Method {
    name: "svm",
    about: "a linear SVM on TF-IDF",
    settings: &[&cost(1.0), &terms(2)],
    pace: Pace::Quick,
    fit: |job| {
        linear(job, |samples, features, settings, rng| hinge::solve(samples, features, settings.real("c"), 1.0, rng))
    },
};

pub const SGD: Method = Method {
    name: "sgd",
    about: "a linear SVM with an elastic-net penalty, by stochastic gradient descent",
    settings: &[
        &[
            Setting::real("alpha", 0.001, 1e-8..=1.0, "the strength of the penalty"),
            Setting::real("l1-ratio", 0.15, 0.0..=1.0, "the penalty's share that is L1"),
        ],
        &terms(2),
    ],
    pace: Pace::Quick,
    fit: |job| {
        linear(job, |samples, features, settings, rng| {
            sgd::solve(samples, features, settings.real("alpha"), settings.real("l1-ratio"), rng)
        })
    },
};

pub const LOGISTIC: Method = Method {
    name: "logistic",
    about: "logistic regression on TF-IDF",
    settings: &[&cost(10.0), &terms(2)],
    pace: Pace::Quick,
    fit: |job| {
        linear(job, |samples, features, settings, rng| logistic::solve(samples, features, settings.real("c"), 1.0, rng))
    },
};

pub const NAIVE_BAYES: Method = Method {
    name: "naive-bayes",
    about: "multinomial naive Bayes on TF-IDF",
    settings: &[&[Setting::real("alpha", 1.0, 1e-6..=1e3, "what is added to every count")], &terms(2)],
    pace: Pace::Quick,
    fit: |job| linear(job, |samples, features, settings, _| bayes::solve(samples, features, settings.real("alpha"))),
};

pub const RANDOM_FOREST: Method = Method {
    name: "random-forest",
    about: "a random forest on TF-IDF",
    settings: &[&trees(300, 100), &terms(1)],
    pace: Pace::Slow,
    fit: |job| ensemble(job, ensembles::forest),
};

pub const GRADIENT_BOOSTING: Method = Method {
    name: "gradient-boosting",
    about: "gradient-boosted trees on TF-IDF",
    settings: &[&trees(150, 3), &rate(0.3), &terms(2)],
    pace: Pace::Slow,
    fit: |job| ensemble(job, ensembles::gradient_boosting),
};

pub const ADABOOST: Method = Method {
    name: "adaboost",
    about: "AdaBoost with decision stumps on TF-IDF",
    settings: &[&trees(170, 1), &rate(0.8), &terms(2)],
    pace: Pace::Slow,
    fit: |job| ensemble(job, ensembles::adaboost),
};

/// Fits one label from its samples and the number of features.
type Solver<T> = fn(&[Sample], usize, &Settings, &mut ChaCha8Rng) -> T;

/// Each label's solution, and a file that already holds the featuriser.
fn each_label<T: Send>(job: &Job, solve: Solver<T>) -> Result<(Vec<T>, Writer)> {
    let features = Features::fit(&job.training, job.settings.count("ngrams"), job.settings.count("min-comments"))?;
    let solve = |label: usize| {
        let samples = Sample::all(&features.rows, &job.training, label);
        solve(&samples, features.idf.len(), job.settings, &mut rng(job.options.seed, [2, label as u64, 0]))
    };
    let solutions = (0..job.header.labels.len()).into_par_iter().map(solve).collect();
    let mut writer = Writer::default();
    writer.text("terms", &features.terms);
    writer.matrix("idf", &Matrix { values: features.idf, columns: 1 }, Precision::F16);
    Ok((solutions, writer))
}

fn linear(job: &Job, solve: Solver<Plane>) -> Result<Fitted> {
    let (planes, mut writer) = each_label(job, solve)?;
    let (weight, bias) = Plane::matrices(&planes);
    writer.matrix("weight", &weight, Precision::F16);
    writer.matrix("bias", &bias, Precision::F32);
    Ok(writer.into())
}

fn ensemble(job: &Job, grow: Solver<Vec<Vec<Node>>>) -> Result<Fitted> {
    let (ensembles, mut writer) = each_label(job, grow)?;
    let index = ensembles
        .iter()
        .enumerate()
        .flat_map(|(label, trees)| trees.iter().flat_map(move |tree| [label as f32, tree.len() as f32]));
    writer.matrix("trees", &Matrix { values: index.collect(), columns: 2 }, Precision::F32);
    let nodes = ensembles
        .iter()
        .flatten()
        .flatten()
        .flat_map(|node| [node.feature as f32, node.threshold, node.skip as f32, node.value]);
    writer.matrix("nodes", &Matrix { values: nodes.collect(), columns: 4 }, Precision::F32);
    Ok(writer.into())
}
