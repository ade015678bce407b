//! `peerhint rubric audit --returned`: the coders' new scores beside each other, the original ones and the model's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use peerhint::data::{Options, Row, Scale, Table};
use peerhint::file::{Criterion, Level};

use serde_json::{Map, json};

use super::agreement::{self, aligned, kappa_table};
use super::learning::note_rows;
use super::source::Source;
use crate::cli::{input, output};

/// The blind sheet's column for a criterion, which tells coders its scale.
pub fn column_for(Criterion { name, levels, .. }: &Criterion) -> String {
    let all: Vec<_> = levels.iter().map(Level::to_string).collect();
    let scale = if all.len() <= 8 { all.join(" ") } else { format!("{} to {}", all[0], all[all.len() - 1]) };
    format!("your {name} ({scale})")
}

/// One text of the blind sheet, on one criterion.
struct Case {
    id: String,

    code: String,
    group: String,
    original: Option<f64>,
    model: Option<f64>,
    coders: Vec<Option<f64>>,
}

/// One criterion's part of the audit.
struct Part {
    cases: Vec<Case>,
    /// Every level that the list or a sheet gives, with repeats.
    levels: Vec<Level>,
}

type Parts = BTreeMap<String, Part>;

impl Case {
    /// Where the median of the new scores lies.
    fn verdict(&self) -> &'static str {
        let mut new: Vec<_> = self.coders.iter().flatten().copied().collect();
        new.sort_by(f64::total_cmp);
        let (Some(original), Some(model), false) = (self.original, self.model, new.is_empty()) else {
            return "not scored";
        };
        let [low, high] = [(new.len() - 1) / 2, new.len() / 2].map(|middle| new[middle] - original);
        match () {
            () if low == 0.0 && high == 0.0 => "unchanged",
            () if low * high <= 0.0 => "coders split",
            () if low * (model - original) > 0.0 => "towards the model",
            () => "away from the model",
        }
    }
}

pub fn run(source: &Source, sheets: &[PathBuf], scale: &Scale, as_json: bool) -> Result<()> {
    let open = |path: &Path| {
        let options = Options { text: Some("code".to_owned()), ..source.read.options() };
        Ok::<_, anyhow::Error>(Table::open(input::open(path)?, &options)?)
    };
    let mut parts =
        open(&source.file).and_then(|list| read_list(list, scale)).with_context(|| input::name(&source.file))?;
    for (at, path) in sheets.iter().enumerate() {
        ensure!(!sheets[..at].contains(path), "{} is given twice", input::name(path));
        open(path).and_then(|sheet| read_sheet(sheet, path, scale, &mut parts)).with_context(|| input::name(path))?;
    }

    let names: Vec<_> =
        sheets.iter().map(|path| input::name(path)).chain(["original", "model"].map(str::to_owned)).collect();
    let (mut text, mut criteria) = (String::new(), Map::new());
    for (criterion, Part { cases, levels }) in &parts {
        let scores = |case: &Case| [&case.coders[..], &[case.original, case.model]].concat();
        let column = |at: usize| cases.iter().map(|case| scores(case)[at]).collect::<Vec<_>>();
        let pairs = (0..sheets.len()).flat_map(|a| (a + 1..names.len()).map(move |b| (a, b)));
        let pairs: Vec<_> =
            pairs.filter_map(|(a, b)| Some((a, b, agreement::between(levels, &column(a), &column(b))?))).collect();
        let rows = pairs
            .iter()
            .map(|&(a, b, (ref result, count))| (format!("{} and {} ({count})", names[a], names[b]), result));
        write!(text, "{criterion}\n{}\n", kappa_table(&rows.collect::<Vec<_>>()))?;

        let level = |value: Option<f64>| levels.iter().find(|level| Some(level.value) == value);
        let show = |value| level(value).map_or("-".to_owned(), Level::to_string);
        let mut table = vec![[&["id", "group"].map(str::to_owned), &names[..], &["new score".to_owned()]].concat()];
        let mut counts = BTreeMap::<&str, BTreeMap<_, usize>>::new();
        for case in cases {
            let cells = [case.id.clone(), case.group.clone()].into_iter().chain(scores(case).into_iter().map(show));
            table.push(cells.chain([case.verdict().to_owned()]).collect());
            *counts.entry(&case.group).or_default().entry(case.verdict()).or_default() += 1;
        }
        writeln!(text, "{}", aligned(&table))?;
        for (group, counts) in counts.iter().rev() {
            let counts: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
            writeln!(text, "  {group}: {}", counts.join(", "))?;
        }
        text.push('\n');
        let pairs = pairs.iter().map(|&(a, b, (ref result, texts))| json!({ "between": [names[a], names[b]], "texts": texts, "agreement": result }));
        let texts = cases.iter().map(|case| {
            let mut scores: Vec<_> = scores(case).into_iter().map(|value| level(value).map(Level::to_json)).collect();
            let (model, original) = (scores.pop(), scores.pop());
            json!({ "id": case.id, "group": case.group, "original": original, "model": model, "coders": scores })
        });
        criteria.insert(
            criterion.clone(),
            json!({ "pairs": pairs.collect::<Vec<_>>(), "changes": counts, "texts": texts.collect::<Vec<_>>() }),
        );
    }
    if as_json { crate::cli::print_json(&json!({ "criteria": criteria })) } else { crate::cli::print(&text) }
}

fn read_list(mut list: Table, scale: &Scale) -> Result<Parts> {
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
        Ok((name, Part { cases, levels: [original.levels, model.levels].concat() }))
    };
    let parts = rows.into_iter().map(part).collect::<Result<Parts>>()?;
    ensure!(parts.values().any(|part| !part.cases.is_empty()), NO_LIST);
    Ok(parts)
}

/// Rows are matched by code, so a coder may sort them.
fn read_sheet(mut sheet: Table, path: &Path, scale: &Scale, parts: &mut Parts) -> Result<()> {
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
    for (criterion, Part { cases, levels }) in parts {
        let name = format!("your {}", criterion.trim_start_matches('\'')).to_lowercase();
        let is_own = |column: &String| {
            let column = column.to_lowercase();
            column == name || column.rsplit_once(" (").is_some_and(|(start, _)| start == name)
        };
        let column = sheet.columns().iter().position(is_own).with_context(|| format!("it has no column {name:?}"))?;
        let scores = scale.read(&rows, column)?;
        let blank = rows.iter().zip(&scores.values).filter(|(_, value)| value.is_none()).map(|(row, _)| row.number());
        note_rows(&blank.collect::<Vec<_>>(), &format!("{} has no score for {criterion:?}", input::name(path)));
        cases.iter_mut().for_each(|case| case.coders.push(places.get(&case.code).and_then(|&at| scores.values[at])));
        levels.extend(scores.levels);
    }
    Ok(())
}
