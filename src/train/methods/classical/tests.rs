//! The expected values come from scikit-learn, by way of `scripts/reference/classical.py`, or from linfa.

use std::collections::BTreeMap;

use linfa::Dataset;
use linfa::traits::Fit;
use ndarray::{Array1, Array2};
use rand::RngExt;

use super::*;
use crate::data::{Example, Examples, Votes};
use crate::features::TfIdf;
use crate::text::Comment;
use crate::train::lessons::Lesson;
use crate::train::{Options, Trainer};

#[derive(serde::Deserialize)]
struct Reference {
    training: Vec<String>,
    features: BTreeMap<String, BTreeMap<String, f32>>,
    /// For each method, logits for the first rows of the example data, after fitting to all of its tagged ones.
    logits: BTreeMap<String, Vec<f32>>,
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("../../../../tests/fixtures/classical.json")).unwrap()
}

#[test]
fn features_match_scikit_learn() {
    let Reference { training, features: expected, .. } = reference();
    let lessons: Vec<_> = training.into_iter().map(|text| Lesson::new(text, 1, 0).unwrap().unwrap()).collect();
    let Features { terms, idf, .. } = Features::fit(&lessons.iter().collect::<Vec<_>>(), 2, 2).unwrap();
    let (tfidf, names) = (TfIdf::new(&terms, idf).unwrap(), terms.lines().collect::<Vec<_>>());

    assert!(expected.len() >= 3);
    for (text, expected) in expected {
        let row = matrix::row(&tfidf, &mut tfidf.tally(), &Comment::parse(&text).unwrap());
        assert_eq!(row.len(), expected.len(), "{text}");
        // The inverse document frequencies have the file's half precision.
        assert!(row.iter().all(|(feature, value)| (value - expected[names[*feature as usize]]).abs() < 3e-4), "{text}");
    }
}

#[test]
fn logits_follow_scikit_learns() {
    let mut table =
        crate::data::Table::open(&include_bytes!("../../../../examples/reviews.csv")[..], &Default::default()).unwrap();
    let mut examples = Examples::read(&mut table, &["problem".to_owned()]).unwrap();
    examples.rows.retain(|Example { tags, .. }| matches!(tags[0], Some(Votes { label: Some(_), .. })));
    // The most that the logits may differ, as a share of their size. Chance plays a part in some methods, and ties in trees.
    let tolerances = [
        ("svm", 0.02),
        ("logistic", 0.01),
        ("naive-bayes", 0.01),
        ("sgd", 0.2),
        ("random-forest", 0.2),
        ("gradient-boosting", 0.2),
        ("adaboost", 0.05),
    ];
    for (method, tolerance) in tolerances {
        let (options, expected) = (Options { method, ..Options::default() }, &reference().logits[method]);
        let trainer = Trainer::new(&examples, &options, &()).unwrap();
        let lessons: Vec<_> = trainer.lessons.iter().collect();
        let (_, logits) =
            trainer.fit(&trainer.settings, lessons.clone(), Vec::new(), &lessons[..expected.len()]).unwrap();
        let error: f32 = logits.iter().zip(expected).map(|((_, ours), theirs)| (ours[0] - theirs).abs()).sum();
        let size: f32 = expected.iter().map(|logit| logit.abs()).sum();
        assert!(error < tolerance * size, "{method}: {}", error / size);
    }
}

const FEATURES: usize = 30;

/// Checks a solver against an oracle's margins, on noisy data that is small enough to be dense.
fn assert_matches(
    solve: impl Fn(&[Sample]) -> Plane,
    oracle: impl Fn(&Dataset<f64, bool, ndarray::Ix1>) -> Array1<f64>,
) {
    let mut rng = rng(1, [0; 3]);
    let dense =
        Array2::from_shape_simple_fn((200, FEATURES), || if rng.random_bool(0.3) { rng.random::<f64>() } else { 0.0 });
    let truth = Array1::from_shape_fn(FEATURES, |feature| feature as f64 / 10.0 - 1.3);
    let classes = dense.dot(&truth).mapv(|margin| margin + rng.random_range(-1.0..1.0) > 0.0);

    let sparse = |row: ndarray::ArrayView1<f64>| {
        (0..).zip(row).filter(|(_, x)| **x != 0.0).map(|(at, x)| (at, *x as f32)).collect()
    };
    let rows: Vec<Row> = dense.rows().into_iter().map(sparse).collect();
    let plane = solve(
        &rows
            .iter()
            .zip(&classes)
            .map(|(row, &is_positive)| Sample { row, is_positive, weight: 1.0 })
            .collect::<Vec<_>>(),
    );
    for (row, expected) in rows.iter().zip(oracle(&Dataset::new(dense, classes))) {
        assert!((f64::from(plane.margin(row)) - expected).abs() < 0.05, "{} against {expected}", plane.margin(row));
    }
}

// linfa does not regularise the bias, so ours is made cheap.

#[test]
fn hinge_solver_matches_linfa_svm() {
    assert_matches(
        |samples| hinge::solve(samples, FEATURES, 1.0, 4.0, &mut rng(1, [0; 3])),
        |data| {
            let svm =
                linfa_svm::Svm::<f64, bool>::params().pos_neg_weights(1.0, 1.0).linear_kernel().fit(data).unwrap();
            data.records.rows().into_iter().map(|row| svm.weighted_sum(&row) - svm.rho).collect()
        },
    );
}

#[test]
fn logistic_solver_matches_linfa_logistic() {
    assert_matches(
        |samples| logistic::solve(samples, FEATURES, 2.0, 4.0, &mut rng(1, [0; 3])),
        |data| {
            let model = linfa_logistic::LogisticRegression::default().alpha(0.5).fit(data).unwrap();
            (data.records.dot(model.params()) + model.intercept()) * if model.labels().pos.class { 1.0 } else { -1.0 }
        },
    );
}
