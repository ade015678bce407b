//! `peerhint rubric audit --returned`: the coders' new scores beside each other, the original ones and the model's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use peerhint::data::{Options, Scale, Table};
use peerhint::file::Level;
use serde::Serialize;
use serde_json::{Map, json};

use super::agreement::{self, aligned, kappa_table};
use super::learning::note_rows;
use super::source::Source;
use crate::cli::input;

/// The blind sheet's column for a criterion.
pub fn column_for(criterion: &str) -> String {
    format!("your {criterion}")
}

/// One text of the blind sheet, on one criterion.
#[derive(Serialize)]
struct Case {
    id: String,
    #[serde(skip)]
    code: String,
    group: String,
    original: Option<f64>,
    model: Option<f64>,
    coders: Vec<Option<f64>>,
}

/// By criterion.
type Cases = BTreeMap<String, Vec<Case>>;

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
    let mut cases = open(&source.file)
        .and_then(|list| read_list(list, scale))
        .with_context(|| format!("{} is not a list that was written with a blind sheet", input::name(&source.file)))?;
    for path in sheets {
        open(path).and_then(|sheet| read_sheet(sheet, path, scale, &mut cases)).with_context(|| input::name(path))?;
    }

    let names: Vec<_> =
        sheets.iter().map(|path| input::name(path)).chain(["original", "model"].map(str::to_owned)).collect();
    let (mut text, mut criteria) = (String::new(), Map::new());
    for (criterion, cases) in &cases {
        let scores = |case: &Case| [&case.coders[..], &[case.original, case.model]].concat();
        let column = |at: usize| cases.iter().map(|case| scores(case)[at]).collect::<Vec<_>>();
        let pairs = (0..sheets.len()).flat_map(|a| (a + 1..names.len()).map(move |b| (a, b)));
        let pairs: Vec<_> =
            pairs.filter_map(|(a, b)| Some((a, b, agreement::between(scale, &column(a), &column(b))?))).collect();
        let rows = pairs
            .iter()
            .map(|&(a, b, (ref result, count))| (format!("{} and {} ({count})", names[a], names[b]), result));
        write!(text, "{criterion}\n{}\n", kappa_table(&rows.collect::<Vec<_>>()))?;

        let levels = scale.levels(&cases.iter().flat_map(scores).collect::<Vec<_>>());
        let show = |value: Option<f64>| {
            levels.iter().find(|level| Some(level.value) == value).map_or("-".to_owned(), Level::to_string)
        };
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
        criteria.insert(
            criterion.clone(),
            json!({ "pairs": pairs.collect::<Vec<_>>(), "changes": counts, "texts": cases }),
        );
    }
    if as_json { crate::cli::print_json(&json!({ "criteria": criteria })) } else { crate::cli::print(&text) }
}

fn read_list(mut list: Table, scale: &Scale) -> Result<Cases> {
    let mut columns = [0; 5];
    for (column, name) in columns.iter_mut().zip(["id", "criterion", "group", "score", "predicted_score"]) {
        *column =
            list.columns().iter().position(|own| own == name).with_context(|| format!("it has no column {name:?}"))?;
    }
    let ([id, criterion, group, original, model], mut cases) = (columns, Cases::new());
    for row in list.by_ref() {
        let row = row?;
        if !row.text().is_empty() {
            cases.entry(row.cell(criterion).to_owned()).or_default().push(Case {
                id: row.cell(id).to_owned(),
                code: row.text().into_owned(),
                group: row.cell(group).to_owned(),
                original: scale.value(&row, original)?,
                model: scale.value(&row, model)?,
                coders: Vec::new(),
            });
        }
    }
    ensure!(!cases.is_empty(), "no row has a code");
    Ok(cases)
}

/// Rows are matched by code, so a coder may sort them.
fn read_sheet(mut sheet: Table, path: &Path, scale: &Scale, cases: &mut Cases) -> Result<()> {
    let rows = sheet.by_ref().collect::<Result<Vec<_>, _>>()?;
    for (criterion, cases) in cases {
        let name = column_for(criterion);
        let column = sheet.column(&name, "returned").ok().with_context(|| format!("it has no column {name:?}"))?;
        let (codes, mut scores): (BTreeSet<_>, _) =
            (cases.iter().map(|case| case.code.clone()).collect(), BTreeMap::new());
        for row in &rows {
            let code = row.text().to_uppercase();
            ensure!(
                codes.contains(&code),
                row.error(format!("the code {code:?} is not in the list; is it from another audit?"))
            );
            ensure!(
                scores.insert(code, scale.value(row, column)?).is_none(),
                row.error("an earlier row has the same code")
            );
        }
        let blank = rows.iter().filter(|row| scores[&row.text().to_uppercase()].is_none()).map(|row| row.number());
        note_rows(&blank.collect::<Vec<_>>(), &format!("{} has no score for {criterion:?}", input::name(path)));
        cases.iter_mut().for_each(|case| case.coders.push(scores.get(&case.code).copied().flatten()));
    }
    Ok(())
}
