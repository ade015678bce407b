//! What `train`, `evaluate` and `audit` share: the flags that say what to learn and how, and the reading of the scores.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use peerhint::data::{Row, Scale, Table};
use peerhint::text::Comment;
use peerhint::train::rubric::{MAX_TEXTS, METHODS, Options, SETTINGS, Text, Writing};

use super::source::Source;
use crate::cli::training::{self, Sources};
use crate::cli::{input, output};

#[derive(clap::Args)]
pub struct Learning {
    /// The column of human scores; name several to learn several criteria [default: "score"]
    #[arg(long = "score", value_name = "COLUMN", value_delimiter = ',')]
    scores: Vec<String>,
    /// The levels of a scale that is not numbers, lowest first, as in weak,fair,strong
    #[arg(long, value_name = "NAMES", value_delimiter = ',', allow_hyphen_values = true)]
    levels: Vec<String>,
    /// The methods that auto stacks, or "all" [default: combined,embedding,ridge,svr,length]
    #[arg(long, value_name = "METHODS", value_delimiter = ',')]
    stack: Vec<String>,
    /// Change a setting of the neural methods, which --help lists; may be repeated
    #[arg(long = "set", value_name = "NAME=NUMBER", value_delimiter = ',', value_parser = training::setting)]
    settings: Vec<(String, f64)>,
    #[command(flatten)]
    pub sources: Sources,
}

pub fn long_help(examples: &str) -> String {
    let methods: String = METHODS.iter().map(|method| format!("  {:14}{}\n", method.name, method.about)).collect();
    format!("Methods:\n{methods}\nSettings:\n{}\n{examples}", training::describe(SETTINGS.iter()))
}

/// The scored texts, with the row of each.
pub struct Scored {
    pub writing: Writing,
    pub rows: Vec<Row>,
    /// Read to its end.
    pub table: Table<'static>,
}

impl Learning {
    pub fn scale(&self) -> Result<Scale> {
        Ok(Scale::new(&self.levels)?)
    }

    pub fn options(&self) -> Result<Options<'_>> {
        Ok(Options {
            seed: self.sources.seed,
            settings: &self.settings,
            stack: &self.stack,
            vectors: self.sources.vectors.as_deref(),
            encoder: self.sources.encoder.as_deref(),
            device: Some(self.sources.device.open()?),
            ..Options::default()
        })
    }

    pub fn read(&self, source: &Source) -> Result<Scored> {
        let is_bare_folder = source.file.is_dir() && source.score_sheet.is_none();
        ensure!(!is_bare_folder, "{} is a folder; give its scores with --score-sheet", source.file.display());
        let (table, id) = source.open()?;
        let scored = self.read_table(table, id).with_context(|| input::name(source.path()))?;
        input::note_counts(source.path(), &scored.table);
        source.note_unlisted(scored.table.counts().read)?;
        scored.note_weaknesses();
        Ok(scored)
    }

    fn read_table(&self, mut table: Table<'static>, id: Option<usize>) -> Result<Scored> {
        let (scale, columns) = (self.scale()?, self.columns(&table)?);
        let (mut rows, mut left_out) = (Vec::new(), Vec::new());
        for row in table.by_ref() {
            let row = row?;
            ensure!(rows.len() < MAX_TEXTS, "it has more texts than the limit of {MAX_TEXTS}");
            let wording = Comment::parse(&row.text())?.wording();
            if wording.is_empty() || SUMMARIES.contains(&wording.trim_start_matches("class ")) {
                left_out.push(row.number());
            } else {
                rows.push(row);
            }
        }
        note_rows(&left_out, "left out, for want of a text");
        let (mut criteria, mut levels) = (Vec::new(), vec![Vec::new(); rows.len()]);
        for column in columns {
            let name = &table.columns()[column];
            let scores = scale.read_whole(&rows, column).with_context(|| format!("column {name:?}"))?;
            let criterion = scores.criterion(name)?;
            let missing =
                rows.iter().zip(&scores.values).filter(|(_, value)| value.is_none()).map(|(row, _)| row.number());
            note_rows(&missing.collect::<Vec<_>>(), &format!("no score for {name:?}, and so not used for it"));
            for (levels, value) in levels.iter_mut().zip(scores.values) {
                levels.push(value.and_then(|value| criterion.level_of(value)));
            }
            criteria.push(criterion);
        }
        let (rows, levels): (Vec<_>, Vec<_>) =
            rows.into_iter().zip(levels).filter(|(_, levels)| levels.iter().any(Option::is_some)).unzip();
        let texts = rows.iter().zip(ids(&rows, id)).zip(levels);
        let texts = texts.map(|((row, id), levels)| Text { id, text: row.text().into_owned(), levels }).collect();
        Ok(Scored { writing: Writing { texts, criteria }, rows, table })
    }

    fn columns(&self, table: &Table) -> Result<Vec<usize>> {
        // A criterion's name can have commas in it.
        let whole = if self.scores.is_empty() { "score".to_owned() } else { self.scores.join(",") };
        let is_whole = self.scores.len() < 2 || table.columns().contains(&whole);
        let names = if is_whole { std::slice::from_ref(&whole) } else { &self.scores };
        let mut columns: Vec<usize> = Vec::new();
        for name in names {
            let column = table.column(name, "score")?;
            let is_new = columns.iter().all(|&earlier| table.columns()[earlier] != table.columns()[column]);
            ensure!(is_new, "two of the score columns are named {:?}", table.columns()[column]);
            columns.push(column);
        }
        Ok(columns)
    }
}

/// The "text" of a row that a spreadsheet adds below the others.
const SUMMARIES: &[&str] = &["total", "totals", "sum", "average", "averages", "mean", "median"];
/// Below this many texts, a model is little better than a guess.
const FEW: usize = 30;

/// A name for each row, which tells it from all the others.
fn ids(rows: &[Row], column: Option<usize>) -> Vec<String> {
    let cells: Vec<_> = rows.iter().map(|row| column.map_or("", |column| row.cell(column).trim())).collect();
    let mut counts = HashMap::<_, usize>::new();
    cells.iter().for_each(|cell| *counts.entry(cell).or_default() += 1);
    let id = |(row, cell): (&Row, &&str)| match counts[cell] {
        1 if !cell.is_empty() => (*cell).to_owned(),
        _ => format!("{cell} row {}", row.number()).trim_start().to_owned(),
    };
    rows.iter().zip(&cells).map(id).collect()
}

impl Scored {
    fn note_weaknesses(&self) {
        let Writing { texts, criteria } = &self.writing;
        if texts.len() < FEW {
            output::note(format_args!(
                "{} texts are too few to trust a model; about a hundred are needed",
                texts.len()
            ));
        }
        let rows = || self.rows.iter().map(Row::number).zip(texts);
        for (at, criterion) in criteria.iter().enumerate() {
            let mut counts = vec![0; criterion.levels.len()];
            texts.iter().filter_map(|text| text.levels[at]).for_each(|level| counts[level] += 1);
            let lone = rows().filter(|(_, text)| text.levels[at].is_some_and(|level| counts[level] == 1));
            let remark = format!("the only example of its level of {:?}, too few to learn it from", criterion.name);
            note_rows(&lone.map(|(row, _)| row).collect::<Vec<_>>(), &remark);
        }
        let mut firsts = HashMap::new();
        let contrary = rows().filter(|(_, text)| **firsts.entry(&text.text).or_insert(&text.levels) != text.levels);
        note_rows(
            &contrary.map(|(row, _)| row).collect::<Vec<_>>(),
            "an earlier row has the same text with another score",
        );
    }
}

pub fn note_rows(rows: &[u64], remark: &str) {
    const SHOWN: usize = 10;
    let shown = rows.iter().take(SHOWN).map(u64::to_string).collect::<Vec<_>>().join(", ");
    match rows.len() {
        0 => {}
        1 => output::note(format_args!("row {shown}: {remark}")),
        2..=SHOWN => output::note(format_args!("rows {shown}: {remark}")),
        count => output::note(format_args!("rows {shown} and {} more: {remark}", count - SHOWN)),
    }
}
