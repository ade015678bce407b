//! `peerhint rubric audit --returned`: the coders' new scores beside each other, the original ones and the model's.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use peerhint::data::{Options, Scale, Table};
use peerhint::file::Level;
use serde_json::{Map, json};

use super::agreement::{self, aligned, kappa_table};
use super::sheets::{Case, Part, read_list, read_sheet};
use super::source::Source;
use crate::cli::input;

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
    for (criterion, Part { cases, levels, .. }) in &parts {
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
