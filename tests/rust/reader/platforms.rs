//! Expertiza, Canvas, Moodle and Excel.

use std::io::{Cursor, Write};

use peerhint::data::{Options, Role, Row, Table};

use super::{assert_refused, assert_says, export, read, read_with, texts, texts_with};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

pub fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, contents) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(contents.len() as u64);
        tar.append_data(&mut header, name, contents.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The least that makes an xlsx file, from each sheet's name and rows.
pub fn workbook(sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id, kind, to: &str| format!(r#"<Relationship Id="r{id}" Type="{KINDS}/{kind}" Target="{to}"/>"#);
    let (mut files, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in (1..).zip(sheets) {
        let mut data = String::new();
        for (number, row) in (1..).zip(*rows) {
            let cells = ('A'..).zip(*row).map(|(column, cell)| match cell.parse::<f64>() {
                Ok(_) => format!(r#"<c r="{column}{number}"><v>{cell}</v></c>"#),
                Err(_) => format!(r#"<c r="{column}{number}" t="inlineStr"><is><t>{cell}</t></is></c>"#),
            });
            data += &format!(r#"<row r="{number}">{}</row>"#, cells.collect::<String>());
        }
        files
            .push((format!("xl/worksheets/{id}.xml"), format!("<worksheet><sheetData>{data}</sheetData></worksheet>")));
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    let root = link(1, "officeDocument", "xl/workbook.xml");
    files.extend([
        ("xl/workbook.xml".to_owned(), format!(r#"<workbook xmlns:r="{KINDS}"><sheets>{names}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels".to_owned(), format!("<Relationships>{links}</Relationships>")),
        ("_rels/.rels".to_owned(), format!("<Relationships>{root}</Relationships>")),
    ]);
    zip(&files)
}

/// Each row as `round|reviewer|reviewee|question|score|maximum|comment`.
fn reviews(file: impl AsRef<[u8]>) -> Vec<String> {
    let table = Table::open(file.as_ref(), &Options::default()).unwrap();
    let roles = table.roles().unwrap();
    let review = |row| {
        let who = [roles.round(&row), roles.reviewer(&row), roles.reviewee(&row)].map(Option::unwrap_or_default);
        let scores = [roles.score(&row), roles.max_score(&row)];
        let scores = scores.map(|score| score.unwrap().map(|score| score.to_string()).unwrap_or_default());
        [who.join("|").into(), roles.question(&row).unwrap_or_default(), scores.join("|").into(), row.text()].join("|")
    };
    table.map(Result::unwrap).map(review).collect()
}

/// The Expertiza fixture, written again with a change to each row below the title.
fn expertiza(separator: u8, change: impl Fn(&mut Vec<&str>)) -> Vec<u8> {
    let file = export("expertiza.csv");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(file.as_bytes());
    let mut csv = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    for (index, record) in reader.records().map(Result::unwrap).enumerate() {
        let mut cells = record.iter().collect();
        if index > 0 {
            change(&mut cells);
        }
        csv.write_record(cells).unwrap();
    }
    csv.into_inner().unwrap()
}

const EXPERTIZA: [&str; 4] = [
    "1|r1|team1|Is the method sound?|2||The control group isn’t described, so I can't tell.",
    "1|r2|team1|Is the method sound?|3||No units\nKeep pH < 7",
    "2|r1|team1|Is the method sound?|5||",
    "2|r2|team1|Is the method sound?|||Much better.",
];

#[test]
fn reads_expertiza_with_any_separator() {
    for separator in *b",\t ;|#~" {
        assert_eq!(reviews(expertiza(separator, |_| ())), EXPERTIZA, "{:?}", separator as char);
    }
    assert_eq!(read(export("expertiza.csv")).1, "read 4 rows, skipped 3 (1 above the header, 2 marking a section)");
}

#[test]
fn finds_expertizas_rounds_after_columns_are_moved_or_added() {
    assert_eq!(reviews(expertiza(b',', |cells| cells.reverse())), EXPERTIZA);
    assert_eq!(reviews(expertiza(b',', |cells| cells.push("seen"))), EXPERTIZA);
    assert_eq!(reviews(export("expertiza.csv").replace("---", "—").replace(" - ", "\u{a0}– ")), EXPERTIZA);
    assert_eq!(texts("text,a\nRound 2 - much better,-\n"), ["Round 2 - much better"]);
}

#[test]
fn reads_expertiza_with_columns_switched_off() {
    let section = "Round 1 - ReviewResponseMap,---,---,---,---,---,---,---";
    let file = |rest: &str| format!("Assignment Name: Lab,Assignment Instructor: teacher\n{rest}\n");
    assert_eq!(reviews(file(&format!("Reviewer,Answer / Comment\n{section}\nr1,Dull"))), ["1|r1|||||Dull"]);
    let file = file(&format!("Answer / Comment\n{section}\n\"Long, dull\"\n "));
    assert_eq!(reviews(file), ["1||||||Long, dull", "1||||||"]);
}

#[test]
fn keeps_other_kinds_of_response_apart_from_peer_reviews() {
    let file = export("expertiza.csv").replace("Round 2 - Review", "Round Nil - Feedback");
    assert_eq!(read(file).0[3].section(), Some("Feedback"));
}

#[test]
fn reads_scores_with_decimal_commas_and_maximums() {
    assert_eq!(reviews("text;Grade\na;3,5\nb;4/5\nc;N/A\n"), ["||||3.5||a", "||||4|5|b", "||||||c"]);
    assert_says(read("text;score\na;1,250\n").0[0].number_in(1), &["row 2", "decimal comma"]);
}

#[test]
fn gives_each_canvas_reviewer_only_their_own_comments() {
    let file = export("canvas.json");
    assert_eq!(reviews(&file), ["|21|30||||The thesis comes too late.", "|22|30||||Strong ending."]);
    assert_eq!(read(&file).1, "read 2 rows, skipped 2 (1 with no comment, 1 not written by a reviewer)");
    assert_eq!(texts(file.clone() + &file.replace("30", "31")).len(), 4, "two pages");
    assert_refused(r#"[{"assessor_id":1,"user_id":2,"asset_id":3}]"#, &["include[]=submission_comments"]);
}

#[test]
fn reads_a_moodle_backup_in_either_kind_of_archive() {
    let workshop = export("workshop.xml");
    let users = r#"<users><user id="5"><firstname>Student</firstname><lastname>Five</lastname></user></users>"#;
    let files = [("activities/workshop_8/workshop.xml", workshop.as_str()), ("users.xml", users)];
    let expected = [
        "Essay 1|Student Five (5)|4|Is the claim supported?|4|10|Only one source, and n < 5.",
        "Essay 1|Student Five (5)|4|Overall feedback|||Short & readable.",
    ];
    assert_eq!(reviews(gzip(&tar(&files))), expected);
    assert_eq!(reviews(zip(&files)), expected);
    assert_eq!(reviews(&workshop), expected.map(|row| row.replace("Student Five (5)", "5")));
}

#[test]
fn says_why_a_moodle_backup_has_no_reviews() {
    let without_users = "<activity><workshop><name>Essay</name><submissions/></workshop></activity>";
    assert_refused(gzip(&tar(&[("workshop.xml", without_users)])), &["without user data"]);
    assert_refused(zip(&[("moodle_backup.xml", "<moodle_backup/>")]), &["no Workshop"]);
    assert_refused(zip(&[("essay.txt", "Words")]), &["neither"]);
    let backup = gzip(&tar(&[("workshop.xml", &export("workshop.xml"))]));
    assert_refused(&backup[..backup.len() / 2], &["cut short"]);
}

#[test]
fn reads_the_sheet_that_has_comments() {
    let rows: &[&[&str]] = &[&["Week 1"], &[], &["Comment", "Score"], &["Dull &amp; long", "2"], &[], &["Fine"]];
    let file = workbook(&[("Notes", &[&["Exported in spring"]]), ("Reviews", rows)]);
    assert_eq!(reviews(&file), ["||||2||Dull & long", "||||||Fine"]);
    assert_eq!(read(&file).1, "read 2 rows, skipped 3 (2 above the header, 1 empty)");
    assert_refused(&file[..file.len() - 30], &["cut short"]);
}

#[test]
fn asks_which_of_two_sheets_to_read() {
    let file = workbook(&[("Spring", &[&["text"], &["Dull"]]), ("Autumn", &[&["text"], &["Fine"]])]);
    let sheet = |name: &str| Options { sheet: Some(name.to_owned()), ..Options::default() };
    assert_refused(&file, &["--sheet", "\"Spring\", \"Autumn\""]);
    assert_eq!(texts_with(&file, &sheet("autumn")), ["Fine"]);
    assert_says(read_with(&file, &sheet("3")), &["no sheet \"3\""]);
}

#[test]
fn refuses_an_archive_by_the_size_that_it_claims_and_checks_the_claim() {
    let claiming = |size: u32| {
        let mut file = zip(&[("workshop.xml", export("workshop.xml"))]);
        // The size once unpacked is 24 bytes into the entry in the central directory.
        let entry = file.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        file[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        file
    };
    assert_refused(claiming(1 << 30), &["limit of 512 MB"]);
    assert_refused(claiming(10), &["damaged"]);

    let mut header = tar::Header::new_ustar();
    header.set_size(1 << 30);
    header.set_cksum();
    assert_refused(gzip(header.as_bytes()), &["limit of 512 MB"]);
}

#[test]
fn reads_a_workbook_that_a_spreadsheet_library_wrote() {
    let file = std::fs::read(crate::support::fixture("exports/workbook.xlsx")).unwrap();
    assert_eq!(reviews(&file), ["|17|||||The façade has no door.", "|18|||||Tidy drawings."]);
    assert_eq!(read(&file).0.iter().map(Row::number).collect::<Vec<_>>(), [4, 6]);
}

#[test]
fn names_canvas_reviewers_where_it_can() {
    let file = r#"[{"assessor_id":5,"assessor":{"display_name":"Student"},"user_id":7,
        "submission_comments":[{"author_id":5,"comment":"Dull"}]}]"#;
    assert_eq!(reviews(file), ["|Student (5)|7||||Dull"]);
}

#[test]
fn asks_which_of_two_columns_is_the_score() {
    let file = "text,rating,points\na,1,3/5\n";
    let roles = |options| Table::open(file.as_bytes(), &options).unwrap().roles();
    assert_says(roles(Options::default()), &["--score", "\"rating\", \"points\""]);
    let roles = roles(Options { roles: [(Role::Score, "Points".into())].into(), ..Options::default() }).unwrap();
    assert_eq!(roles.score(&read(file).0[0]).unwrap(), Some(3.0));
}
