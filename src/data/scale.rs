//! A column of scores on an ordinal scale.

use super::error::quote;
use super::{Error, Row, labels, roles};
use crate::file::{Criterion, Level, MAX_LEVELS};

/// Scores are numbers, unless the user names the levels.
#[derive(Clone, Debug, Default)]
pub struct Scale {
    /// Lowest first.
    names: Vec<String>,
}

impl Scale {
    pub fn new(names: &[String]) -> Result<Self, Error> {
        let scale = Self { names: names.iter().map(|name| name.trim().to_owned()).collect() };
        let is_new = |(at, name): (usize, &String)| !name.is_empty() && scale.rank(name) == Some(at);
        if names.len() == 1 || names.len() > MAX_LEVELS || !scale.names.iter().enumerate().all(is_new) {
            return Err(Error::File("--levels takes two or more different names, lowest first".to_owned()));
        }
        Ok(scale)
    }

    fn rank(&self, cell: &str) -> Option<usize> {
        self.names.iter().position(|name| name.to_lowercase() == cell.to_lowercase())
    }

    /// A number, the 3 of `3/5`, or a name's rank from 1. `None` if the cell is empty or says `NA`.
    pub fn value(&self, row: &Row, column: usize) -> Result<Option<f64>, Error> {
        let cell = row.cell(column).trim();
        // Our own files put an apostrophe before the like of "+".
        let rank = self.rank(cell).or_else(|| self.rank(cell.strip_prefix('\'')?));
        if rank.is_some() || labels::is_missing(cell) {
            return Ok(rank.map(|rank| rank as f64 + 1.0));
        }
        if !self.names.is_empty() {
            return Err(row.error(format!("the score {} is not among the --levels", quote(cell))));
        }
        // A spreadsheet's date, such as 3/4/2026, is no fraction.
        let fraction = cell.split_once('/').filter(|(_, maximum)| maximum.trim().parse::<f64>().is_ok());
        match roles::number(row, fraction.map_or(cell, |(score, _)| score)) {
            Ok(Some(value)) if value.abs() > 1e12 => Err(row.error(format!("{} is too large a score", quote(cell)))),
            Err(_) if cell.chars().all(|letter| !letter.is_ascii_digit()) => Err(row.error(format!(
                "the score {} is not a number; correct it, leave the cell empty, or name all the levels with --levels",
                quote(cell)
            ))),
            // Adding zero makes -0 plain 0.
            value => Ok(value?.map(|value| value + 0.0)),
        }
    }

    /// The named levels, or else the different values that occur.
    pub fn levels<'a>(&self, values: impl IntoIterator<Item = &'a Option<f64>>) -> Vec<Level> {
        if !self.names.is_empty() {
            let named = self.names.iter().zip(1..);
            return named.map(|(name, rank)| Level { value: f64::from(rank), name: Some(name.clone()) }).collect();
        }
        let mut values: Vec<f64> = values.into_iter().flatten().copied().collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values.into_iter().map(|value| Level { value, name: None }).collect()
    }

    /// A criterion that can be learnt from a column's values.
    pub fn criterion(&self, name: &str, values: &[Option<f64>]) -> Result<Criterion, Error> {
        let cause = match Self::default().levels(values).len() {
            0 => "holds no scores".to_owned(),
            1 => "gives every text the same score, so there is nothing to learn".to_owned(),
            2..=MAX_LEVELS => return Ok(Criterion::new(name, self.levels(values))),
            count => format!("has {count} different scores, and the limit is {MAX_LEVELS}; round them"),
        };
        Err(Error::File(format!("the column {} {cause}", quote(name))))
    }
}
