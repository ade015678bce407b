//! `check`, `evaluate`, `inspect` and `completions`.

use crate::support::{Scratch, assert_refused, json, peerhint, stdout};

#[test]
fn check_gives_utf16_offsets() {
    let analysis = json(&["check", "--json", "😀 The intro is great. The chart is missing."]);
    assert_eq!(analysis["labels"]["problem"]["verdict"], "yes");
    assert_eq!(analysis["marked"]["problem"], 1);
    assert_eq!([&analysis["sentences"][1]["start"], &analysis["sentences"][1]["end"]], [23, 44]);
}

#[test]
fn check_names_the_words_and_keeps_escape_codes_from_the_terminal() {
    let printed = stdout(&["check", "- The chart \u{1b}[2J is missing."]);
    assert!(printed.starts_with("problem     yes"), "{printed}");
    assert!(printed.lines().any(|line| line.starts_with("  problem:") && line.contains("missing")), "{printed}");
    assert!(!printed.contains('\u{1b}'));
}

#[test]
fn evaluate_counts_tagged_and_agreed_rows() {
    let scratch = Scratch::new();
    let tags = "text,problem,problem_yes,problem_no\nThe chart is missing.,1,2,0\nGreat essay.,1,1,0\nNice work.,0,0,3\nHm.,,1,1\n";
    let problem = &json(&["evaluate", &scratch.write("tags.csv", tags), "--json"])["labels"]["problem"];
    assert_eq!((&problem["rows"], &problem["recall"]), (&3.into(), &0.5.into()));
    assert_eq!((&problem["agreed"]["rows"], &problem["agreed"]["accuracy"]), (&2.into(), &1.0.into()));
}

#[test]
fn evaluate_gives_a_confusion_matrix_intervals_and_a_plot() {
    let scratch = Scratch::new();
    let (file, plot) = ("examples/reviews.csv", scratch.path("plot.svg"));
    let problem = &json(&["evaluate", file, "--json", "--model", "svm", "--plot", &plot])["labels"]["problem"];
    let [low, high] = [0, 1].map(|end| problem["intervals"]["accuracy"][end].as_f64().unwrap());
    assert!(low < problem["accuracy"].as_f64().unwrap() && problem["accuracy"].as_f64().unwrap() < high);
    let tagged_yes: Vec<_> = ["true_yes", "false_no"].map(|cell| problem["confusion"][cell].as_u64().unwrap()).into();
    assert_eq!(tagged_yes.iter().sum::<u64>(), 187);
    assert!(
        stdout(&["evaluate", file, "--model", "svm"])
            .contains(&format!("tagged yes{:>10}{:>10}", tagged_yes[0], tagged_yes[1]))
    );
    assert!(std::fs::read_to_string(plot).unwrap().contains("<circle"));
}

#[test]
fn inspect_lists_a_linear_models_strongest_terms() {
    let terms = &json(&["inspect", "svm", "--json"])["strongest_terms"]["problem"];
    let words =
        |sign: &str| terms[sign].as_array().unwrap().iter().map(|term| term[0].as_str().unwrap()).collect::<Vec<_>>();
    assert!(
        words("positive").len() == 10 && words("positive").contains(&"but") && words("negative").contains(&"yes"),
        "{terms}"
    );
}

#[test]
fn evaluate_names_the_labels_that_it_lacks() {
    let scratch = Scratch::new();
    let file = scratch.write("tags.csv", "text,useful\nFine.,1\n");
    assert_refused(&["evaluate", &file], "problem, suggestion, praise, harsh");
    assert_refused(&["evaluate", &file, "--label", "useful"], "no label \"useful\"");
}

#[test]
fn inspect_describes_a_model_and_refuses_anything_else() {
    let printed = stdout(&["inspect", "svm"]);
    assert!(
        printed.starts_with("method      svm\nformat      1\n") && printed.contains("label       praise"),
        "{printed}"
    );
    assert_refused(&["inspect", "Cargo.toml"], "Cargo.toml: this is not a peerhint model file");
    assert_refused(&["inspect", "absent.phm"], "cannot read the model absent.phm");
}

#[test]
fn completions_know_the_commands() {
    assert!(stdout(&["completions", "bash"]).contains("evaluate"));
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    assert_eq!(peerhint(&["check"]).status.code(), Some(2));
}
