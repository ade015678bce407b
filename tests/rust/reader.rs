//! The reader, through the library.

use std::io::{Cursor, Write};

use peerhint::data::limits::{MAX_CELL, MAX_ROW, MAX_UNPACKED};
use peerhint::data::{Error, Examples, Options, Role, Row, Table, Votes, Zero};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::fixture;

fn export(name: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("exports/{name}"))).unwrap()
}

fn rows(file: &[u8]) -> Result<Vec<Row>, Error> {
    Table::open(file, &Options::default())?.collect()
}

fn texts(file: impl AsRef<[u8]>) -> Vec<String> {
    rows(file.as_ref()).unwrap().iter().map(|row| row.text().into_owned()).collect()
}

fn examples(file: impl AsRef<[u8]>, options: &Options) -> Result<Examples, Error> {
    Examples::read(&mut Table::open(file.as_ref(), options)?, &[])
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, parts: &[&str]) {
    let message = examples(file, &Options::default()).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// Each row as `reviewer|reviewee|question|round|score/maximum|comment`, then the counts.
fn reviews(file: &[u8]) -> Vec<String> {
    let mut table = Table::open(file, &Options::default()).unwrap();
    let roles = table.roles().unwrap();
    let show = |number: Result<Option<f64>, Error>| number.unwrap().map(|n| n.to_string()).unwrap_or_default();
    let describe = |row: Row| {
        let question = roles.question(&row);
        let who = [roles.reviewer(&row), roles.reviewee(&row), question.as_deref(), roles.round(&row)];
        let who = who.map(Option::unwrap_or_default).join("|");
        format!("{who}|{}/{}|{}", show(roles.score(&row)), show(roles.max_score(&row)), row.text())
    };
    let mut lines: Vec<_> = table.by_ref().map(Result::unwrap).map(describe).collect();
    lines.push(table.counts().to_string());
    lines
}

fn csv(rows: &[Vec<String>], delimiter: u8, terminator: csv::Terminator) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).terminator(terminator).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tar_gz(name: &str, bytes: &[u8], claimed_size: usize) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    let mut header = tar::Header::new_ustar();
    header.set_size(claimed_size as u64);
    tar.append_data(&mut header, name, bytes).unwrap();
    tar.into_inner().unwrap().finish().unwrap()
}

const WORKSHOP: &str = "activities/workshop_1/workshop.xml";

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let (a, b) = ("The café’s menu, sadly, is missing.", "Good “before” photos.");
    let clean = examples(format!("text,problem\n\"{a}\",1\n{b},0\n"), &Options::default()).unwrap();
    let windows = |text: String| encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
    let files = [
        windows(format!("Comment;Problem\r\n{a};Yes\r\n{b};No\r\n")),
        windows(format!("\"Comments\",\"Problem\"\r\"{a}\",1\r\"{b}\",-1\r")),
        format!("\u{feff}TEXT\tPROBLEM\n{a}\tTRUE\n{b}\tFALSE").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("Comments\nExported,2026\n\ntext,problem\n\"{a}\",1.0\n,\n{b},0.0,\n").into(),
        format!("problem, text\n1, \"{a}\"\n0, {b}\n").into(),
        format!("text§problem\n{a}§1\n{b}§0\n").into(),
        format!("{{\"text\":\"{a}\",\"problem\":true}}\n\n{{\"problem\":0,\"text\":\"{b}\"}}\n").into(),
        format!("[{{\"text\":\"{a}\",\"problem\":1}},{{\"text\":\"{b}\",\"problem\":\"no\"}}]").into(),
    ];
    assert_eq!(clean.rows[0].tags, [Some(Votes { yes: 0, no: 0, label: Some(true) })]);
    for file in files {
        assert_eq!(examples(&file, &Options::default()).unwrap(), clean, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn the_encoding_is_found_from_accents_far_down_the_file() {
    let file = format!("text\n{}The café’s door won’t open.\n", "Fine.\n".repeat(50_000));
    assert_eq!(texts(encoding_rs::WINDOWS_1252.encode(&file).0)[50_000], "The café’s door won’t open.");
}

#[test]
fn expertiza_exports_give_their_roles_under_any_separator() {
    let file = export("expertiza.csv");
    let expected = [
        "r1|team1|Is the load test sound?|1|2/|The weights aren’t listed.\nAdd a table.",
        "r2|team1|Is the load test sound?|1|5/|",
        "r1|team2|Is the load test sound?|2|4/|Neat use of Vec<Beam>.",
        "read 3 rows, skipped 3 (1 above the header, 2 marking a section)",
    ];
    for delimiter in *b",\t ~" {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
        for record in csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(&*file).records() {
            writer.write_record(&record.unwrap()).unwrap();
        }
        assert_eq!(reviews(&writer.into_inner().unwrap()), expected, "{:?}", char::from(delimiter));
    }
}

#[test]
fn canvas_gives_only_what_each_reviewer_wrote() {
    let counts = "read 1 row, skipped 2 (1 with no comment, 1 not written by a reviewer)";
    assert_eq!(reviews(&export("canvas.json")), ["Student 5 (5)|7|||/|The map has no scale.", counts]);
    assert_refused(r#"[{"assessor_id":1,"asset_id":2}]"#, &["include[]=submission_comments"]);
}

#[test]
fn moodle_backups_give_assessments_and_not_practice() {
    let xml = export("workshop.xml");
    let expected = [
        "5|7|Is it legible?|Posters|4/10|Fonts < 12 pt are too small.",
        "5|7|Overall feedback|Posters|/|Bold & clear.",
        "read 2 rows, skipped 1 (1 with no comment)",
    ];
    for file in [&xml, &zip(&[(WORKSHOP, &xml)]), &tar_gz(WORKSHOP, &xml, xml.len())] {
        assert_eq!(reviews(file), expected);
    }
    let bare = b"<activity><workshop><submissions/></workshop></activity>";
    assert_refused(zip(&[(WORKSHOP, bare)]), &["without user data"]);
}

#[test]
fn a_workbook_gives_the_sheet_with_comments() {
    let file = export("workbook.xlsx");
    let counts = "read 2 rows, skipped 3 (2 above the header, 1 empty)";
    assert_eq!(reviews(&file), ["17||||/|The façade has no door.", "18||||/|Tidy drawings.", counts]);
    assert_eq!(rows(&file).unwrap().iter().map(Row::number).collect::<Vec<_>>(), [4, 6]);
}

#[test]
fn html_becomes_text_and_code_stays_as_typed() {
    let text = |cell: &str| texts(serde_json::json!({ "text": cell }).to_string()).remove(0);
    assert_eq!(text("<ul>\n<li>No&nbsp;title</li><li>Two\nlinks <b>fail</b></li></ul>"), "No title\nTwo links fail");
    assert_eq!(text("<p>if a<b then List<Order> is empty</p>"), "if a<b then List<Order> is empty");
    assert_eq!(text("It won&#39;t run for x < 3"), "It won't run for x < 3");
    for plain in ["x < 3 and y > 0", "Use a <div> here", "See ?a=1&copy=2", "<script>alert(1)</script>"] {
        assert_eq!(text(plain), plain);
    }
}

#[test]
fn bad_files_give_the_row_and_the_cause() {
    assert_refused("text,problem\na,1\n\"b,0\nc,1\n", &["row 3", "never closed"]);
    assert_refused("text,problem\n\"a,1\nb,0\n\"c, d\",1\n", &["row 2", "never closed"]);
    assert_refused("text,problem\n\"a\nb\",1\n\nc,d,1\n", &["row 4 (line 5)", "3 cells"]);
    assert_refused("text,problem\r\na,1\r\nb\r\n", &["row 3:", "none for \"problem\""]);
    assert_refused("text,problem\na,1\nb,maybe\n", &["row 3", "\"maybe\""]);
    assert_refused("{\"text\":\"a\"}\n{\"text\":\n", &["row 2", "JSON Lines"]);
    assert_refused(b"\xef\xbb\xbftext,problem\na,1\n\xff,0\n", &["row 3", "--encoding"]);
    assert_refused((0..=255).collect::<Vec<u8>>(), &["row 1", "binary"]);
    assert_refused(" \n", &["empty"]);
    assert_refused(&export("workbook.xlsx")[..2000], &["damaged"]);
}

#[test]
fn an_ambiguous_file_names_the_candidates_and_the_flag() {
    assert_refused("text,comment,problem\na,b,1\n", &["--text", "\"text\", \"comment\""]);
    assert_refused("text,kind,fair\na,1,no\n", &["--label", "\"kind\", \"fair\""]);
    let mixed = "text,problem\na,0\nb,-1\n";
    assert_refused(mixed, &["--zero"]);
    assert_eq!(
        examples(mixed, &Options { zero: Some(Zero::Untagged), ..Options::default() }).unwrap().rows[0].tags,
        [None]
    );

    let file = &b"text,rating,points\na,1,3/5\n"[..];
    assert!(Table::open(file, &Options::default()).unwrap().roles().unwrap_err().to_string().contains("--score"));
    let options = Options { roles: [(Role::Score, "Points".into())].into(), ..Options::default() };
    let (roles, row) = (Table::open(file, &options).unwrap().roles().unwrap(), &rows(file).unwrap()[0]);
    assert_eq!((roles.score(row).unwrap(), roles.max_score(row).unwrap()), (Some(3.0), Some(5.0)));
}

#[test]
fn sizes_beyond_the_limits_are_refused() {
    let long = |bytes| "a".repeat(bytes);
    assert_refused(format!("text,x\n{},1\n", long(peerhint::text::MAX_CHARS + 1)), &["row 2", "100000 characters"]);
    assert_refused(format!("text,x\na,{}\n", long(MAX_CELL + 1)), &["row 2", "1 MB"]);
    assert_refused(format!("text,x\na,1\n{}\n", (long(MAX_ROW / 5) + ",").repeat(6)), &["row 3", "4 MB"]);
    assert_refused(tar_gz("files/video", b"", MAX_UNPACKED + 1), &["512 MB"]);
}

#[test]
fn a_tag_export_is_grouped_by_text() {
    let file =
        "user_id,tag_prompt_deployment_id,comments,value\n1,7,a,1\n2,7,a,1\n2,7,a,1\n1,7,b,1\n2,7,b,-1\n3,7,b,0\n";
    assert_refused(file, &["--deployment", "7=problem"]);
    let options = Options { deployments: vec![("7".into(), "problem".into())], ..Options::default() };
    let tags: Vec<_> = examples(file, &options).unwrap().rows.iter().map(|row| row.tags[0].unwrap()).collect();
    assert_eq!(tags, [Votes { yes: 2, no: 0, label: Some(true) }, Votes { yes: 1, no: 1, label: None }]);
}

#[test]
fn merging_unites_the_labels() {
    let parts = ["text,problem,problem_yes,problem_no\na,,1,2\n", "text,praise\nb,1\n"];
    let merged = Examples::merge(parts.map(|file| examples(file, &Options::default()).unwrap()).into());
    assert_eq!(merged.labels, ["problem", "praise"]);
    assert_eq!(merged.rows[0].tags, [Votes::from_counts(1, 2), None]);
    assert_eq!(merged.rows[1].tags, [None, Some(Votes { yes: 0, no: 0, label: Some(true) })]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_a_csv_writer_writes_comes_back_whole(
        comments in prop::collection::vec("[a-cé😀 ,;|\t\"\r\n<&]{0,30}", 0..12),
        delimiter in prop::sample::select(&b",;\t|"[..]),
        end in prop::sample::select(vec![csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]),
    ) {
        let data = comments.iter().enumerate().map(|(id, comment)| vec![id.to_string(), comment.clone()]);
        let table: Vec<_> = [vec!["id".to_owned(), "text".to_owned()]].into_iter().chain(data).collect();
        let read = rows(&csv(&table, delimiter, end)).unwrap();
        prop_assert_eq!(read.iter().map(|row| row.cell(1)).collect::<Vec<_>>(), comments);
        prop_assert!(read.iter().zip(2..).all(|(row, number)| row.number() == number));
    }

    #[test]
    fn a_lost_closing_quote_never_swallows_rows(count in 1..10_usize, broken: prop::sample::Index) {
        let broken = broken.index(count);
        let line = |row| format!("{row},\"a, b{}\n", if row == broken { "" } else { "\"" });
        let error = rows(format!("id,text\n{}", (0..count).map(line).collect::<String>()).as_bytes()).unwrap_err();
        prop_assert!(matches!(error, Error::Row { row, .. } if row == broken as u64 + 2), "{error}");
    }

    #[test]
    fn a_damaged_file_gives_whole_rows_or_an_error(
        name in prop::sample::select(&["expertiza.csv", "canvas.json", "workshop.xml", "workbook.xlsx"][..]),
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut file = export(name);
        edits.into_iter().for_each(|(place, byte)| *place.get_mut(&mut file) = byte);
        if let Ok(table) = Table::open(&*file, &Options::default()) {
            let width = table.columns().len();
            for row in table.flatten() {
                prop_assert_eq!(row.cells().len(), width);
                prop_assert!(!row.text().starts_with(' '));
            }
        }
    }
}
