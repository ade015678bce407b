//! What `train`, `evaluate` and `audit` share: the flags that say what to learn and how, and the reading of the scores.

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
        Ok(scored)
    }

    fn read_table(&self, mut table: Table<'static>, id: Option<usize>) -> Result<Scored> {
        let (scale, columns) = (self.scale()?, self.columns(&table)?);
        let (mut rows, mut values, mut empty) = (Vec::new(), vec![Vec::new(); columns.len()], Vec::new());
        let mut missing = vec![Vec::new(); columns.len()];
        for row in table.by_ref() {
            let row = row?;
            let scores = columns.iter().map(|&column| scale.value(&row, column)).collect::<Result<Vec<_>, _>>()?;
            if Comment::parse(&row.text())?.sentences().is_empty() {
                empty.push(row.number());
                continue;
            }
            missing
                .iter_mut()
                .zip(&scores)
                .filter(|(_, score)| score.is_none())
                .for_each(|(rows, _)| rows.push(row.number()));
            if scores.iter().any(Option::is_some) {
                ensure!(rows.len() < MAX_TEXTS, "it has more scored texts than the limit of {MAX_TEXTS}");
                values.iter_mut().zip(scores).for_each(|(values, score)| values.push(score));
                rows.push(row);
            }
        }
        note_rows(&empty, "left out, for want of a text");
        let mut criteria = Vec::new();
        for ((&column, values), missing) in columns.iter().zip(&values).zip(missing) {
            let criterion = scale.criterion(&table.columns()[column], values)?;
            note_rows(&missing, &format!("no score for {:?}, and so not used for it", criterion.name));
            for level in &criterion.levels {
                let mut own = rows.iter().zip(values).filter(|(_, value)| **value == Some(level.value));
                if let (Some((row, _)), None, ..=10) = (own.next(), own.next(), criterion.levels.len()) {
                    let remark =
                        format!("the only example of {level} for {:?}, too few to learn it from", criterion.name);
                    note_rows(&[row.number()], &remark);
                }
            }
            criteria.push(criterion);
        }
        let text = |(at, row): (usize, &Row)| Text {
            id: match id.map(|column| row.cell(column).trim()) {
                None | Some("") => format!("row {}", row.number()),
                Some(id) => id.to_owned(),
            },
            text: row.text().into_owned(),
            levels: criteria.iter().zip(&values).map(|(criterion, values)| criterion.level_of(values[at]?)).collect(),
        };
        let texts = rows.iter().enumerate().map(text).collect();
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
