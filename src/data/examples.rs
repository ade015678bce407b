//! Labelled comments, for training and evaluation.

use super::error::quote;
use super::{Error, Row, Table, Tags, labels, names};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Examples {
    pub labels: Vec<String>,
    pub rows: Vec<Example>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub text: String,
    /// Parallel to [`Examples::labels`]. None where nobody tagged the comment.
    pub tags: Vec<Option<Votes>>,
}

/// What the taggers said about one label of one comment. Both counts are 0 in a file that gives only the label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Votes {
    pub yes: u32,
    pub no: u32,
    /// None when the taggers disagreed.
    pub label: Option<bool>,
}

impl Votes {
    /// With the label on which the votes are unanimous. None for no votes.
    pub fn from_counts(yes: u32, no: u32) -> Option<Self> {
        (yes > 0 || no > 0).then_some(Self { yes, no, label: (yes == 0 || no == 0).then_some(yes > 0) })
    }

    /// Two or more votes, all the same.
    pub fn is_agreed(self) -> bool {
        self.yes.min(self.no) == 0 && self.yes.max(self.no) >= 2
    }
}

impl Examples {
    /// Reads the rest of `table`: one example for each row, or for each text of a tag export.
    ///
    /// Those of `labels` that the table lacks are left out, since another file may have them. With none asked for,
    /// the labels are problem, suggestion, praise and harsh, or else the one column that holds label values.
    pub fn read(table: &mut Table, labels: &[String]) -> Result<Self, Error> {
        if Tags::is_export(table) {
            return Tags::read_named(table, labels).map(Self::from);
        }
        let rows = table.by_ref().collect::<Result<Vec<_>, _>>()?;
        let columns = labels::columns(table, &rows, labels)?;
        let mut examples: Vec<_> =
            rows.iter().map(|row| Example { text: row.text().into_owned(), tags: Vec::new() }).collect();
        for (_, column) in &columns {
            let name = &table.columns()[*column];
            let yes = names::asked(table.columns(), &format!("{name}_yes"), "label")?;
            let no = names::asked(table.columns(), &format!("{name}_no"), "label")?;
            for ((row, example), label) in rows.iter().zip(&mut examples).zip(labels::read(table, &rows, *column)?) {
                let votes = Votes { yes: count(table, row, yes)?, no: count(table, row, no)?, label };
                example.tags.push(Some(votes).filter(|&votes| votes != Votes::default()));
            }
        }
        Ok(Self { labels: columns.into_iter().map(|(label, _)| label).collect(), rows: examples })
    }

    /// All the rows in order, with every label that any part has.
    pub fn merge(parts: Vec<Self>) -> Self {
        let mut merged = Self::default();
        for label in parts.iter().flat_map(|part| &part.labels) {
            if !merged.labels.contains(label) {
                merged.labels.push(label.clone());
            }
        }
        for Self { labels, rows } in parts {
            let places: Vec<_> = merged.labels.iter().map(|label| labels.iter().position(|own| own == label)).collect();
            merged.rows.extend(rows.into_iter().map(|Example { text, tags }| Example {
                text,
                tags: places.iter().map(|place| tags[(*place)?]).collect(),
            }));
        }
        merged
    }
}

fn count(table: &Table, row: &Row, column: Option<usize>) -> Result<u32, Error> {
    let Some(column) = column else { return Ok(0) };
    let number = row.number_in(column)?.unwrap_or(0.0);
    if number != f64::from(number as u32) {
        let (cell, name) = (quote(row.cell(column)), quote(&table.columns()[column]));
        return Err(row.error(format!("{cell} in column {name} is not a count of votes")));
    }
    Ok(number as u32)
}

impl From<Tags> for Examples {
    fn from(tags: Tags) -> Self {
        let mut counts = vec![vec![[0, 0]; tags.labels.len()]; tags.texts.len()];
        for rating in &tags.ratings {
            counts[rating.text][rating.label][usize::from(rating.yes)] += 1;
        }
        let rows = tags.texts.into_iter().zip(counts).map(|(text, counts)| Example {
            text,
            tags: counts.into_iter().map(|[no, yes]| Votes::from_counts(yes, no)).collect(),
        });
        Self { labels: tags.labels, rows: rows.filter(|row| row.tags.iter().any(Option::is_some)).collect() }
    }
}
