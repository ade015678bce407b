//! Scored rows as CSV or JSON Lines.

use std::collections::HashSet;
use std::fmt::Write;

use anyhow::Result;
use peerhint::data::{Row, Table, defuse};

use serde_json::Value;

use crate::cli::output::{self, printable, printable_json};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Csv,
    Jsonl,
}

/// A value in an added column.
pub enum Cell {
    Empty,
    /// From 0 to 1. It is written with five decimals.
    Probability(f32),
    Number(f64),
    /// One of our own, which needs no escaping.
    Word(&'static str),
    Text(String),
}

/// As `{:.5}` would write it, in a twentieth of the time.
fn five_decimals(probability: f32) -> [u8; 7] {
    let units = (f64::from(probability) * 1e5).round_ties_even() as u32;
    let digit = |power: u32| b'0' + (units / 10u32.pow(power) % 10) as u8;
    [digit(5), b'.', digit(4), digit(3), digit(2), digit(1), digit(0)]
}

pub struct Layout {
    format: Format,
    /// The input's columns, then ours.
    columns: Vec<String>,
    /// The same as JSON keys, quoted and all different.
    keys: Vec<String>,
    /// Section rows are not copied, so the round that they give becomes a column.
    has_round: bool,
}

impl Layout {
    pub fn new(format: Format, table: &Table, added: Vec<String>) -> Self {
        let has_round = table.has_sections();
        let mut taken: HashSet<_> = table.columns().iter().map(|name| name.to_lowercase()).collect();
        let added = has_round.then(|| "round".to_owned()).into_iter().chain(added);
        let added = added.map(|name| {
            let free = free_name(&name, |name| taken.insert(name.to_lowercase()));
            if free != name {
                output::note(format_args!("the input has a column {name}, so the new one is {free}"));
            }
            free
        });
        let columns: Vec<_> = table.columns().iter().cloned().chain(added).collect();

        let mut used = HashSet::new();
        let keys = columns.iter().map(|name| {
            free_name(name, |key| (key == name || !taken.contains(&key.to_lowercase())) && used.insert(key.to_owned()))
        });
        Self { format, keys: keys.map(|key| Value::from(key).to_string()).collect(), columns, has_round }
    }

    pub fn header(&self, bom: bool) -> Result<Vec<u8>> {
        if self.format == Format::Jsonl {
            return Ok(Vec::new());
        }
        let mut csv = csv::Writer::from_writer(if bom { "\u{feff}".into() } else { Vec::new() });
        write_row(&mut csv, &self.columns)?;
        Ok(csv.into_inner()?)
    }

    pub fn rows<'a>(&self, rows: impl Iterator<Item = (&'a Row, &'a [Cell])>) -> Result<Vec<u8>> {
        match self.format {
            Format::Csv => self.csv(rows),
            Format::Jsonl => self.json_lines(rows),
        }
    }

    fn csv<'a>(&self, rows: impl Iterator<Item = (&'a Row, &'a [Cell])>) -> Result<Vec<u8>> {
        // A whole record at a time is much the quickest way through the writer.
        let mut csv = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(Vec::new());
        let mut record = csv::ByteRecord::new();
        for (row, cells) in rows {
            record.clear();
            let round = self.has_round.then(|| row.section().unwrap_or_default());
            row.cells().chain(round).for_each(|cell| push_text(&mut record, cell));
            for cell in cells {
                match cell {
                    Cell::Empty => record.push_field(b""),
                    Cell::Probability(probability) => record.push_field(&five_decimals(*probability)),
                    Cell::Number(number) => record.push_field(number.to_string().as_bytes()),
                    Cell::Word(word) => record.push_field(word.as_bytes()),
                    Cell::Text(text) => push_text(&mut record, text),
                }
            }
            csv.write_byte_record(&record)?;
        }
        Ok(csv.into_inner()?)
    }

    fn json_lines<'a>(&self, rows: impl Iterator<Item = (&'a Row, &'a [Cell])>) -> Result<Vec<u8>> {
        let mut lines = String::new();
        for (row, cells) in rows {
            let (own_keys, added_keys) = self.keys.split_at(row.cells().len());
            // An object is copied as it was written, which keeps its types and the digits of long numbers.
            if let Some(members) = row.json().and_then(|object| object.strip_suffix('}')) {
                write!(lines, "{members},")?;
            } else {
                lines.push('{');
                for (key, cell) in own_keys.iter().zip(row.cells()) {
                    write!(lines, "{key}:{},", serde_json::to_string(cell)?)?;
                }
            }
            let round = self.has_round.then(|| Value::from(row.section()).to_string());
            let values = cells.iter().map(|cell| match cell {
                Cell::Empty => "null".to_owned(),
                Cell::Probability(probability) => five_decimals(*probability).map(char::from).iter().collect(),
                Cell::Number(number) => number.to_string(),
                Cell::Word(word) => format!("\"{word}\""),
                Cell::Text(text) => Value::from(text.as_str()).to_string(),
            });
            for (key, value) in added_keys.iter().zip(round.into_iter().chain(values)) {
                write!(lines, "{key}:{value},")?;
            }
            lines.pop();
            lines.push_str("}\n");
        }
        Ok(printable_json(&lines).into_owned().into_bytes())
    }
}

/// The first of `name`, `name_2`, `name_3` and so on that can be claimed.
fn free_name(name: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
    names.find(|name| claim(name)).expect("there are more numbers than columns")
}

/// Any CSV may end up in a spreadsheet or on a terminal, wherever it goes first.
fn push_text(record: &mut csv::ByteRecord, text: &str) {
    record.push_field(defuse(&printable(text)).as_bytes());
}

/// A row of text cells.
pub fn write_row(csv: &mut csv::Writer<Vec<u8>>, cells: impl IntoIterator<Item = impl AsRef<str>>) -> csv::Result<()> {
    let mut record = csv::ByteRecord::new();
    cells.into_iter().for_each(|cell| push_text(&mut record, cell.as_ref()));
    csv.write_byte_record(&record)
}
