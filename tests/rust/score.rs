//! `peerhint score`.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::support::{Scratch, assert_refused, command, peerhint, stdout};

fn score(file: &str, flags: &[&str]) -> String {
    let scratch = Scratch::new();
    stdout(&[&["score", &scratch.write("in", file)], flags].concat())
}

fn column(output: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(output.as_bytes());
    let column = reader.headers().unwrap().iter().position(|own| own == name).unwrap();
    reader.records().map(|record| record.unwrap()[column].to_owned()).collect()
}

#[test]
fn rows_keep_their_order_and_their_own_scores_across_chunks() {
    let comments = ["No title.", "Great work.", "Add tests."];
    let file = |rows| (0..rows).fold("id,text\n".to_owned(), |file, id| file + &format!("{id},{}\n", comments[id % 3]));
    let alone = column(&score(&file(3), &[]), "p_problem");
    let scratch = Scratch::new();
    let output = command(&["score", &scratch.write("in", file(9000))]).env("RAYON_NUM_THREADS", "2").output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    assert_eq!(column(&output, "id"), (0..9000).map(|id| id.to_string()).collect::<Vec<_>>());
    for (found, expected) in column(&output, "p_problem").iter().zip(alone.iter().cycle()) {
        assert!((found.parse::<f64>().unwrap() - expected.parse::<f64>().unwrap()).abs() < 1e-4);
    }
}

#[test]
fn an_export_keeps_its_rounds_and_accounts_for_its_rows() {
    let output = peerhint(&["score", "tests/fixtures/exports/expertiza.csv"]);
    assert_eq!(column(&String::from_utf8(output.stdout).unwrap(), "round"), ["1", "1", "2"]);
    assert!(String::from_utf8(output.stderr).unwrap().contains("read 3 rows, skipped 3"));
}

#[test]
fn the_inputs_own_columns_are_not_clobbered() {
    let output = score("text,p_problem\nNo title.,mine\n", &[]);
    assert_eq!(column(&output, "p_problem"), ["mine"]);
    assert!(column(&output, "p_problem_2")[0].parse::<f64>().is_ok());
}

#[test]
fn formulas_and_escape_codes_stay_text() {
    let file = "text,tag\n=cmd|' /c calc'!A0,-1\n\x1b[2J\u{9b}gone,1\n";
    let output = score(file, &[]);
    assert_eq!(column(&output, "text"), ["'=cmd|' /c calc'!A0", "\\u{1b}[2J\\u{9b}gone"]);
    assert_eq!(column(&output, "tag"), ["-1", "1"]);

    let output = score(file, &["--format", "jsonl"]);
    assert!(!output.contains(['\x1b', '\u{9b}']));
    let last: serde_json::Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
    assert_eq!(last["text"], "\x1b[2J\u{9b}gone");
}

#[test]
fn json_lines_keep_their_types() {
    let members = r#"{"id":123456789012345678901234,"text":"No title.","more":[1.10,null]"#;
    let output = score(&format!("{members}}}\n"), &["--format", "jsonl"]);
    assert!(output.starts_with(members), "{output}");
    assert!(serde_json::from_str::<serde_json::Value>(&output).unwrap()["p_problem"].is_f64());
}

#[test]
fn the_input_is_not_overwritten_under_any_name() {
    let scratch = Scratch::new();
    let input = scratch.write("in.csv", "text\nFine.\n");
    fs::hard_link(&input, scratch.path("link.csv")).unwrap();
    for output in [scratch.path("./in.csv"), scratch.path("link.csv")] {
        assert_refused(&["score", &input, "-o", &output], "would overwrite the input");
    }
    assert_eq!(fs::read_to_string(input).unwrap(), "text\nFine.\n");
}

#[test]
fn a_failed_run_leaves_the_old_output() {
    let scratch = Scratch::new();
    let (input, output) = (scratch.write("in.csv", "id,text\n1,a\n2,b,c\n"), scratch.write("out.csv", "old"));
    assert_refused(&["score", &input, "-o", &output], "row 3");
    assert_eq!(fs::read_to_string(output).unwrap(), "old");
    assert_eq!(scratch.names(), ["in.csv", "out.csv"]);
}

#[test]
fn a_killed_run_leaves_nothing() {
    let scratch = Scratch::new();
    let mut child = command(&["score", "-", "-o", &scratch.path("out.csv")]).stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the command is at work by the time that this returns.
    let file = format!("text,padding\n{}", format!("Fine.,{}\n", "x".repeat(1000)).repeat(1000));
    child.stdin.as_mut().unwrap().write_all(file.as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.names(), [""; 0]);
}
