//! Agreement on an ordinal scale, as text for people.

use std::fmt::Write;

use peerhint::evaluate::ordinal::{Kappa, Ordinal, Pair};
use peerhint::file::{Criterion, Level, MAX_LEVELS};

/// A confusion matrix with more levels does not fit a terminal.
const MAX_MATRIX: usize = 12;

pub fn rounded(estimate: f64) -> f64 {
    (estimate * 1e3).round() / 1e3 + 0.0
}

/// Between two people's scores, on the texts that both scored, and the number of those. `levels` has all that occur, in any
/// order. `None` if that is no scale.
pub fn between(levels: &[Level], a: &[Option<f64>], b: &[Option<f64>]) -> Option<(Ordinal, usize)> {
    let mut levels = levels.to_vec();
    levels.sort_by(|a, b| a.value.total_cmp(&b.value));
    levels.dedup_by_key(|level| level.value);
    let levels = Some(levels).filter(|levels| (2..=MAX_LEVELS).contains(&levels.len()))?;
    let criterion = Criterion::new("", levels);
    let pair = |(text, (a, b)): (usize, (&Option<f64>, &Option<f64>))| {
        Some(Pair { text, levels: [criterion.level_of((*a)?)?, criterion.level_of((*b)?)?] })
    };
    let pairs: Vec<_> = a.iter().zip(b).enumerate().filter_map(pair).collect();
    let count = pairs.len();
    Some((Ordinal::new(&criterion.levels, &[pairs]), count))
}

pub fn kappa_table(rows: &[(String, &Ordinal)]) -> String {
    let kappa = |kappa: &Kappa| match (kappa.value, kappa.interval) {
        (Some(value), Some([low, high])) => {
            format!("{:.3} ({:.3} to {:.3})", rounded(value), rounded(low), rounded(high))
        }
        _ => "undefined".to_owned(),
    };
    let mut table = vec![["", "quadratic kappa (95%)", "linear kappa (95%)", "exact"].map(str::to_owned).to_vec()];
    for (name, result) in rows {
        let exact = result.confusion.iter().enumerate().map(|(level, row)| row[level]).sum::<usize>();
        let all = Some(result.confusion.iter().flatten().sum::<usize>()).filter(|&all| all > 0);
        let exact = percent(all.map(|all| exact as f64 / all as f64));
        table.push(vec![name.clone(), kappa(&result.quadratic_kappa), kappa(&result.linear_kappa), exact]);
    }
    aligned(&table)
}

/// Rows are the human's levels, and columns the model's.
pub fn confusion_table(levels: &[Level], result: &Ordinal) -> String {
    let shown = if levels.len() <= MAX_MATRIX { levels } else { &[] };
    let heads = shown.iter().map(Level::to_string).chain(["texts", "recall"].map(str::to_owned));
    let corner = if shown.is_empty() { "human" } else { "human \\ model" };
    let mut table = vec![[corner.to_owned()].into_iter().chain(heads).collect::<Vec<_>>()];
    for ((level, counts), recall) in levels.iter().zip(&result.confusion).zip(&result.recall) {
        let cells = counts[..shown.len()].iter().copied().chain([counts.iter().sum()]).map(|count| count.to_string());
        table.push([level.to_string()].into_iter().chain(cells).chain([percent(*recall)]).collect());
    }
    aligned(&table)
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share))
}

/// The first column to the left, and the others to the right.
pub fn aligned(table: &[Vec<String>]) -> String {
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let (widths, mut out): (Vec<_>, _) = ((0..table[0].len()).map(width).collect(), String::new());
    for row in table {
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            let cell = cell.replace(char::is_whitespace, " ");
            let _ = if column == 0 { write!(out, "  {cell:width$}") } else { write!(out, "  {cell:>width$}") };
        }
        out.push('\n');
    }
    out
}
