use std::collections::BTreeMap;

use linfa::Dataset;
use linfa::traits::Fit;
use ndarray::{Array1, Array2};
use rand::RngExt;

use super::*;

/// The expected values come from `scripts/reference/tfidf.py`.
#[test]
fn features_match_scikit_learn() {
    #[derive(serde::Deserialize)]
    struct Reference {
        training: Vec<String>,
        expected: BTreeMap<String, BTreeMap<String, f32>>,
    }
    let Reference { training, expected } =
        serde_json::from_str(include_str!("../../../../tests/fixtures/tfidf.json")).unwrap();
    let lessons: Vec<_> = training.into_iter().map(|text| Lesson::new(text, 1, 0).unwrap().unwrap()).collect();
    let (terms, idf) = vocabulary(&lessons.iter().collect::<Vec<_>>(), 2);
    let (tfidf, names) = (TfIdf::new(&terms, idf).unwrap(), terms.lines().collect::<Vec<_>>());

    assert!(expected.len() >= 3);
    for (text, expected) in expected {
        let row = row(&tfidf, &Comment::parse(&text).unwrap());
        assert_eq!(row.len(), expected.len(), "{text}");
        for (feature, value) in row {
            assert!((value - expected[names[feature as usize]]).abs() < 1e-5, "{text}");
        }
    }
}

#[test]
fn margins_match_linfa_svm() {
    const FEATURES: usize = 30;
    let mut rng = rng(1, [0; 3]);
    let dense =
        Array2::from_shape_simple_fn((200, FEATURES), || if rng.random_bool(0.3) { rng.random::<f64>() } else { 0.0 });
    let truth = Array1::from_shape_fn(FEATURES, |feature| feature as f64 / 10.0 - 1.3);
    let classes = dense.dot(&truth).mapv(|margin| margin + rng.random_range(-1.0..1.0) > 0.0);
    let oracle = linfa_svm::Svm::<f64, bool>::params().pos_neg_weights(1.0, 1.0).linear_kernel();
    let oracle = oracle.fit(&Dataset::new(dense.clone(), classes.clone())).unwrap();

    let sparse = |row: ndarray::ArrayView1<f64>| {
        (0..).zip(row).filter(|(_, x)| **x != 0.0).map(|(at, x)| (at, *x as f32)).collect()
    };
    let rows: Vec<Row> = dense.rows().into_iter().map(sparse).collect();
    let samples: Vec<_> =
        rows.iter().zip(classes).map(|(row, is_positive)| Sample { row, is_positive, cost: 1.0 }).collect();
    // linfa does not regularise the bias.
    let plane = solver::solve(&samples, FEATURES, 4.0, &mut rng);
    for (row, dense) in rows.iter().zip(dense.rows()) {
        let expected = oracle.weighted_sum(&dense) - oracle.rho;
        assert!((f64::from(plane.margin(row)) - expected).abs() < 0.05, "{} against {expected}", plane.margin(row));
    }
}
