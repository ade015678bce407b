use peerhint::data::{Examples, Html, Options, Table};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{export, platforms, read_with, texts};

/// Text that is dense in the characters that mean something to a parser.
const CELL: &str = "[ab \",;\t|\r\n<>&=é的😀]{0,12}";

fn samples() -> Vec<Vec<u8>> {
    let files =
        ["plain.csv", "expertiza.csv", "tags.csv", "canvas.json", "workshop.xml"].map(|name| export(name).into());
    let workbook = platforms::workbook(&[("One", &[&["text", "problem"], &["Dull", "1"]])]);
    let backup = platforms::tar(&[("workshop.xml", &export("workshop.xml"))]);
    files.into_iter().chain([workbook, platforms::gzip(&backup), backup]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn reads_back_whatever_a_csv_library_wrote(
        rows in vec([CELL, CELL], 0..8),
        separator in select(b",;\t|".as_slice()),
        line_end in select(vec![csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')]),
        quotes in select(vec![csv::QuoteStyle::Necessary, csv::QuoteStyle::Always]),
        is_utf16: bool,
    ) {
        let mut csv = csv::WriterBuilder::new();
        let mut csv = csv.delimiter(separator).terminator(line_end).quote_style(quotes).from_writer(Vec::new());
        let rows: Vec<_> = rows.iter().enumerate().map(|(id, [a, b])| [a.clone(), id.to_string(), b.clone()]).collect();
        csv.write_record(["text", "id", "note"]).unwrap();
        rows.iter().for_each(|row| csv.write_record(row).unwrap());
        let mut file = csv.into_inner().unwrap();
        if is_utf16 {
            let text = format!("\u{feff}{}", String::from_utf8(file).unwrap());
            file = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        }
        let (found, _) = read_with(file, &Options::default())?;
        prop_assert_eq!(found.iter().map(|row| row.cells().collect::<Vec<_>>()).collect::<Vec<_>>(), rows);
    }

    #[test]
    fn a_stray_quote_loses_no_row_in_silence(rows in vec("[ab]{1,3}|\"a, b\"", 1..8), at: Index) {
        let mut body: String = rows.iter().map(|text| format!("1,{text}\n")).collect();
        body.insert(at.index(body.len()), '"');
        match read_with(format!("id,text\n{body}"), &Options::default()) {
            Ok((found, _)) => prop_assert_eq!(found.len(), rows.len()),
            Err(error) => prop_assert!(error.to_string().starts_with("row "), "{error}"),
        }
    }

    #[test]
    fn a_lost_closing_quote_is_blamed_on_its_own_row(count in 1..10_usize, broken: Index) {
        let broken = broken.index(count);
        let line = |row| format!("{row},\"a, b{}\n", if row == broken { "" } else { "\"" });
        let file = format!("id,text\n{}", (0..count).map(line).collect::<String>());
        let error = read_with(file, &Options::default()).unwrap_err();
        prop_assert!(error.to_string().starts_with(&format!("row {}:", broken + 2)), "{error}");
    }

    #[test]
    fn text_escaped_as_html_comes_back(words in vec("[a-z<>&;\"'/é]{1,6}|</p>|<br>|&amp;", 1..8)) {
        let text = words.join(" ");
        let html = format!("<p>{}</p>", text.replace('&', "&amp;").replace('<', "&lt;"));
        prop_assert_eq!(texts(serde_json::json!({ "text": html }).to_string()), [text]);
    }

    #[test]
    fn markup_never_swallows_the_words_after_it(soup in vec(select(vec![
        "<p>", "</p>", "<a href=\"", "<a b='", "<", ">", "\"", "<!--", "<style>", "<script>", "<![CDATA[", "&", " ",
    ]), 0..8)) {
        let file = serde_json::json!({ "text": format!("{} last words", soup.concat()) }).to_string();
        let (rows, _) = read_with(file, &Options { html: Html::Always, ..Options::default() })?;
        prop_assert!(rows[0].text().ends_with("last words"), "{:?}", rows[0].text());
    }

    #[test]
    fn a_damaged_file_gives_whole_rows_or_an_error(
        mut file in select(samples()),
        damage in vec(any::<(Index, u8)>(), 0..4),
        cut: Option<Index>,
    ) {
        for (at, byte) in damage {
            *at.get_mut(&mut file) = byte;
        }
        file.truncate(cut.map_or(file.len(), |cut| cut.index(file.len())));
        let open = || Table::open(file.as_slice(), &Options::default());
        if let Ok(mut table) = open() {
            let width = table.columns().len();
            let rows: Vec<_> = table.by_ref().map_while(Result::ok).collect();
            prop_assert!(rows.iter().all(|row| row.cells().len() == width));
            prop_assert_eq!(table.counts().read, rows.len() as u64);
            if let Ok(examples) = Examples::read(&mut open()?, &[]) {
                prop_assert!(examples.rows.len() <= rows.len());
            }
        }
    }
}
