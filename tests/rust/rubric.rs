//! `peerhint rubric train`, `score`, `evaluate` and `export`.

use std::collections::BTreeMap;

use peerhint::file::ModelFile;
use peerhint::rubric::Scorer;
use peerhint::train::rubric::METHODS;

use crate::support::{Scratch, assert_refused, fixture, json, peerhint, stdout};

pub const REPORTS: &str = "examples/rubric/reports.csv";
/// The smallest encoder with real weights.
const ENCODER: &str = "google/bert_uncased_L-2_H-128_A-2";

pub type Row = BTreeMap<String, String>;

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn reports() -> Vec<Row> {
    rows(&std::fs::read_to_string(fixture("../../examples/rubric/reports.csv")).unwrap())
}

pub fn write(scratch: &Scratch, name: &str, rows: &[Row]) -> String {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(rows[0].keys()).unwrap();
    rows.iter().for_each(|row| csv.write_record(row.values()).unwrap());
    scratch.write(name, csv.into_inner().unwrap())
}

/// The reports with some cells of one column changed. The first report is in row 2.
fn changed(scratch: &Scratch, column: &str, cells: &[(usize, &str)]) -> String {
    let mut rows = reports();
    cells.iter().for_each(|&(row, cell)| _ = rows[row - 2].insert(column.to_owned(), cell.to_owned()));
    write(scratch, "changed.csv", &rows)
}

fn train(scratch: &Scratch, file: &str, flags: &[&str]) -> (String, String) {
    let model = scratch.path("rubric.phm");
    let output = peerhint(&[&["rubric", "train", file, "-o", &model], flags].concat());
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{flags:?}: {notes}");
    (model, notes)
}

fn score(file: &str, model: &str) -> Vec<Row> {
    rows(&stdout(&["rubric", "score", file, "--model", model]))
}

const RIDGE: [&str; 4] = ["--score", "claim", "--method", "ridge"];

#[test]
fn every_method_learns_the_rubric() {
    let methods = METHODS.iter().map(|method| method.name).collect::<Vec<_>>().join(",");
    let flags = ["--score", "total", "--folds", "fold", "--encoder", ENCODER, "--set", "width=32,epsilon=1", "--json"];
    let result = json(&[&["rubric", "evaluate", REPORTS, "--method", &methods], &flags[..]].concat());
    for method in METHODS {
        let own = &result["criteria"]["total"]["methods"][method.name];
        let kappa = own["quadratic_kappa"]["value"].as_f64().unwrap();
        let least = if method.name == "auto" { 0.7 } else { 0.3 };
        assert!(kappa > least, "{}: {kappa}", method.name);
        let counts = own["confusion"].as_array().unwrap().iter().flat_map(|row| row.as_array().unwrap());
        assert_eq!(counts.map(|count| count.as_u64().unwrap()).sum::<u64>(), 60);
    }
}

#[test]
fn evaluate_makes_ten_splits_and_compares_two_raters() {
    let flags = ["--raters", "claim,evidence", "--json"];
    let result = json(&[&["rubric", "evaluate", REPORTS], &RIDGE[..], &flags].concat());
    let claim = &result["criteria"]["claim"];
    assert_eq!(claim["methods"]["length"]["quadratic_kappa"]["splits"].as_array().unwrap().len(), 10);
    let counts =
        claim["methods"]["ridge"]["confusion"].as_array().unwrap().iter().flat_map(|row| row.as_array().unwrap());
    assert_eq!(counts.map(|count| count.as_u64().unwrap()).sum::<u64>(), 10 * 18);
    let same = reports().iter().filter(|row| row["claim"] == "1" && row["evidence"] == "1").count();
    assert_eq!(claim["raters"]["confusion"][0][0], same);
}

#[test]
fn scores_several_criteria_on_their_own_scales_and_names_the_nearest_examples() {
    let scratch = Scratch::new();
    let flags = ["--score", "claim,band", "--levels", "weak,fair,strong", "--encoder", ENCODER];
    let (model, _) = train(&scratch, REPORTS, &flags);
    let scored = score(REPORTS, &model);
    for name in ["claim", "band"] {
        assert!(scored.iter().filter(|row| row[&format!("predicted_{name}")] == row[name]).count() > 40);
        for row in &scored {
            assert!(
                row[&format!("nearest_{name}")].starts_with(&format!("{} ({}); ", row["id"], row[name])),
                "{row:?}"
            );
        }
    }
    let is_nearest =
        |row: &Row| row["estimated_claim"].parse::<f64>().unwrap().round().to_string() == row["predicted_claim"];
    assert!(scored.iter().all(is_nearest));
}

#[test]
fn corel_gives_the_rounded_mean_of_the_seven_neighbours_that_it_names() {
    let scratch = Scratch::new();
    let (model, _) = train(
        &scratch,
        REPORTS,
        &["--score", "claim", "--method", "corel-cnn", "--encoder", ENCODER, "--set", "width=32"],
    );
    for row in score(REPORTS, &model) {
        let scores: Vec<f64> = row["nearest_score"].split("; ").map(|example| example[5..6].parse().unwrap()).collect();
        assert_eq!(scores.len(), 7);
        assert_eq!((scores.iter().sum::<f64>() / 7.0).round().to_string(), row["predicted_score"]);
    }
    assert_refused(&["rubric", "export", &model, "-o", &scratch.path("public.phm")], "--keep-encodings");
}

#[test]
fn a_model_holds_no_text_and_its_export_no_examples() {
    let scratch = Scratch::new();
    let file = changed(
        &scratch,
        "text",
        &[(2, "zorbanek measured it"), (3, "zorbanek measured it"), (4, "zorbanek measured it")],
    );
    let ((model, _), public) = (train(&scratch, &file, &RIDGE), scratch.path("public.phm"));
    stdout(&["rubric", "export", &model, "-o", &public]);
    let [private_bytes, public_bytes] = [&model, &public].map(|path| std::fs::read(path).unwrap());
    let holds = |bytes: &[u8], text: &str| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    assert!(!holds(&private_bytes, "seedling") && holds(&private_bytes, "R17"));
    assert!(!holds(&public_bytes, "R17") && !holds(&public_bytes, "changed.csv"));
    assert!(ModelFile::open(&public_bytes).unwrap().matrix_names().all(|name| !name.contains("examples")));
    // Three copies of one text do not make its words common.
    assert!(Scorer::from_bytes(&public_bytes).unwrap().score("zorbanek").unwrap().grades.is_err());
    for (private, public) in score(REPORTS, &model).iter().zip(score(REPORTS, &public)) {
        assert_eq!((&private["estimated_score"], ""), (&public["estimated_score"], public["nearest_score"].as_str()));
    }
}

#[test]
fn a_text_with_nothing_to_go_on_gets_a_reason_and_no_score() {
    let scratch = Scratch::new();
    let german = "Die Pflanzen in der Sonne wuchsen schneller, weil sie mehr Licht bekamen.";
    let drafts =
        scratch.write("drafts.csv", format!("id,text\na,\nb,?!\nc,xqzt vrrk\nd,\"{german}\"\ne,The plants grew.\n"));
    for flags in [&RIDGE[..], &["--score", "claim", "--method", "corel-lstm", "--encoder", ENCODER, "--set", "width=8"]]
    {
        let scored = score(&drafts, &train(&scratch, REPORTS, flags).0);
        let reasons: Vec<_> = scored.iter().map(|row| row["reason"].as_str()).collect();
        assert_eq!(reasons, ["empty", "empty", "no-known-words", "no-known-words", ""]);
        assert!(scored.iter().all(|row| row["predicted_score"].is_empty() != row["reason"].is_empty()));
    }
}

#[test]
fn the_end_of_a_long_report_counts() {
    let scratch = Scratch::new();
    // Only the last sentence, some thousand pieces in, tells the levels apart.
    let report = |at: usize| {
        format!(
            "{},{}{}\n",
            at % 2,
            "We grew the beans. ".repeat(200 + at / 2),
            ["Cats eat fish.", "Light drives growth."][at % 2]
        )
    };
    let file = scratch.write("long.csv", "score,text\n".to_owned() + &(0..30).map(report).collect::<String>());
    let result =
        json(&["rubric", "evaluate", &file, "--encoder", ENCODER, "--stack", "embedding", "--splits", "2", "--json"]);
    assert!(result["criteria"]["score"]["methods"]["auto"]["quadratic_kappa"]["value"].as_f64().unwrap() > 0.7);
}

#[test]
fn rows_that_teach_nothing_are_named_and_the_rest_are_learnt() {
    let scratch = Scratch::new();
    let cases = [
        ("text", (5, ""), "row 5: left out"),
        ("text", (61, "Class average"), "row 61: left out"),
        ("claim", (7, ""), "row 7: no score"),
        ("claim", (7, "NaN"), "row 7: no score"),
        ("claim", (9, "5"), "row 9: the only example of its level"),
    ];
    for (column, cell, note) in cases {
        let (model, notes) =
            train(&scratch, &changed(&scratch, column, &[cell]), &["--score", "claim", "--stack", "ridge,svr"]);
        assert!(notes.contains(note), "{notes}");
        assert!(
            score(REPORTS, &model)
                .iter()
                .all(|row| (1.0..=5.0).contains(&row["estimated_score"].parse::<f64>().unwrap()))
        );
    }
}

#[test]
fn a_score_that_cannot_be_right_stops_the_run_with_its_row() {
    let scratch = Scratch::new();
    let cases = [
        ("good", "not a number"),
        ("inf", "not a number"),
        ("04-Mar", "date"),
        ("99", "far from"),
        ("1/2", "same number"),
    ];
    for (cell, cause) in cases {
        let args = ["rubric", "evaluate", &changed(&scratch, "claim", &[(12, cell)]), "--score", "claim"];
        assert_refused(&args, "row 12");
        assert_refused(&args, cause);
    }
    let same: Vec<_> = (2..62).map(|row| (row, "3")).collect();
    assert_refused(&["rubric", "evaluate", &changed(&scratch, "claim", &same), "--score", "claim"], "the same score");
}

#[test]
fn a_code_for_missing_is_caught_however_common_and_listed_numbers_keep_their_values() {
    let scratch = Scratch::new();
    let file = changed(&scratch, "claim", &(20..30).map(|row| (row, "99")).collect::<Vec<_>>());
    let evaluate = [&["rubric", "evaluate", &file, "--json"], &RIDGE[..]].concat();
    assert_refused(&evaluate, "row 20");
    let result = json(&[&evaluate[..], &["--levels", "1,2,3,4,99"]].concat());
    assert_eq!(result["criteria"]["claim"]["levels"], serde_json::json!([1, 2, 3, 4, 99]));
}

#[test]
fn copies_of_one_text_do_not_put_its_rare_word_among_the_stems() {
    let scratch = Scratch::new();
    let common: String = (0..30_000).map(|at| format!("w{at} {} 1\n", at % 7)).collect();
    let vectors = scratch.write("vectors.txt", common + "zorbanek 1 2\nlight 2 1\n");
    let file = changed(&scratch, "text", &[2, 3, 4].map(|row| (row, "zorbanek measured it")));
    let (model, _) =
        train(&scratch, &file, &["--score", "claim", "--method", "lstm", "--vectors", &vectors, "--set", "width=2"]);
    assert!(ModelFile::open(&std::fs::read(model).unwrap()).unwrap().text("stems").unwrap().ends_with("w29999\nlight"));
}

#[test]
fn any_way_of_writing_the_scale_gives_the_same_model() {
    let scratch = Scratch::new();
    let predictions = |names: [&str; 4]| {
        let mut rows = reports();
        rows.iter_mut()
            .for_each(|row| _ = row.insert("claim".into(), names[row["claim"].parse::<usize>().unwrap() - 1].into()));
        let scored = score(REPORTS, &train(&scratch, &write(&scratch, "scale.csv", &rows), &RIDGE).0);
        scored.iter().map(|row| row["predicted_score"].parse::<f64>().unwrap()).collect::<Vec<_>>()
    };
    let plain = predictions(["1", "2", "3", "4"]);
    let cases = [
        (["1/4", "2/4", "3 / 4", "4/4"], 1.0, 0.0),
        (["−0,5", "0", "0,5", "1"], 0.5, -1.0),
        (["25%", "50%", "75%", "100%"], 25.0, 0.0),
    ];
    for (names, scale, shift) in cases {
        assert_eq!(predictions(names), plain.iter().map(|score| score * scale + shift).collect::<Vec<_>>());
    }
}

#[test]
fn a_folder_with_a_sheet_gives_what_a_table_does() {
    let (scratch, folder) = (Scratch::new(), Scratch::new());
    let mut sheet = "Week 4\nFile;Claim\n".to_owned();
    for (at, row) in reports().iter().enumerate() {
        let utf16 = format!("\u{feff}{}\r\n", row["text"]).encode_utf16().flat_map(u16::to_le_bytes).collect();
        folder.write(&format!("{}.txt", row["id"]), if at % 3 == 0 { utf16 } else { row["text"].clone().into_bytes() });
        sheet += &format!("{}{};{}\n", row["id"].to_lowercase(), if at % 2 == 0 { ".txt" } else { "" }, row["claim"]);
    }
    folder.write("R02.docx", b"PK\x03\x04");
    let estimates = |rows: Vec<Row>| rows.iter().map(|row| row["estimated_score"].clone()).collect::<Vec<_>>();
    let expected = estimates(score(REPORTS, &train(&scratch, REPORTS, &RIDGE).0));
    let (texts, path) = (folder.path(""), scratch.write("scores.csv", &sheet));
    let (model, _) = train(&scratch, &texts, &[&RIDGE[..], &["--score-sheet", &path]].concat());
    assert_eq!(estimates(score(&texts, &model)), expected);

    for (cell, cause) in [("R99", "no file \"R99\""), ("R02.docx", "Word file"), ("../R01.txt", "another folder")] {
        let args = [
            "rubric",
            "evaluate",
            &texts,
            "--score",
            "claim",
            "--score-sheet",
            &scratch.write("bad.csv", format!("{sheet}{cell};2\n")),
        ];
        assert_refused(&args, "row 63");
        assert_refused(&args, cause);
    }
    assert_refused(&["rubric", "score", &texts, "--model", &model, "-o", &folder.path("R01.txt")], "would overwrite");
}

#[test]
fn each_kind_of_model_points_to_its_own_command() {
    let scratch = Scratch::new();
    let (model, _) = train(&scratch, REPORTS, &RIDGE);
    assert_refused(&["score", REPORTS, "--model", &model], "peerhint rubric score");
    assert_refused(&["rubric", "score", REPORTS, "--model", "svm"], "peerhint score");
    assert!(stdout(&["inspect", &model]).contains("claim (1, 2, 3, 4), by ridge 1.00"));
}
