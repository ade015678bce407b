//! Scored rows as CSV or JSON Lines.

use std::collections::HashSet;
use std::fmt::Write;

use anyhow::Result;
use peerhint::data::{Row, Table, defuse};
use peerhint::{Reason, Score};
use serde_json::Value;

use crate::cli::output::{self, printable, printable_json};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Csv,
    Jsonl,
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
    pub fn new(format: Format, table: &Table, labels: &[String]) -> Self {
        let has_round = table.has_sections();
        let mut taken: HashSet<_> = table.columns().iter().map(|name| name.to_lowercase()).collect();
        let by_label = labels.iter().flat_map(|label| [format!("p_{label}"), format!("{label}_verdict")]);
        let added = has_round.then(|| "round".to_owned()).into_iter().chain(by_label).chain(["reason".to_owned()]);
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
        self.columns.iter().try_for_each(|name| write_text(&mut csv, name))?;
        csv.write_record(None::<&str>)?;
        Ok(csv.into_inner()?)
    }

    pub fn rows(&self, rows: &[Row], scores: &[Score]) -> Result<Vec<u8>> {
        match self.format {
            Format::Csv => self.csv(rows, scores),
            Format::Jsonl => self.json_lines(rows, scores),
        }
    }

    fn csv(&self, rows: &[Row], scores: &[Score]) -> Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        for (row, score) in rows.iter().zip(scores) {
            let round = self.has_round.then(|| row.section().unwrap_or_default());
            row.cells().chain(round).try_for_each(|cell| write_text(&mut csv, cell))?;
            for label in &score.labels {
                csv.write_field(format!("{:.5}", label.probability))?;
                csv.write_field(label.verdict.as_str())?;
            }
            csv.write_record([score.reason.map_or("", Reason::as_str)])?;
        }
        Ok(csv.into_inner()?)
    }

    fn json_lines(&self, rows: &[Row], scores: &[Score]) -> Result<Vec<u8>> {
        let mut lines = String::new();
        for (row, score) in rows.iter().zip(scores) {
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
            let by_label = score.labels.iter();
            let by_label =
                by_label.flat_map(|l| [format!("{:.5}", l.probability), format!("\"{}\"", l.verdict.as_str())]);
            let reason = serde_json::to_string(&score.reason)?;
            for (key, value) in added_keys.iter().zip(round.into_iter().chain(by_label).chain([reason])) {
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
fn write_text(csv: &mut csv::Writer<Vec<u8>>, text: &str) -> csv::Result<()> {
    csv.write_field(defuse(&printable(text)).as_bytes())
}
