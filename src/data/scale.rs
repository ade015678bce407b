//! A column of scores on an ordinal scale.

use super::error::quote;
use super::{Error, Row, labels, roles};
use crate::file::{Criterion, Level, MAX_LEVELS};

/// A score is a stray when it lies this many times as far from the others as they are spread.
const STRAY: f64 = 5.0;

/// Scores are numbers, unless the user lists the levels.
#[derive(Clone, Debug, Default)]
pub struct Scale {
    /// Lowest first.
    levels: Vec<Level>,
}

/// A column's scores. A named level's is its rank from 1.
#[derive(Clone, Debug)]
pub struct Scores {
    /// `None` for a cell that is empty or says `NA`.
    pub values: Vec<Option<f64>>,
    /// All of the named levels, or else the numbers that occur.
    pub levels: Vec<Level>,
}

impl Scale {
    pub fn new(names: &[String]) -> Result<Self, Error> {
        let names: Vec<_> = names.iter().map(|name| name.trim()).collect();
        let numbers: Option<Vec<f64>> =
            names.iter().map(|name| name.parse().ok().filter(|value: &f64| value.abs() < 1e12)).collect();
        let levels = match numbers.filter(|numbers| numbers.is_sorted()) {
            Some(numbers) => numbers.into_iter().map(|value| Level { value, name: None }).collect(),
            None => names
                .iter()
                .zip(1..)
                .map(|(&name, rank)| Level { value: f64::from(rank), name: Some(name.into()) })
                .collect(),
        };
        let scale = Self { levels };
        let is_new = |(at, name): (usize, &&str)| !name.is_empty() && scale.rank(name) == Some(at);
        if names.len() == 1 || names.len() > MAX_LEVELS || !names.iter().enumerate().all(is_new) {
            return Err(Error::File("--levels takes two or more different levels, lowest first".to_owned()));
        }
        Ok(scale)
    }

    fn rank(&self, cell: &str) -> Option<usize> {
        // Our own files put an apostrophe before the like of "+ good".
        let cell = cell.trim().trim_start_matches('\'').to_lowercase();
        let number = cell.replace(',', ".").parse().ok();
        let is_own =
            |level: &Level| level.name.as_ref().map_or(number == Some(level.value), |name| name.to_lowercase() == cell);
        self.levels.iter().position(is_own)
    }

    /// The same as [`read`](Self::read), for a column that defines a scale, which one stray number would swamp.
    pub fn read_whole(&self, rows: &[Row], column: usize) -> Result<Scores, Error> {
        let scores = self.read(rows, column)?;
        let Some(row) = stray(&scores.values).filter(|_| scores.levels != self.levels).map(|at| &rows[at]) else {
            return Ok(scores);
        };
        let advice = "correct it, empty the cell if it means no score, or list the scale with --levels";
        Err(row.error(format!("the score {} lies far from the others; {advice}", quote(row.cell(column)))))
    }

    /// By the listed levels, if the column uses any of them, and otherwise as numbers.
    pub fn read(&self, rows: &[Row], column: usize) -> Result<Scores, Error> {
        if rows.iter().all(|row| self.rank(row.cell(column)).is_none()) {
            return numbers(rows, column);
        }
        let value = |row: &Row| match (row.cell(column).trim(), self.rank(row.cell(column))) {
            (cell, None) if !labels::is_missing(cell) => {
                Err(row.error(format!("the score {} is not among the --levels", quote(cell))))
            }
            (_, rank) => Ok(rank.map(|rank| self.levels[rank].value)),
        };
        Ok(Scores { values: rows.iter().map(value).collect::<Result<_, _>>()?, levels: self.levels.clone() })
    }
}

impl Scores {
    /// A criterion that can be learnt from them.
    pub fn criterion(&self, name: &str) -> Result<Criterion, Error> {
        let cause = match distinct(&self.values).len() {
            0 => "holds no scores".to_owned(),
            1 => "gives every text the same score, so there is nothing to learn".to_owned(),
            2..=MAX_LEVELS => return Ok(Criterion::new(name, self.levels.clone())),
            count => format!("has {count} different scores, and the limit is {MAX_LEVELS}; round them"),
        };
        Err(Error::File(format!("the column {} {cause}", quote(name))))
    }
}

fn distinct(values: &[Option<f64>]) -> Vec<f64> {
    let mut values: Vec<f64> = values.iter().flatten().copied().collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

fn numbers(rows: &[Row], column: usize) -> Result<Scores, Error> {
    let (mut values, mut first_maximum) = (Vec::new(), None);
    for row in rows {
        let score = number(row, row.cell(column).trim())?;
        // Among plain numbers, 1/2 is as likely a half as a 1.
        if score.is_some_and(|(_, maximum)| *first_maximum.get_or_insert(maximum) != maximum) {
            let cause = "is not out of the same number as the scores above it; write them all in one way";
            return Err(row.error(format!("the score {} {cause}", quote(row.cell(column)))));
        }
        values.push(score.map(|(value, _)| value));
    }
    Ok(Scores { levels: distinct(&values).into_iter().map(|value| Level { value, name: None }).collect(), values })
}

/// The 3 of `3`, `3%` or `3/5`, and any 5.
fn number(row: &Row, cell: &str) -> Result<Option<(f64, Option<u32>)>, Error> {
    let plain = cell.replace('−', "-");
    let fraction = plain.split_once('/').and_then(|(score, maximum)| Some((score, maximum.trim().parse().ok()?)));
    let (score, maximum) =
        fraction.map_or((plain.trim_end_matches('%'), None), |(score, maximum)| (score, Some(maximum)));
    let advice = match roles::number(row, score) {
        // Adding zero makes -0 plain 0.
        Ok(value) if value.is_none_or(|value| value.abs() < 1e12) => {
            return Ok(value.map(|value| (value + 0.0, maximum)));
        }
        Err(error) if score.contains(',') => return Err(error),
        _ if cell.contains(|letter: char| letter.is_ascii_digit()) => {
            "write it like 3 or 3.5 (a spreadsheet turns 3/4 into a date)"
        }
        _ => "correct it, leave the cell empty, or name all the levels with --levels",
    };
    Err(row.error(format!("the score {} is not a number; {advice}", quote(cell))))
}

/// The first of some scores far beyond most: a slip, a total, or 99 for "missing". A zero far below is a real score.
fn stray(values: &[Option<f64>]) -> Option<usize> {
    let mut sorted: Vec<f64> = values.iter().flatten().copied().collect();
    sorted.sort_by(f64::total_cmp);
    (1..sorted.len()).find_map(|split| {
        let (lower, upper) = sorted.split_at(split);
        let (most, few) = if lower.len() < upper.len() { (upper, lower) } else { (lower, upper) };
        let (low, high, gap) = (most[0], most[most.len() - 1], upper[0] - lower[split - 1]);
        let is_far = low < high && gap > STRAY * (high - low) && few.iter().any(|&value| value != 0.0);
        is_far.then(|| {
            values.iter().position(|value| value.is_some_and(|value| value != 0.0 && !(low..=high).contains(&value)))
        })?
    })
}
