//! `--device gpu`, on whichever adapter there is.

use crate::rubric::{REPORTS, rows};
use crate::support::{Scratch, stdout};

const REVIEWS: &str = "examples/reviews.csv";
const ENCODER: &str = "tests/fixtures/encoders/bert";

/// The largest difference in a column between two runs of a command that writes CSV.
fn difference(column: &str, runs: [&[&str]; 2]) -> f64 {
    let [a, b] =
        runs.map(|args| rows(&stdout(args)).iter().map(|row| row[column].parse().unwrap()).collect::<Vec<f64>>());
    assert!(a.len() == b.len() && a.iter().any(|value| (value - a[0]).abs() > 0.01));
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

#[test]
fn scores_as_the_cpu_does() {
    for model in ["default", "svm"] {
        let score = |device| ["score", REVIEWS, "--model", model, "--device", device];
        assert!(difference("p_problem", [&score("cpu"), &score("gpu")]) < 1e-3, "{model}");
    }
    let scratch = Scratch::new();
    let model = scratch.path("rubric.phm");
    stdout(&["rubric", "train", REPORTS, "--score", "total", "--encoder", ENCODER, "--device", "gpu", "-o", &model]);
    let score = |device| ["rubric", "score", REPORTS, "--model", &model, "--device", device];
    assert!(difference("estimated_score", [&score("cpu"), &score("gpu")]) < 0.02);
}

/// Without dropout, whose draws depend on how a batch is shared out, only rounding tells the two apart.
#[test]
fn learns_what_the_cpu_does() {
    let scratch = Scratch::new();
    let methods = [
        ("han", "epochs=6,rate=0.02,dropout=0,head-dropout=0,width=8,word-units=8"),
        ("encoder", "epochs=8,rate=0.01,dropout=0"),
    ];
    for (method, settings) in methods {
        let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
            let flags = ["--method", method, "--encoder", ENCODER, "--set", settings, "--device", device];
            stdout(&[&["train", REVIEWS, "-o", &scratch.path(device)], &flags[..]].concat());
            scratch.path(device)
        });
        let score = |model| ["score", REVIEWS, "--model", model];
        assert!(difference("p_problem", [&score(&cpu), &score(&gpu)]) < 0.01, "{method}");
    }
}
