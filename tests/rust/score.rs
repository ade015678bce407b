use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{DEFAULT, Scratch, assert_refused, command, peerhint, stdout};

const PLAIN: &str = "tests/fixtures/exports/plain.csv";

/// The header and the rows.
fn cells(csv: &str) -> Vec<Vec<String>> {
    csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn score(file: &str, flags: &[&str]) -> String {
    let scratch = Scratch::new();
    stdout(&[&["score", &scratch.write("input", file)], flags].concat())
}

fn numbered(rows: usize) -> String {
    let texts = ["The chart has no title.", "A clear summary.", "", "You could add an example."];
    (0..rows).fold("id,text\n".to_owned(), |file, id| file + &format!("{id},{}\n", texts[id % 4]))
}

fn piped(args: &[&str]) -> Child {
    command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn adds_the_librarys_scores_to_each_row_in_order() {
    let scratch = Scratch::new();
    let file = scratch.write("many.csv", numbered(1500));
    let output = command(&["score", &file]).env("RAYON_NUM_THREADS", "4").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).ends_with("many.csv: read 1500 rows, skipped 0\n"));
    let found = cells(str::from_utf8(&output.stdout).unwrap());
    assert_eq!(found[0][..4], ["id", "text", "p_problem", "problem_verdict"]);
    assert_eq!(found[0].len(), 3 + 2 * DEFAULT.labels().len());
    assert_eq!(found.iter().map(|row| &row[..2]).collect::<Vec<_>>(), cells(&numbered(1500)));
    let expected = DEFAULT.score_all(&found[1..5].iter().map(|row| row[1].as_str()).collect::<Vec<_>>()).unwrap();
    for (row, score) in found[1..].iter().zip(expected.iter().cycle()) {
        for (pair, label) in row[2..].chunks(2).zip(&score.labels) {
            assert!((pair[0].parse::<f32>().unwrap() - label.probability).abs() < 1e-4, "{row:?}");
            assert_eq!((pair[0].len(), pair[1].as_str()), ("0.12345".len(), label.verdict.as_str()));
        }
    }
}

#[test]
fn scores_the_text_of_html_and_keeps_the_cell_and_the_round() {
    let found = objects(&stdout(&["score", "tests/fixtures/exports/expertiza.csv", "--format", "jsonl"]));
    assert_eq!(found.iter().map(|row| &row["round"]).collect::<Vec<_>>(), ["1", "1", "2", "2"]);
    assert_eq!(found[2]["problem_verdict"], "no");
    assert_eq!(found[3]["Answer / Comment"], "<p>Much&nbsp;better.</p>");
    let expected = DEFAULT.score_all(&["Much better."]).unwrap()[0].labels[0].probability;
    assert!((found[3]["p_problem"].as_f64().unwrap() - f64::from(expected)).abs() < 1e-4);
}

#[test]
fn says_why_a_comment_was_not_judged() {
    let found = cells(&score("text\n这篇文章的结构很清楚，但是图表没有标题。\nThe chart has no title.\n", &[]));
    assert_eq!(found.iter().map(|row| row.last().unwrap()).collect::<Vec<_>>(), ["reason", "not-english", ""]);
}

#[test]
fn clobbers_no_column_of_the_input() {
    let file = "text,P_Problem,reason,note,note,note_2\nDull,a,b,c,d,e\n";
    let found = cells(&score(file, &[]));
    assert_eq!(found.iter().map(|row| &row[..6]).collect::<Vec<_>>(), cells(file));
    assert_eq!([&found[0][6], found[0].last().unwrap()], ["p_problem_2", "reason_2"]);
    let object = &objects(&score(file, &["--format", "jsonl"]))[0];
    assert_eq!(["reason", "note", "note_3", "note_2"].map(|key| &object[key]), ["b", "c", "d", "e"]);
}

#[test]
fn json_keeps_its_types_and_digits() {
    let members = r#"{"id":123456789012345678901234567890,"tags":[1.10,null],"text":"Dull""#;
    let line = score(&format!("{members}}}\n"), &["--format", "jsonl"]);
    assert!(line.starts_with(members), "{line}");
    assert_eq!(objects(&line)[0].get("reason"), Some(&json!(null)));
}

#[test]
fn formulas_and_escape_codes_stay_text() {
    let file = "text,@sum\n=cmd|' /c calc'!A0,-1\nRed\x1b[31m \u{9b}2J,+A1\n";
    let found = cells(&score(file, &[]));
    let expected = [["text", "'@sum"], ["'=cmd|' /c calc'!A0", "-1"], [r"Red\u{1b}[31m \u{9b}2J", "'+A1"]];
    assert_eq!(found.iter().map(|row| &row[..2]).collect::<Vec<_>>(), expected);
    let lines = score(file, &["--format", "jsonl"]);
    assert!(!lines.contains(['\x1b', '\u{9b}']));
    assert_eq!(
        objects(&lines).iter().map(|row| &row["text"]).collect::<Vec<_>>(),
        ["=cmd|' /c calc'!A0", "Red\x1b[31m \u{9b}2J"]
    );
}

#[test]
fn each_control_is_spelled_out_even_when_alone_in_its_cell() {
    let is_layout = |letter: &char| "\t\n\r".contains(*letter);
    let controls = ('\u{1}'..'\u{a0}').filter(|letter| letter.is_control() && !is_layout(letter));
    let controls: Vec<_> = controls.chain(['\u{202d}', '\u{202e}']).collect();
    let rows = controls.iter().map(|control| format!("The second figure{control} has no caption.\n"));
    let scratch = Scratch::new();
    let scored = stdout(&["score", &scratch.write("controls.csv", format!("text\n{}", rows.collect::<String>()))]);
    for control in controls {
        assert!(!scored.contains(control) && scored.contains(&control.escape_unicode().to_string()), "{control:?}");
    }
}

#[test]
fn the_extension_chooses_the_format() {
    let scratch = Scratch::new();
    let written = |name, flags: &[&str]| {
        assert_eq!(stdout(&[&["score", PLAIN, "-o", &scratch.path(name)], flags].concat()), "");
        fs::read_to_string(scratch.path(name)).unwrap()
    };
    assert_eq!(objects(&written("a.JSONL", &[])).len(), 5);
    assert_eq!(written("a.csv", &[]), stdout(&["score", PLAIN]));
    assert!(written("b.jsonl", &["--format", "csv", "--bom"]).starts_with("\u{feff}text,problem,"));
    assert_refused(&["score", PLAIN, "-o", &scratch.path("a.xlsx")], ".csv or .jsonl");
}

#[test]
fn quiet_prints_nothing_but_the_result() {
    let output = peerhint(&["score", PLAIN, "--quiet"]);
    assert_eq!((cells(str::from_utf8(&output.stdout).unwrap()).len(), output.stderr), (6, Vec::new()));
}

#[test]
fn never_overwrites_its_input_under_any_name() {
    let scratch = Scratch::new();
    let (file, link) = (scratch.write("in.csv", numbered(3)), scratch.path("link.csv"));
    fs::hard_link(&file, &link).unwrap();
    for output in [&file, &link, &scratch.path("./in.csv")] {
        assert_refused(&["score", &file, "-o", output], "would overwrite the input");
    }
    let from_stdin = command(&["score", "-", "-o", &file]).stdin(fs::File::open(&file).unwrap()).output();
    let appending = command(&["score", &file]).stdout(fs::File::options().append(true).open(&file).unwrap()).output();
    assert_eq!([from_stdin, appending].map(|output| output.unwrap().status.code()), [Some(1); 2]);
    assert_eq!(fs::read_to_string(&file).unwrap(), numbered(3));
}

#[test]
fn a_bad_row_leaves_the_old_output_as_it_was() {
    let scratch = Scratch::new();
    let (file, output) = (scratch.write("in.csv", numbered(600) + "600,\"Open\n"), scratch.write("out.csv", "old"));
    assert_refused(&["score", &file, "-o", &output], "in.csv: row 602: the quote");
    assert_eq!(fs::read_to_string(&output).unwrap(), "old");
    assert_eq!(scratch.names(), ["in.csv", "out.csv"]);
}

/// Rows that are long and quick to score.
fn padded(rows: usize) -> String {
    format!("Fine,{}\n", "a".repeat(10_000)).repeat(rows)
}

#[test]
fn a_killed_run_leaves_no_file() {
    let scratch = Scratch::new();
    let mut child = piped(&["score", "-", "-o", &scratch.path("out.csv")]);
    // This is far more than a pipe holds, so the run is under way once it is written.
    write!(child.stdin.as_mut().unwrap(), "text,note\n{}", padded(1000)).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.names(), [""; 0]);
}

#[test]
fn streams_an_endless_input_and_stops_in_peace_when_its_reader_leaves() {
    let mut child = piped(&["score", "-"]);
    let mut input = child.stdin.take().unwrap();
    let feeder = std::thread::spawn(move || {
        input.write_all(b"text,note\n").unwrap();
        while input.write_all(padded(10).as_bytes()).is_ok() {}
    });
    child.stdout.take().unwrap().read_exact(&mut [0; 50_000]).unwrap();
    let output = child.wait_with_output().unwrap();
    feeder.join().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
