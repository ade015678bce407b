//! The reader of exports. This file has text tables; the modules have the rest.

mod labels;
mod platforms;
mod properties;

use peerhint::data::limits::{MAX_CELL, MAX_COLUMNS};
use peerhint::data::{Error, Html, Options, Row, Table};
use peerhint::text::MAX_CHARS;

use crate::support::fixture;

fn export(name: &str) -> String {
    std::fs::read_to_string(fixture("exports").join(name)).unwrap()
}

/// The rows, and what the reader says that it read and skipped.
fn read_with(file: impl AsRef<[u8]>, options: &Options) -> Result<(Vec<Row>, String), Error> {
    let mut table = Table::open(file.as_ref(), options)?;
    Ok((table.by_ref().collect::<Result<_, _>>()?, table.counts().to_string()))
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> (Vec<Row>, String) {
    read_with(file, &Options::default()).unwrap()
}

#[track_caller]
fn texts_with(file: impl AsRef<[u8]>, options: &Options) -> Vec<String> {
    read_with(file, options).unwrap().0.iter().map(|row| row.text().into_owned()).collect()
}

#[track_caller]
fn texts(file: impl AsRef<[u8]>) -> Vec<String> {
    texts_with(file, &Options::default())
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, parts: &[&str]) {
    assert_says(read_with(file, &Options::default()).map(|(_, counts)| counts), parts);
}

const PLAIN: [&str; 5] = [
    "The naïve estimate isn’t compared with anything.",
    "Tidy, well-paced slides.",
    "If n < 2 the loop never runs, and k > n is not caught.",
    "The “methods” section reads well.",
    "Figure 2 is blurred;\nits caption is \"TODO\".",
];

#[test]
fn every_way_of_saving_a_table_gives_the_same_comments() {
    let plain = export("plain.csv");
    let separated = |by: &str| {
        ["1\n", "0\n", "problem"]
            .iter()
            .fold(plain.clone(), |file, cell| file.replace(&format!(",{cell}"), &format!("{by}{cell}")))
    };
    let windows = |file: &str| encoding_rs::WINDOWS_1252.encode(file).0.into_owned();
    let utf16 = |file: &str| format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let twins: [(&str, Vec<u8>); 10] = [
        ("plain", plain.clone().into()),
        ("no last line end", plain.trim_end().into()),
        ("byte-order mark", format!("\u{feff}{plain}").into()),
        ("old Mac", windows(&plain.replace('\n', "\r"))),
        ("European Excel", windows(&separated(";").replace('\n', "\r\n"))),
        ("Excel's Unicode text", utf16(&separated("\t").replace("text", "COMMENTS"))),
        ("Excel's separator line", format!("sep=;\n{}", separated(";")).into()),
        ("titles", format!("Peer review,\nSpring term, week 3\n,\n\n{plain}\n,\n").into()),
        ("a separator of several bytes", separated("§").into()),
        ("gzip", platforms::gzip(plain.as_bytes())),
    ];
    for (name, file) in twins {
        assert_eq!(texts(file), PLAIN, "{name}");
    }
}

#[test]
fn accounts_for_every_row_and_numbers_them_as_a_spreadsheet_does() {
    let (rows, counts) = read("Week 1\nid,text\n1,\"Two\nlines\"\n\nid,text\n,\n2,\n");
    assert_eq!(rows.iter().map(Row::number).collect::<Vec<_>>(), [3, 7]);
    assert_eq!(counts, "read 2 rows, skipped 4 (1 above the header, 2 empty, 1 repeating the header)");
}

#[test]
fn keeps_empty_comments_that_are_all_of_their_row() {
    assert_eq!(texts("text\n\"\"\nGood\n\n \n"), ["", "Good", ""]);
    assert_eq!(texts("{\"text\":\"\"}\n\n{\"text\":null}\n"), ["", ""]);
}

#[test]
fn one_column_needs_no_quotes_around_commas() {
    assert_eq!(texts("Comment\nReview, then submit it.\nGood, clear\n"), ["Review, then submit it.", "Good, clear"]);
}

#[test]
fn data_that_says_review_is_not_taken_for_the_header() {
    for file in ["kind,note\nreview,Too long\nreview,Fine\n", "kind,note\nreview,It is long.\nreply,Fine\n"] {
        assert_refused(file, &["--text", "\"kind\", \"note\""]);
    }
}

#[test]
fn names_the_candidates_and_the_flag_for_an_ambiguous_column() {
    let file = "Comment,Text,Notes\na,b,c\n";
    assert_refused(file, &["--text", "\"Comment\", \"Text\""]);
    assert_refused("text,text\na,b\n", &["--text", "\"1\", \"2\""]);
    let choose = |text: &str| Options { text: Some(text.to_owned()), ..Options::default() };
    assert_eq!(texts_with(file, &choose("notes")), ["c"]);
    assert_eq!(texts_with(file, &choose("2")), ["b"]);
    assert_says(read_with(file, &choose("Essay")), &["no column \"Essay\"", "\"Notes\""]);
}

#[test]
fn turns_html_into_text_and_leaves_code_alone() {
    let text = |cell: &str, html| {
        texts_with(format!("text\n\"{}\"", cell.replace('"', "\"\"")), &Options { html, ..Options::default() })
            .remove(0)
    };
    for (html, expected) in [
        ("<p>One\nline.</p><P>Two&nbsp;&amp; three<br/>Four</P>", "One line.\nTwo & three\nFour"),
        ("<p>Use List<Order> if x < 3</p>", "Use List<Order> if x < 3"),
        ("<style>p {color: red}</style><!-- note --><p>Pasted</p>", "Pasted"),
        ("<p>See <a href=\"page>this</a> and the rest.</p>", "See this and the rest."),
        ("It isn&#39;t R&D", "It isn't R&D"),
        ("<p>&nbsp;</p>", ""),
    ] {
        assert_eq!(text(html, Html::Auto), expected);
        assert_eq!(text(html, Html::Never), html);
    }
    for plain in ["x < 3 and y > 0", "a<b or c>d", "Put it in a <div> tag", "<script>alert(1)</script>", "a && b;"] {
        assert_eq!(text(plain, Html::Auto), plain);
    }
    assert_eq!(text("One<div>Two", Html::Always), "One\nTwo");
}

#[test]
fn an_unclosed_quote_gives_its_row_wherever_it_ends() {
    for rest in ["", "\n", "\n3,Fine\n", "\n3,\"Fine, too\"\n4,Good\n", &"\n3,Fine".repeat(MAX_CELL / 5)] {
        let file = format!("id,text\n1,\"Two\nlines\"\n2,\"No title{rest}");
        assert_refused(file, &["row 3 (line 4)", "quote before \"No title\"", "closed"]);
    }
}

#[test]
fn quotation_marks_within_one_line_are_text() {
    assert_eq!(
        texts("id,text\n1,\"Good\" is vague\n2,A 5\" gap\n3, \"a, b\"\n"),
        ["\"Good\" is vague", "A 5\" gap", "a, b"]
    );
}

#[test]
fn a_ragged_row_gives_its_row_and_the_cell() {
    assert_refused("text,problem\nFine,0\nLong, dull,1\n", &["row 3", "3 cells but the header has 2"]);
    assert_refused("text,problem\nFine,0\nDull\n", &["row 3", "none for \"problem\""]);
    assert_eq!(texts("text,problem,\nFine,0\nDull,1,,\n"), ["Fine", "Dull"]);
}

#[test]
fn says_what_a_file_is_when_it_is_no_table() {
    assert_refused("", &["empty"]);
    assert_refused(" \n\n", &["empty"]);
    assert_refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", &["row 1", "binary"]);
    assert_refused("%PDF-1.7\n", &["PDF"]);
    assert_refused(b"\xd0\xcf\x11\xe0\xa1\xb1", &[".xls"]);
    assert_refused("<!DOCTYPE html><title>Sign in</title>", &["web page"]);
}

#[test]
fn an_encoding_is_guessed_from_late_bytes_and_held_to() {
    let start = format!("text\n{}", "Fine\n".repeat(50_000));
    let file = [start.as_bytes(), b"It isn\x92t \x93done\x94\n"].concat();
    assert_eq!(texts(&file).last().unwrap(), "It isn’t “done”");
    let utf8 = Options { encoding: Some("utf-8".to_owned()), ..Options::default() };
    assert_says(read_with(&file, &utf8).map(drop), &["row 50002", "not UTF-8", "--encoding"]);
}

#[test]
fn detects_encodings_that_are_not_western() {
    for (encoding, text) in [
        (encoding_rs::WINDOWS_1251, "У графика нет названия и подписей."),
        (encoding_rs::GBK, "这篇文章的结构很清楚，但是图表没有标题。"),
        (encoding_rs::SHIFT_JIS, "グラフにタイトルがありません。"),
    ] {
        assert_eq!(texts(encoding.encode(&format!("text\n{text}\n")).0), [text]);
    }
}

#[test]
fn refuses_what_is_over_a_limit_and_cuts_nothing_below_it() {
    let longest = "é".repeat(MAX_CHARS);
    assert_eq!(texts(format!("text\n{longest}\n")), [longest.as_str()]);
    assert_refused(format!("text\n{longest}a\n"), &["row 2", "limit of 100000 characters"]);
    let full = "a".repeat(MAX_CELL);
    assert_refused(format!("text,b\nFine,{full}a\n"), &["row 2", "cell", "limit of 1 MB"]);
    assert_refused(format!("text,b,c,d,e\nFine,{full},{full},{full},{full}\n"), &["row 2", "limit of 4 MB"]);
    assert_refused(format!("text,b\nFine{}\n", ",".repeat(MAX_COLUMNS)), &["row 2", "limit of 16384"]);
}

#[test]
fn stops_reading_an_endless_row() {
    for start in ["text\n", "text\n\"", "{\"text\":\""] {
        let endless = std::io::Read::chain(start.as_bytes(), std::io::repeat(b'a'));
        let rows = Table::open(endless, &Options::default()).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        assert_says(rows, &["larger than the limit"]);
    }
}

#[test]
fn reads_json_lines_and_arrays_with_keys_in_any_order() {
    let objects = [r#"{"id":1,"Comment":"<p>Dull</p>"}"#, r#"{"Comment":"Fine","late":[true]}"#];
    for file in [objects.join("\r\n"), format!("[\n{}\n]", objects.join(",\n"))] {
        assert_eq!(texts(&file), ["Dull", "Fine"]);
        assert_eq!(read(&file).0[1].cells().collect::<Vec<_>>(), ["", "Fine", "[true]"]);
    }
    assert_refused("{\"text\":\"a\"}\n\n{\"text\":\"b\n", &["row 3", "one whole object"]);
    assert_refused("# Week 1\n{\"text\":\"a\",\"id\":1}\n", &["\"# Week 1\" is not JSON"]);
    assert_refused("[{\"text\":\"a\"},", &["cut short"]);
}
