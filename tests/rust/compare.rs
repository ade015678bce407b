//! `peerhint compare`

use std::fs;

use peerhint::train::compare::FoldResult;

use crate::support::{Scratch, assert_refused, stdout};

const EXAMPLES: &str = "examples/reviews.csv";
const TINY_BERT: &str = "tests/fixtures/encoders/bert";

fn results(folder: &str) -> Vec<FoldResult> {
    csv::Reader::from_path(format!("{folder}/folds.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn gives_every_method_the_same_folds_and_draws_the_page() {
    let scratch = Scratch::new();
    let folder = scratch.path("results");
    stdout(&[
        "compare",
        EXAMPLES,
        "--methods",
        "svm,adaboost,gru,embedding-logistic",
        "--encoder",
        TINY_BERT,
        "--folds",
        "4",
        "-o",
        &folder,
    ]);
    let results = results(&folder);
    let sizes: Vec<Vec<_>> = results.chunks(4).map(|folds| folds.iter().map(|fold| fold.rows).collect()).collect();
    assert!(
        sizes.len() == 4 && sizes.iter().all(|own| *own == sizes[0] && own.iter().sum::<usize>() == 371),
        "{sizes:?}"
    );
    assert!(results[..4].iter().all(|fold| fold.f1 > 0.7));

    let page = fs::read_to_string(format!("{folder}/index.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("embedding-logistic") && page.contains("<bdi>but</bdi>"));
}

#[test]
fn tags_that_are_noise_score_no_better_than_chance() {
    // Each comment has a word of its own, three times over. Whatever saw a test comment or its duplicates would know its tag.
    let row = |at: usize| format!("comment w{at},{}\n", at * 7919 % 13 % 2).repeat(3);
    let scratch = Scratch::new();
    let (tags, folder) = (
        scratch.write("noise.csv", "text,problem\n".to_owned() + &(0..200).map(row).collect::<String>()),
        scratch.path("out"),
    );
    stdout(&[
        "compare",
        &tags,
        "--methods",
        "svm",
        "--set",
        "svm.min-comments=1",
        "--grid",
        "svm.c=1,100",
        "--folds",
        "5",
        "-o",
        &folder,
    ]);
    assert!(results(&folder).iter().all(|fold| fold.accuracy < 0.6 && fold.auc == Some(0.5)));
}

#[test]
fn the_grid_search_avoids_a_useless_setting() {
    let scratch = Scratch::new();
    let folder = scratch.path("results");
    stdout(&[
        "compare",
        EXAMPLES,
        "--methods",
        "logistic:3",
        "--grid",
        "logistic.min-comments=500,3,900",
        "-o",
        &folder,
    ]);
    assert!(results(&folder).iter().all(|fold| fold.settings.contains("min-comments=3 ")));
}

#[test]
fn resumes_with_the_missing_folds_and_refuses_to_mix_runs() {
    let scratch = Scratch::new();
    let folder = scratch.path("results");
    let args = ["compare", EXAMPLES, "--methods", "sgd", "--folds", "5", "-o", &folder];
    stdout(&args);
    let (whole, file) = (results(&folder), format!("{folder}/folds.csv"));
    fs::write(&file, fs::read_to_string(&file).unwrap().split_inclusive('\n').take(3).collect::<String>()).unwrap();

    stdout(&args);
    let resumed = results(&folder);
    // A fold that ran again would have another time.
    assert_eq!(resumed[..2], whole[..2]);
    assert_eq!(
        resumed.iter().map(|fold| fold.auc).collect::<Vec<_>>(),
        whole.iter().map(|fold| fold.auc).collect::<Vec<_>>()
    );
    stdout(&["compare", EXAMPLES, "--methods", "naive-bayes:2", "-o", &folder]);
    assert!(fs::read_to_string(format!("{folder}/boxplot.svg")).unwrap().contains(">sgd<"));
    assert_refused(&[&args[..], &["--seed", "2"]].concat(), "from other data or settings");
}

#[test]
fn refuses_before_any_work() {
    let scratch = Scratch::new();
    let folder = scratch.path("results");
    let cases: [(&[&str], &str); 5] = [
        (&["--methods", "svm,magic"], "svm, sgd, logistic"),
        (&["--methods", "svm,han", "--vectors", "absent.txt"], "absent.txt does not exist"),
        (&["--grid", "svm.gamma=1"], "It has: c, ngrams"),
        (&["--methods", "svm", "--grid", "sgd.alpha=1"], "--methods does not name"),
        (&["--label", "harsh", "--folds", "26"], "25 different comments of the rarer class"),
    ];
    for (args, cause) in cases {
        assert_refused(&[&["compare", EXAMPLES, "-o", &folder], args].concat(), cause);
    }
    assert!(scratch.names().is_empty());
}
