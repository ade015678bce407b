//! Tells the header from the title rows above it, and section rows from the data around them.

use std::cmp::Reverse;

use super::names;
use super::record::Record;

/// How many rows from the top are looked at.
pub(super) const SEARCHED: usize = 60;

const DASHES: [char; 3] = ['-', '–', '—'];

/// How much a row looks like the header. Fields are compared in order, and more is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    pub names_the_text: bool,
    /// Most of the rows below are as wide as this one.
    pub fits: bool,
    usual_names: usize,
    filled: usize,
    width: usize,
    earliness: Reverse<usize>,
}

impl Likeness {
    pub fn index(&self) -> usize {
        self.earliness.0
    }
}

/// The best header among the first `records` that have `min_width` cells. `text` is the column that the user asked for.
pub(super) fn find(records: &[Record], text: Option<&str>, min_width: usize) -> Option<Likeness> {
    let records = &records[..records.len().min(SEARCHED)];
    let asked = text.map(names::key);
    let first = records.iter().position(|record| !record.is_blank())?;
    let mut best: Option<Likeness> = None;
    for (index, record) in records.iter().enumerate().skip(first) {
        // A comment can be the one word "feedback". The numbers beside it give it away.
        let has_numbers = record.cells().any(|cell| cell.trim().parse::<f64>().is_ok());
        if record.len() < min_width || record.is_blank() || (has_numbers && index > first) {
            continue;
        }
        let keys: Vec<_> = record.cells().map(names::key).collect();
        let below = records[index + 1..].iter().filter(|row| !row.is_blank() && section(row).is_none());
        let as_wide = below.clone().filter(|row| row.len() == record.len()).count();
        let usual_names = keys.iter().filter(|key| names::is_usual(key)).count();
        let text_column = keys.iter().position(|key| match &asked {
            Some(asked) => key == asked,
            None => names::is_among(key, names::TEXT),
        });
        // So do a sentence beside it, and the same word in other rows, as in a column that says "review" or "reply".
        let has_sentence = record.cells().map(str::trim).any(|cell| cell.contains(' ') && cell.ends_with(['.', '!']));
        let recurs =
            |column| records.iter().any(|row| row.cell(column) == record.cell(column) && row.text != record.text);
        if index > first && asked.is_none() && usual_names < 2 && (has_sentence || text_column.is_some_and(recurs)) {
            continue;
        }
        let likeness = Likeness {
            names_the_text: text_column.is_some(),
            fits: as_wide > 0 && 2 * as_wide >= below.count(),
            usual_names,
            filled: keys.iter().filter(|key| !key.is_empty()).count(),
            width: record.len(),
            earliness: Reverse(index),
        };
        best = best.max(Some(likeness));
    }
    best
}

/// If this is one of Expertiza's section rows, `Round 2 - ReviewResponseMap,---,---`, the name of the round that it
/// starts. That is `2` for peer reviews and `2 (Feedback)` for the other kinds, which should not be mixed with them.
pub(super) fn section(record: &Record) -> Option<String> {
    // Almost no row is one, and this runs on every row.
    if !record.text.contains("Round") {
        return None;
    }
    let is_rule = |cell: &str| cell.contains(DASHES) && cell.trim_matches(DASHES).is_empty();
    let cells = record.cells().map(str::trim);
    let (rules, filled) = (cells.clone().filter(|cell| is_rule(cell)), cells.clone().filter(|cell| !cell.is_empty()));
    let (rules, others) = (rules.clone().count(), filled.count() - rules.count());
    // A spreadsheet's user may have moved the columns, or added one of their own.
    let (round, map) = cells.clone().find_map(|cell| cell.strip_prefix("Round")?.split_once(DASHES))?;
    let kind = match map.split_once("Map") {
        Some((kind, "")) if rules > 0 => kind,
        // With one column left in the export nothing is split, and the dashes are still part of the first cell.
        Some((kind, tail)) if record.len() == 1 && tail.ends_with("---") => kind,
        _ if rules > 1 && others == 1 => map,
        _ => return None,
    };
    Some(match (round.trim(), kind.trim().trim_end_matches("Response")) {
        ("Nil", "Review") => String::new(),
        (round, "Review") => round.to_owned(),
        ("Nil", kind) => kind.to_owned(),
        (round, kind) => format!("{round} ({kind})"),
    })
}
