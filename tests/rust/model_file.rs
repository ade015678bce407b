//! Old files open, and bad ones say what is wrong with them.

use std::collections::BTreeMap;

use peerhint::rubric::Scorer;
use peerhint::{Detector, ErrorKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::fixture;

const METHODS: [&str; 3] = ["svm", "han", "encoder"];

const RUBRIC_METHODS: [&str; 3] = ["rubric-auto", "rubric-corel-cnn", "rubric-bilstm"];

fn format_1(method: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("format-1/{method}.phm"))).unwrap()
}

/// Changes the container's JSON, and corrects the length before it.
fn with_header(file: &[u8], edit: impl Fn(&str) -> String) -> Vec<u8> {
    let (header, data) = file[8..].split_at(u64::from_le_bytes(file[..8].try_into().unwrap()) as usize);
    let header = edit(std::str::from_utf8(header).unwrap());
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat()
}

/// The fixtures and their results were written once, by the first version. Never write them again.
#[test]
fn format_1_opens_and_gives_the_results_that_it_always_did() {
    let expected: BTreeMap<String, BTreeMap<String, Vec<f32>>> =
        serde_json::from_slice(&std::fs::read(fixture("format-1/expected.json")).unwrap()).unwrap();
    for method in METHODS {
        let detector = Detector::from_bytes(&format_1(method)).unwrap();
        assert_eq!((detector.header().format, detector.labels().len()), (1, 4));
        assert!(!expected[method].is_empty());
        for (text, expected) in &expected[method] {
            let results = detector.analyze(text).unwrap().labels;
            assert!(
                results.iter().zip(expected).all(|(result, expected)| (result.probability - expected).abs() < 1e-3),
                "{method}: {text}"
            );
        }
    }
}

#[test]
fn format_1_rubric_models_give_the_estimates_that_they_always_did() {
    let expected: BTreeMap<String, BTreeMap<String, f64>> =
        serde_json::from_slice(&std::fs::read(fixture("format-1/rubric-expected.json")).unwrap()).unwrap();
    for method in RUBRIC_METHODS {
        let scorer = Scorer::from_bytes(&format_1(method)).unwrap();
        assert!(!expected[method].is_empty());
        for (text, expected) in &expected[method] {
            let grade = &scorer.score(text).unwrap().grades.unwrap()[0];
            assert!((grade.estimate - expected).abs() < 0.01 && !grade.nearest.is_empty(), "{method}: {text}");
        }
    }
}

#[test]
fn names_the_fault_in_a_bad_file() {
    let han = format_1("han");
    let replace = |from: &str, to: &str| with_header(&han, |header| header.replacen(from, to, 1));
    let mut flipped = han.clone();
    *flipped.last_mut().unwrap() ^= 1;
    let cases = [
        (Vec::new(), "it is empty"),
        (b"<!doctype html><title>404</title>".to_vec(), "HTML page"),
        (b"text,problem\nFine.,0\n".to_vec(), "not a peerhint model file"),
        (std::fs::read(fixture("encoders/bert/model.safetensors")).unwrap(), "from another program"),
        (han[..100].to_vec(), "truncated"),
        (han[..han.len() - 1].to_vec(), "truncated"),
        (flipped, "checksum"),
        (replace(r#"format\":1"#, r#"format\":2"#), "newer format 2"),
        (replace(r#"\"han\""#, r#"\"oracle\""#), "\"oracle\" is unknown"),
        (replace(r#"\"han\""#, r#"\"svm\""#), "it has no \"idf\""),
        (replace("suggestion", "problem"), "repeated"),
        (replace(r#""shape":[1,4]"#, r#""shape":[4,1]"#), "wrong shape"),
        // Sizes that would exhaust memory if they were believed.
        (replace(r#""shape":[1,4]"#, r#""shape":[1000000000,4000]"#), "damaged"),
        ([&u64::MAX.to_le_bytes(), &han[8..]].concat(), "damaged"),
    ];
    for (bytes, cause) in cases {
        let error = Detector::from_bytes(&bytes).err().unwrap_or_else(|| panic!("opened despite: {cause}"));
        assert!(
            error.kind() == ErrorKind::BadFile && error.to_string().contains(cause),
            "{error} is not about {cause}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_changed_header_is_refused_or_still_gives_probabilities(method in 0..3usize, place in 0.0..1.0, byte in prop::sample::select(&b"0129-.e\"[],a"[..])) {
        let mut file = format_1(METHODS[method]);
        let header_end = 8.0 + u64::from_le_bytes(file[..8].try_into().unwrap()) as f64;
        file[(place * header_end) as usize] = byte;
        match Detector::from_bytes(&file).and_then(|detector| detector.analyze("The chart has no title. Nice colours.")) {
            Ok(analysis) => prop_assert!(analysis.labels.iter().all(|result| (0.0..=1.0).contains(&result.probability))),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::BadFile),
        }
    }

    #[test]
    fn a_changed_rubric_header_is_refused_or_still_gives_a_score(method in 0..3usize, place in 0.0..1.0, byte in prop::sample::select(&b"0129-.e\"[],a"[..])) {
        let mut file = format_1(RUBRIC_METHODS[method]);
        let header_end = 8.0 + u64::from_le_bytes(file[..8].try_into().unwrap()) as f64;
        file[(place * header_end) as usize] = byte;
        match Scorer::from_bytes(&file).and_then(|scorer| scorer.score("The plants in the light grew well.")) {
            Ok(assessment) => prop_assert!(assessment.grades.iter().flatten().all(|grade| grade.estimate.is_finite())),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::BadFile),
        }
    }
}
