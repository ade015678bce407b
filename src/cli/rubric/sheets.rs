//! Reads an audit's list, and the blind sheets that coders return.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use peerhint::data::{Row, Scale, Table};
use peerhint::file::{Criterion, Level};

use super::learning::note_rows;
use crate::cli::{input, output};

/// The blind sheet's column for a criterion, which tells coders its scale.
pub fn column_for(Criterion { name, levels, .. }: &Criterion) -> String {
    let all: Vec<_> = levels.iter().map(Level::to_string).collect();
    let scale = if all.len() <= 8 { all.join(" ") } else { format!("{} to {}", all[0], all[all.len() - 1]) };
    format!("your {name} ({scale})")
}

/// One text of the blind sheet, on one criterion.
pub struct Case {
    pub id: String,
    code: String,
    pub group: String,
    pub original: Option<f64>,
    pub model: Option<f64>,
    pub coders: Vec<Option<f64>>,
}

/// One criterion's part of the audit.
pub struct Part {
    pub cases: Vec<Case>,
    /// Every level that the list or a sheet gives, with repeats.
    pub levels: Vec<Level>,
    /// Of the original scale.
    range: (f64, f64),
}

pub type Parts = BTreeMap<String, Part>;

pub fn read_list(mut list: Table, scale: &Scale) -> Result<Parts> {
    const NO_LIST: &str = "this is not a list that was written with a blind sheet";
    let columns =
        ["id", "criterion", "group", "score", "predicted_score"].map(|name| list.column(name, "returned").ok());
    let [Some(id), Some(criterion), Some(group), Some(original), Some(model)] = columns else { bail!(NO_LIST) };
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for row in list.by_ref() {
        let row = row?;
        rows.entry(row.cell(criterion).trim().to_owned()).or_default().push(row);
    }
    let part = |(name, rows): (String, Vec<Row>)| {
        let (original, model) = (scale.read(&rows, original)?, scale.read(&rows, model)?);
        let case = |(at, row): (usize, &Row)| Case {
            id: row.cell(id).trim().to_owned(),
            code: row.text().to_uppercase(),
            group: row.cell(group).trim().to_owned(),
            original: original.values[at],
            model: model.values[at],
            coders: Vec::new(),
        };
        let cases: Vec<_> = rows.iter().enumerate().map(case).filter(|case| !case.code.is_empty()).collect();
        let range = original.levels.first().zip(original.levels.last()).map(|(low, high)| (low.value, high.value));
        Ok((name, Part { cases, range: range.context(NO_LIST)?, levels: [original.levels, model.levels].concat() }))
    };
    let parts = rows.into_iter().map(part).collect::<Result<Parts>>()?;
    ensure!(parts.values().any(|part| !part.cases.is_empty()), NO_LIST);
    Ok(parts)
}

/// Rows are matched by code, so a coder may sort them.
pub fn read_sheet(mut sheet: Table, path: &Path, scale: &Scale, parts: &mut Parts) -> Result<()> {
    let rows = sheet.by_ref().collect::<Result<Vec<_>, _>>()?;
    let known: BTreeSet<_> = parts.values().flat_map(|part| &part.cases).map(|case| case.code.clone()).collect();
    let mut places = BTreeMap::new();
    for (at, row) in rows.iter().enumerate() {
        let code = row.text().to_uppercase();
        ensure!(
            known.contains(&code),
            row.error(format!("the code {code:?} is not in the list; is it from another audit?"))
        );
        ensure!(places.insert(code, at).is_none(), row.error("an earlier row has the same code"));
    }
    if places.len() < known.len() {
        output::note(format_args!("{} has only {} of the {} texts", input::name(path), places.len(), known.len()));
    }
    for (criterion, Part { cases, levels, range }) in parts {
        let name = format!("your {}", criterion.trim_start_matches('\'')).to_lowercase();
        let is_own = |column: &String| {
            let column = column.to_lowercase();
            column == name || column.rsplit_once(" (").is_some_and(|(start, _)| start == name)
        };
        let column = sheet.columns().iter().position(is_own).with_context(|| format!("it has no column {name:?}"))?;
        let scores = scale.read(&rows, column)?;
        let blank = rows.iter().zip(&scores.values).filter(|(_, value)| value.is_none()).map(|(row, _)| row.number());
        note_rows(&blank.collect::<Vec<_>>(), &format!("{} has no score for {criterion:?}", input::name(path)));
        let (low, high) = *range;
        let outside =
            rows.iter().zip(&scores.values).filter(|(_, value)| value.is_some_and(|value| value < low || value > high));
        let remark =
            format!("{} has a score beyond all the original ones of {criterion:?}; check it", input::name(path));
        note_rows(&outside.map(|(row, _)| row.number()).collect::<Vec<_>>(), &remark);
        cases.iter_mut().for_each(|case| case.coders.push(places.get(&case.code).and_then(|&at| scores.values[at])));
        levels.extend(scores.levels);
    }
    Ok(())
}
