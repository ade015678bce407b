use serde_json::json;

use crate::support::{Scratch, assert_refused, json, stdout};

const TAGS: &str = "tests/fixtures/exports/tags.csv";

/// The shared comments have the votes 2:0, 0:3 and 1:1. That is 2 differing pairs among 7 tags, where chance would give
/// 2 × 3 × 4 / 6 = 4, so alpha is a half.
#[test]
fn gives_alpha_for_each_deployment() {
    let found = json(&["agreement", TAGS, "--deployment", "7=problem,8=suggestion", "--json"]);
    let problem = &found["labels"]["problem"];
    assert_eq!(problem["alpha"], 0.5);
    assert!((problem["observed"].as_f64().unwrap() - 5.0 / 7.0).abs() < 1e-12);
    assert_eq!(["comments", "sharedComments", "tags", "taggers"].map(|key| problem[key].clone()), [4, 3, 8, 3]);
    assert_eq!(found["labels"]["suggestion"]["alpha"], json!(null));
}

#[test]
fn needs_no_names_for_the_deployments() {
    let text = stdout(&["agreement", TAGS]);
    assert!(text.lines().any(|line| line.starts_with("deployment 7") && line.contains("0.500")), "{text}");
    assert!(text.contains("deployment 8: all tags on shared comments are the same"), "{text}");
}

#[test]
fn lists_a_tagger_who_always_says_yes_but_not_one_who_slips() {
    let mut file = "Rater,Comment,Problem\n".to_owned();
    for comment in 0..40 {
        let truth = comment % 2 == 0;
        for (rater, tag) in
            [("a", truth), ("b", truth), ("c", truth), ("slips", truth || comment == 1), ("yes\x1b[2J", true)]
        {
            file += &format!("{rater},Comment {comment},{tag}\n");
        }
    }
    let scratch = Scratch::new();
    let file = scratch.write("tags.csv", file);
    let problem = &json(&["agreement", &file, "--json"])["labels"]["problem"];
    assert_eq!(problem["outliers"], json!([{ "tagger": "yes\x1b[2J", "compared": 40, "differing": 20 }]));
    assert!(problem["alphaWithoutOutliers"].as_f64() > problem["alpha"].as_f64());
    let text = stdout(&["agreement", &file]);
    assert!(text.contains("20 of 40") && !text.contains('\x1b'), "{text}");
}

#[test]
fn says_what_is_missing() {
    let scratch = Scratch::new();
    let alone = scratch.write("alone.csv", "tagger,text,problem\na,Dull,1\nb,Fine,0\n");
    assert_refused(&["agreement", &alone], "no comment has tags from two taggers");
    assert_refused(&["agreement", &alone, "--label", "praise"], "no column \"praise\"");
    assert_refused(&["agreement", "tests/fixtures/exports/plain.csv"], "--tagger");
    assert_refused(&["agreement", TAGS, "--deployment", "7=problem", "--label", "praise"], "--deployment 1=praise");
}
