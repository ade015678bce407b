//! Label columns and the ways in which people write yes and no.

use super::error::quote;
use super::{Error, Row, Table, Zero, names};

/// The labels of the default model, which are read unless others are asked for.
pub(super) const USUAL: [&str; 4] = ["problem", "suggestion", "praise", "harsh"];

/// Zero is apart because it means no beside 1, but "unanswered" beside 1 and -1 in Expertiza.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    Yes,
    No,
    MinusOne,
    Zero,
    Missing,
}

/// Empty, or what R, pandas and databases write for empty.
pub(super) fn is_missing(cell: &str) -> bool {
    ["", "na", "n/a", "nan", "null"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn parse(cell: &str) -> Option<Value> {
    let cell = cell.trim();
    let is_in = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match cell.replace(',', ".").replace('−', "-").parse::<f64>() {
        Ok(1.0) => Some(Value::Yes),
        Ok(0.0) => Some(Value::Zero),
        Ok(-1.0) => Some(Value::MinusOne),
        _ if is_missing(cell) => Some(Value::Missing),
        _ if is_in(&["yes", "y", "true", "t"]) => Some(Value::Yes),
        _ if is_in(&["no", "n", "false", "f"]) => Some(Value::No),
        _ => None,
    }
}

pub(super) fn value(row: &Row, column: usize, name: &str) -> Result<Value, Error> {
    parse(row.cell(column)).ok_or_else(|| {
        row.error(format!(
            "{} in column {} is not a label; write 1 or 0, 1 or -1, yes or no, true or false, or leave the cell empty",
            quote(row.cell(column)),
            quote(name)
        ))
    })
}

/// The labels to read, with their columns: those of `asked` that the table has, else the usual ones, else the one
/// column that holds nothing but labels.
pub(super) fn columns(table: &Table, rows: &[Row], asked: &[String]) -> Result<Vec<(String, usize)>, Error> {
    let wanted = if asked.is_empty() { USUAL.to_vec() } else { asked.iter().map(String::as_str).collect() };
    let mut found: Vec<(String, usize)> = Vec::new();
    for name in wanted {
        let column = names::asked(table.columns(), name, "label")?;
        if let Some(column) = column.filter(|&column| found.iter().all(|(_, taken)| *taken != column)) {
            let is_position = names::key(&table.columns()[column]) != names::key(name);
            found.push((if is_position { table.columns()[column].to_lowercase() } else { name.to_owned() }, column));
        }
    }
    if !found.is_empty() || !asked.is_empty() {
        return Ok(found);
    }
    let others = (0..table.columns().len()).filter(|&column| column != table.text_column());
    let others: Vec<_> = others.filter(|&column| !table.columns()[column].is_empty()).collect();
    let holds_labels = |&column: &usize| {
        let mut values = rows.iter().map(|row| parse(row.cell(column)));
        values.clone().all(|value| value.is_some()) && values.any(|value| value != Some(Value::Missing))
    };
    let name = |&column: &usize| &table.columns()[column];
    match others.iter().copied().filter(holds_labels).collect::<Vec<_>>()[..] {
        [column] => Ok(vec![(name(&column).to_lowercase(), column)]),
        [] if others.is_empty() => {
            Err(Error::File("it has no labels; add a column such as \"problem\" that holds 1 or 0".to_owned()))
        }
        [] => {
            let problem = "no column is named \"problem\" or holds only labels such as 1 and 0";
            Err(Error::choice(problem, "label", others.iter().map(name)))
        }
        ref several => Err(Error::choice("several columns hold labels", "label", several.iter().map(name))),
    }
}

/// One column's label for each row.
pub(super) fn read(table: &Table, rows: &[Row], column: usize) -> Result<Vec<Option<bool>>, Error> {
    let name = &table.columns()[column];
    let values = rows.iter().map(|row| value(row, column, name)).collect::<Result<Vec<_>, _>>()?;
    let first = |wanted| values.iter().position(|&value| value == wanted).map(|index| rows[index].number());
    let zero = match (table.options().zero, first(Value::Zero), first(Value::MinusOne)) {
        (None, Some(zero), Some(minus_one)) => {
            let column = quote(name);
            let problem =
                format!("column {column} has both 0 (row {zero}) and -1 (row {minus_one}), so 0 could mean two things");
            return Err(Error::choice(problem, "zero", ["no", "untagged"]));
        }
        (Some(Zero::Untagged), ..) => None,
        _ => Some(false),
    };
    let label = |value| match value {
        Value::Yes => Some(true),
        Value::No | Value::MinusOne => Some(false),
        Value::Zero => zero,
        Value::Missing => None,
    };
    Ok(values.into_iter().map(label).collect())
}
