//! `peerhint report`. The statistics have their own tests, in `src/report`.

use std::fs::read_to_string;

use peerhint::coaching::Norms;

use crate::support::{Scratch, assert_refused, peerhint, stdout};

const CLASS: &str = "examples/class-export.csv";

fn page(args: &[&str]) -> String {
    stdout(&[&["report", "-o", "-"], args].concat())
}

/// Every record that the page's script draws comments from.
fn records(html: &str) -> Vec<serde_json::Value> {
    let blocks = html.split("data-block>").skip(1).map(|block| block.split_once("</script>").unwrap().0);
    blocks.flat_map(|json| serde_json::from_str::<Vec<_>>(json).unwrap()).collect()
}

#[test]
fn one_command_takes_an_expertiza_export_to_a_page_counts_and_norms() {
    let scratch = Scratch::new();
    let [html, csv, norms] = ["report.html", "reviewers.csv", "norms.json"].map(|name| scratch.path(name));
    let output = peerhint(&["report", CLASS, "-o", &html, "--csv", &csv, "--norms", &norms]);
    assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("read 400 rows, skipped 3"));

    let html = read_to_string(html).unwrap();
    for section in ["glance", "reviewers", "questions", "reviewees", "rounds", "unexplained", "harsh", "copied"] {
        assert!(html.contains(&format!("<section id=\"{section}\">")), "{section}");
    }
    assert!(html.contains("25 reviewers · 10 reviewees · 4 questions · 2 rounds"));
    assert!(!html.contains("examples/") && !html.contains("http:") && !html.contains("https:"));

    let csv = read_to_string(csv).unwrap();
    assert_eq!(csv.lines().count(), 26);
    assert!(csv.lines().nth(1).unwrap().starts_with("student01,4,"), "{csv}");

    let norms = read_to_string(norms).unwrap();
    assert_eq!(Norms::from_json(&norms).unwrap().reviews, 100);
    assert!(!norms.contains("student") && !norms.contains("team"));
}

#[test]
fn a_file_of_only_comments_gets_a_report_that_says_what_is_missing() {
    let scratch = Scratch::new();
    let file = scratch.write("plain.csv", "text\nThe chart is missing.\nGreat essay.\nNo\n");
    let html = page(&[&file]);
    assert!(html.contains("<strong>33%</strong> <span>name a problem</span>") && html.contains("<svg"));
    let (_, absent) = html.split_once("<section id=\"absent\">").unwrap();
    for flag in ["--reviewer", "--reviewee", "--question", "--round", "--score"] {
        assert!(absent.contains(&format!("{flag} COLUMN")), "{flag}");
    }
    assert!(page(&[&file, "--model", "svm"]).contains("needs a model with the label “harsh”"));
}

#[test]
fn each_comment_keeps_its_own_marks_across_chunks() {
    let scratch = Scratch::new();
    let text = |at: usize| if at % 7 == 3 { "😀 The intro is great. The chart is missing." } else { "Yes." };
    let rows: String = (0..6000).map(|at| format!("{}\n", text(at))).collect();
    let records = records(&page(&[&scratch.write("many.csv", format!("text\n{rows}"))]));
    assert_eq!(records.len(), 6000);
    for (at, record) in records.iter().enumerate() {
        let problems = record[5].as_array().unwrap().iter().filter(|mark| mark[2][0] == 0);
        let spans: Vec<_> = problems.map(|mark| [&mark[0], &mark[1]].map(|end| end.as_u64().unwrap())).collect();
        assert_eq!(spans, if at % 7 == 3 { vec![[23, 44]] } else { vec![] }, "{record}");
    }
}

#[test]
fn flags_name_unusual_columns_and_the_scale() {
    let scratch = Scratch::new();
    let file = scratch.write("odd.csv", "von,an,Punkte,text\nr1,t1,4,Great essay.\nr2,t1,4,The chart is missing.\n");
    let html = page(&[&file, "--reviewer", "von", "--reviewee", "2", "--score", "punkte", "--max-score", "10"]);
    assert!(html.contains("2 reviewers · 1 reviewee") && html.contains("1 of 2 low scores"));
}

#[test]
fn compares_the_rounds_that_section_rows_mark() {
    let html = page(&[CLASS, "--compare", "round"]);
    assert!(html.contains("clustered by reviewer") && html.contains("percentage points ("));
    assert_refused(&["report", CLASS, "-o", "-", "--compare", "section"], "choose with --compare from");
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let scratch = Scratch::new();
    let plain = scratch.write("plain.csv", "text\nFine.\n");
    let scored = scratch.write("scored.csv", "score,text\n3,Fine.\nthree,Fine.\n");
    let headed = scratch.write("headed.csv", "text\n");
    let (html, other) = (scratch.path("report.html"), scratch.path("other"));
    assert_refused(&["report", &plain, "-o", &html, "--csv", &other], "names the reviewer");
    assert_refused(&["report", &plain, "-o", &html, "--norms", &other], "names the reviewer");
    assert_refused(&["report", &plain, "-o", &html, "--csv", &html], "two outputs");
    assert_refused(&["report", &plain, "-o", &html, "--csv", &plain], "would overwrite the input");
    assert_refused(&["report", &scored, "-o", &html], "row 3");
    assert_refused(&["report", &headed, "-o", &html], "no comments");
    assert_eq!(scratch.names(), ["headed.csv", "plain.csv", "scored.csv"]);
    assert_eq!(read_to_string(plain).unwrap(), "text\nFine.\n");
}
