//! `peerhint rubric audit`: the list, the blind sheet, and the sheets that come back.

use crate::rubric::{REPORTS, Row, reports, rows, write};
use crate::support::{Scratch, assert_refused, json, stdout};

const FLAGS: [&str; 4] = ["--score", "claim", "--stack", "ridge,svr"];

/// The list's path, the list and the blind sheet.
fn audit(scratch: &Scratch, name: &str, flags: &[&str]) -> (String, Vec<Row>, Vec<Row>) {
    let [list, sheet] = ["list", "sheet"].map(|kind| scratch.path(&format!("{name}-{kind}.csv")));
    stdout(&[&["rubric", "audit", REPORTS, "-o", &list, "--blind", &sheet], &FLAGS[..], flags].concat());
    let [listed, blind] = [&list, &sheet].map(|path| rows(&std::fs::read_to_string(path).unwrap()));
    (list, listed, blind)
}

#[test]
fn scores_that_are_two_levels_off_come_in_the_top_fifth() {
    let (scratch, mut reports) = (Scratch::new(), reports());
    let mut wrong = Vec::new();
    for row in reports.iter_mut().step_by(10) {
        let claim: u8 = row["claim"].parse().unwrap();
        row.insert("claim".to_owned(), if claim > 2 { claim - 2 } else { claim + 2 }.to_string());
        wrong.push(row["id"].clone());
    }
    let list = rows(&stdout(&[&["rubric", "audit", &write(&scratch, "wrong.csv", &reports)], &FLAGS[..]].concat()));
    assert_eq!(list.len(), 60);
    assert!(list[..12].iter().filter(|row| wrong.contains(&row["id"]) && row["flagged"] == "yes").count() >= 4);
}

#[test]
fn the_blind_sheet_mixes_doubtful_texts_with_controls_and_gives_nothing_away() {
    let scratch = Scratch::new();
    let (_, list, sheet) = audit(&scratch, "a", &["--doubtful", "8", "--controls", "6"]);
    assert_eq!(Vec::from_iter(sheet[0].keys()), ["code", "text", "your claim (1 2 3 4)"]);
    let entry = |row: &Row| list.iter().find(|listed| listed["code"] == row["code"]).unwrap();
    for row in &sheet {
        assert_eq!(row["your claim (1 2 3 4)"], "");
        assert!(reports().iter().any(|report| report["id"] == entry(row)["id"] && report["text"] == row["text"]));
        assert_eq!(entry(row)["group"] == "control", entry(row)["score"] == entry(row)["predicted_score"]);
    }
    assert!(sheet.len() == 14 && list[..8].iter().all(|row| row["group"] == "doubtful"));
    assert!(sheet.chunk_by(|a, b| entry(a)["group"] == entry(b)["group"]).count() > 2);

    let again = ["rubric", "audit", REPORTS, "--blind", &scratch.path("a-sheet.csv")];
    assert_refused(&again, "may have been filled in");
    assert_refused(
        &["rubric", "audit", REPORTS, "-o", &scratch.path("x.csv"), "--blind", &scratch.path("./x.csv")],
        "a file each",
    );
}

#[test]
fn returned_sheets_are_compared_with_each_other_the_original_and_the_model() {
    let scratch = Scratch::new();
    let (path, list, sheet) = audit(&scratch, "a", &["--doubtful", "8", "--controls", "6"]);
    // Each coder copies one column of the list, and sorts the sheet.
    let fill = |name: &str, column: &str| {
        let mut filled = sheet.clone();
        for row in &mut filled {
            let score = &list.iter().find(|listed| listed["code"] == row["code"]).unwrap()[column];
            row.insert("your claim (1 2 3 4)".to_owned(), score.clone());
        }
        filled.sort_by_key(|row| row["text"].clone());
        write(&scratch, name, &filled)
    };
    let [loyal, swayed, also] = [("1.csv", "score"), ("2.csv", "predicted_score"), ("3.csv", "predicted_score")]
        .map(|(name, column)| fill(name, column));
    let result =
        &json(&["rubric", "audit", &path, "--json", "--returned", &loyal, &swayed, &also])["criteria"]["claim"];
    let perfect =
        result["pairs"].as_array().unwrap().iter().filter(|pair| pair["agreement"]["linear_kappa"]["value"] == 1.0);
    let perfect: Vec<_> = perfect.map(|pair| pair["between"].clone()).collect();
    assert_eq!(
        serde_json::json!(perfect),
        serde_json::json!([[loyal, "original"], [swayed, also], [swayed, "model"], [also, "model"]])
    );
    assert_eq!(
        result["changes"],
        serde_json::json!({ "control": { "unchanged": 6 }, "doubtful": { "towards the model": 8 } })
    );

    let broken: Vec<Row> =
        list.iter().cloned().map(|row| row.into_iter().chain([("id".into(), "two\nlines".into())]).collect()).collect();
    let printed = stdout(&["rubric", "audit", &write(&scratch, "broken.csv", &broken), "--returned", &loyal]);
    assert_eq!(printed.lines().filter(|line| line.starts_with("  two lines")).count(), 14);

    let (other, ..) = audit(&scratch, "b", &["--doubtful", "8", "--controls", "6", "--repeats", "2"]);
    assert_refused(&["rubric", "audit", &other, "--returned", &loyal], "another audit");
}
