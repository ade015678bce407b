//! TF-IDF over words and pairs of words, and a linear SVM for each label.

mod solver;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Method;
use crate::error::Result;
use crate::features::TfIdf;
use crate::file::{Matrix, Precision, Writer};
use crate::text::Comment;
use crate::train::lessons::{Lesson, MIN_COMMENTS, comment_counts};
use crate::train::{Fitted, Job, Setting, rng};
use solver::{Row, Sample};

pub const METHOD: Method = Method {
    name: "svm",
    about: "TF-IDF of words and word pairs, and a linear SVM",
    settings: &[
        Setting::real("c", 1.0, 1e-4..=1e4, "the cost of a comment on the wrong side of the margin"),
        Setting::count(
            "min-comments",
            MIN_COMMENTS as u32,
            1..=1000,
            "comments that a term must occur in to enter the model file",
        ),
    ],
    is_quick: true,
    fit,
};

fn fit(job: &Job) -> Result<Fitted> {
    let (terms, idf) = vocabulary(&job.training, job.settings.count("min-comments"));
    let tfidf = TfIdf::new(&terms, idf.clone())?;
    let rows: Vec<_> = job.training.par_iter().map(|lesson| row(&tfidf, &lesson.comment)).collect();

    let labels = job.header.labels.len();
    let solve = |label: usize| {
        // A hinge takes no soft target, so a comment costs less the more its taggers or teachers are divided.
        let samples = rows.iter().zip(&job.training).filter_map(|(row, lesson)| {
            let target = lesson.targets[label];
            let cost = job.settings.real("c") * (2.0 * target.value - 1.0).abs();
            (target.weight > 0.0 && cost > 0.0).then_some(Sample { row, is_positive: target.value > 0.5, cost })
        });
        solver::solve(&samples.collect::<Vec<_>>(), idf.len(), 1.0, &mut rng(job.options.seed, [2, label as u64, 0]))
    };
    let planes: Vec<_> = (0..labels).into_par_iter().map(solve).collect();

    let mut writer = Writer::default();
    let weights = (0..idf.len()).flat_map(|feature| planes.iter().map(move |plane| plane.weights[feature]));
    writer.matrix("weight", &Matrix { values: weights.collect(), columns: labels }, Precision::F16);
    writer.matrix(
        "bias",
        &Matrix { values: planes.iter().map(|plane| plane.bias).collect(), columns: labels },
        Precision::F32,
    );
    writer.matrix("idf", &Matrix { values: idf, columns: 1 }, Precision::F16);
    writer.text("terms", &terms);
    Ok(Fitted { writer, config: Default::default() })
}

/// The terms, one a line in order, and their inverse document frequencies. The first line is empty and matches nothing,
/// so that there is a row even when no term is common enough.
fn vocabulary(lessons: &[&Lesson], min_comments: usize) -> (String, Vec<f32>) {
    let counts = comment_counts(lessons, |comment| {
        let pairs = comment.words().zip(comment.words().skip(1).map(Some));
        comment.words().map(|word| (word, None)).chain(pairs)
    });
    let mut counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count >= min_comments).collect();
    counts.sort_unstable();
    let comments = lessons.iter().map(|lesson| lesson.origin).collect::<FxHashSet<_>>().len();

    let (mut terms, mut idf) = ("\n".to_owned(), vec![1.0]);
    for ((first, second), count) in counts {
        terms.extend([first, if second.is_some() { " " } else { "" }, second.unwrap_or(""), "\n"]);
        idf.push(((1 + comments) as f32 / (1 + count) as f32).ln() + 1.0);
    }
    (terms, idf)
}

fn row(tfidf: &TfIdf, comment: &Comment) -> Row {
    let mut terms = Vec::new();
    tfidf.transform(comment, 0..comment.tokens().len(), &mut terms);
    terms
        .chunk_by(|a, b| a.feature == b.feature)
        .map(|same| (same[0].feature, same.iter().map(|term| term.value).sum()))
        .collect()
}
