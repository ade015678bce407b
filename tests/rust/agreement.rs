//! `peerhint agreement`.

use crate::support::{Scratch, assert_refused, json, stdout};

const HEADER: &str = "user_id,tag_prompt_deployment_id,comments,value\n";

#[test]
fn a_tagger_who_always_disagrees_is_named() {
    let mut file = HEADER.to_owned();
    for (comment, tagger) in (0..30).flat_map(|comment| (1..=5).map(move |tagger| (comment, tagger))) {
        let value = if (comment % 2 == 0) == (tagger == 5) { 1 } else { -1 };
        file += &format!("t{tagger},7,comment {comment},{value}\n");
    }
    let scratch = Scratch::new();
    let args = ["agreement", &scratch.write("Tags.csv", file), "--deployment", "7=problem", "--json"];
    let label = &json(&args)["labels"]["problem"];
    let outliers = label["outliers"].as_array().unwrap().iter();
    assert_eq!(outliers.map(|outlier| &outlier["tagger"]).collect::<Vec<_>>(), ["t5"]);
    assert_eq!(label["alphaWithoutOutliers"], 1.0);
    // Of the ten pairs of taggers of each comment, four disagree: 1 - 0.4 / (2 * 75 * 75 / (150 * 149)).
    assert!(stdout(&args[..4]).contains("0.205"));
}

#[test]
fn any_table_with_a_tagger_column_will_do() {
    let scratch = Scratch::new();
    let file =
        scratch.write("coded.csv", "Coder;Comment;Problem\nA;one;yes\nB;one;yes\nA;two;no\nB;two;no\nB;three;no\n");
    let label = &json(&["agreement", &file, "--json"])["labels"]["problem"];
    assert_eq!((label["alpha"].as_f64(), label["sharedComments"].as_u64()), (Some(1.0), Some(2)));
}

#[test]
fn a_missing_deployment_or_tagger_is_explained() {
    let scratch = Scratch::new();
    let tags = scratch.write("Tags.csv", format!("{HEADER}1,7,a,1\n"));
    assert_refused(&["agreement", &tags, "--deployment", "8=problem"], "--deployment from \"7\"");
    assert_refused(&["agreement", &scratch.write("plain.csv", "text,problem\na,1\n")], "--tagger");
}
