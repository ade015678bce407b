//! `peerhint rubric evaluate`

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use peerhint::data::{Row, Scores};
use peerhint::evaluate::ordinal::{Ordinal, Pair};
use peerhint::file::Level;
use peerhint::train::rubric::splits::{self, Split};
use peerhint::train::rubric::{Method, Outcome, Trainer};
use serde_json::{Map, Value, json};

use super::agreement::{self, confusion_table, kappa_table};
use super::learning::{Learning, Scored, long_help, note_rows};
use super::source::Source;
use crate::cli::{input, progress};

const EXAMPLES: &str = "\
By default it makes ten random splits, each with 70% of the texts to learn from. The length method is always added.

Examples:
  peerhint rubric evaluate reports.csv --score total
  peerhint rubric evaluate essays.csv --score score --folds fold --raters first,second --json
  peerhint rubric evaluate reports.csv --score total --method auto,corel-cnn,svr --train-size 102";

const MAX_SPLITS: u32 = 1000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help(EXAMPLES))]
pub struct Args {
    /// The methods to try on the same splits; --help lists them
    #[arg(long = "method", alias = "methods", value_name = "NAMES", value_delimiter = ',', default_value = "auto")]
    methods: Vec<String>,
    /// How many random splits
    #[arg(long, value_name = "COUNT", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SPLITS)))]
    splits: u32,
    /// Texts to learn from in each [default: 70%]
    #[arg(long, value_name = "COUNT")]
    train_size: Option<usize>,
    /// Texts to test on in each [default: the rest]
    #[arg(long, value_name = "COUNT")]
    test_size: Option<usize>,
    /// A column that gives each text's fold, or marks the "test" texts of one split; may be repeated
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', conflicts_with_all = ["splits", "train_size", "test_size"])]
    folds: Vec<String>,
    /// Two human raters' columns for each criterion [default: rater1,rater2, if there are such]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    raters: Vec<String>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: Args) -> Result<()> {
    let mut methods: Vec<&Method> = Vec::new();
    for name in args.methods.iter().map(String::as_str).chain(["length"]) {
        if methods.iter().all(|method| method.name != name) {
            methods.push(Method::named(name)?);
        }
    }
    let (scored, name) = (args.learning.read(&args.source)?, || input::name(args.source.path()));
    let (raters, mut splits) =
        (args.raters(&scored).with_context(name)?, args.given_splits(&scored).with_context(name)?);
    let (writing, sizes) = (&scored.writing, args.sizes(scored.rows.len())?);
    let (options, bar) = (args.learning.options()?, progress::Bar::new());
    let trainer = Trainer::new(writing, &methods, &options, &bar)?;
    if args.folds.is_empty() {
        splits = splits::draws(trainer.origins(), args.splits as usize, sizes, options.seed);
    }
    ensure!(splits.iter().all(|split| !split.test.is_empty()), "too few of the texts differ for any to be held out");
    note_copies(&scored.rows, trainer.origins(), &splits);
    let outcomes = methods.iter().map(|method| trainer.try_out(method, &splits)).collect::<Result<Vec<_>, _>>()?;
    bar.clear();

    let mean = |size: fn(&Split) -> usize| splits.iter().map(size).sum::<usize>().div_ceil(splits.len());
    let (training, test) = (mean(|split| split.training.len()), mean(|split| split.test.len()));
    let mut text =
        format!("Splits: {}, with about {training} texts to learn from and {test} to test on.\n", splits.len());
    let mut criteria = Map::new();
    for (at, criterion) in writing.criteria.iter().enumerate() {
        let pair = |outcome: &Outcome| {
            Some(Pair { text: outcome.text, levels: [writing.texts[outcome.text].levels[at]?, outcome.level] })
        };
        let measure = |(method, outcomes): (&&Method, &Vec<Vec<Vec<Outcome>>>)| {
            let pairs: Vec<_> = outcomes[at].iter().map(|split| split.iter().filter_map(pair).collect()).collect();
            (method.name.to_owned(), Ordinal::new(&criterion.levels, &pairs))
        };
        let results: Vec<_> = methods.iter().zip(&outcomes).map(measure).collect();
        let humans = raters.get(at).and_then(Option::as_ref);
        let rows = results.iter().map(|(name, result)| (name.clone(), result));
        let rows: Vec<_> = rows.chain(humans.map(|humans| ("two human raters".to_owned(), humans))).collect();
        write!(text, "\n{}\n{}", criterion.name, kappa_table(&rows))?;
        for (name, result) in results.iter().filter(|(name, _)| args.methods.contains(name)) {
            write!(text, "\n  {name}, over all splits:\n{}", confusion_table(&criterion.levels, result))?;
        }
        let levels: Value = criterion.levels.iter().map(Level::to_json).collect();
        let results: Map<_, _> = results.into_iter().map(|(name, result)| (name, json!(result))).collect();
        criteria.insert(criterion.name.clone(), json!({ "levels": levels, "methods": results, "raters": humans }));
    }
    if args.json {
        crate::cli::print_json(&json!({ "texts": writing.texts.len(), "splits": splits.len(), "criteria": criteria }))
    } else {
        crate::cli::print(&text)
    }
}

impl Args {
    fn sizes(&self, texts: usize) -> Result<[usize; 2]> {
        let by_default = self.test_size.map_or((texts * 7 + 5) / 10, |test| texts.saturating_sub(test));
        let training = self.train_size.unwrap_or(by_default);
        let test = self.test_size.unwrap_or(texts.saturating_sub(training));
        let fits = training >= 2 && test >= 1 && training.saturating_add(test) <= texts;
        ensure!(fits, "{texts} scored texts cannot be split into {training} to learn from and {test} to test on");
        Ok([training, test])
    }

    /// A text with an empty cell is on neither side.
    fn given_splits(&self, Scored { table, rows, .. }: &Scored) -> Result<Vec<Split>> {
        let mut splits = Vec::new();
        for name in &self.folds {
            let column = table.column(name, "folds")?;
            let cells: Vec<_> = rows.iter().map(|row| row.cell(column).trim().to_lowercase()).collect();
            let mut folds: BTreeSet<_> = cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
            let count = folds.len();
            ensure!(
                (2..=MAX_SPLITS as usize).contains(&count),
                "the column {name:?} must give 2 to {MAX_SPLITS} folds, not {count}"
            );
            if folds.contains("test") {
                folds = ["test"].into();
            }
            let split =
                |fold: &str| Split::new(rows.len(), |text| (!cells[text].is_empty()).then(|| cells[text] == fold));
            splits.extend(folds.into_iter().map(split));
        }
        Ok(splits)
    }

    /// For each criterion that has two, their agreement.
    fn raters(&self, Scored { table, rows, writing }: &Scored) -> Result<Vec<Option<Ordinal>>> {
        let columns: Vec<_> = if self.raters.is_empty() {
            let usual = ["rater1", "rater2"].into_iter().map(|name| table.column(name, "raters").ok());
            usual.collect::<Option<_>>().filter(|_| writing.criteria.len() == 1).unwrap_or_default()
        } else {
            ensure!(self.raters.len() == 2 * writing.criteria.len(), "--raters takes two columns for each criterion");
            self.raters.iter().map(|name| table.column(name, "raters")).collect::<Result<_, _>>()?
        };
        let scale = self.learning.scale()?;
        let values = match columns.iter().map(|&column| scale.read_whole(rows, column)).collect::<Result<Vec<_>, _>>() {
            // Columns that were not asked for may hold the raters' names.
            Err(cause) if self.raters.is_empty() => {
                crate::cli::output::note(format_args!("rater1 and rater2 are not compared: {cause}"));
                Vec::new()
            }
            values => values?,
        };
        let agreement =
            |[a, b]: &[Scores; 2]| agreement::between(&[&a.levels[..], &b.levels].concat(), &a.values, &b.values);
        Ok(values.as_chunks().0.iter().map(|pair| Some(agreement(pair)?.0)).collect())
    }
}

/// Given splits are followed as they are, but a copy of a training text is no test.
fn note_copies(rows: &[Row], origins: &[usize], splits: &[Split]) {
    let mut copies = BTreeSet::new();
    for Split { training, test } in splits {
        let seen: BTreeSet<_> = training.iter().map(|&text| origins[text]).collect();
        copies.extend(test.iter().filter(|&&text| seen.contains(&origins[text])).map(|&text| rows[text].number()));
    }
    note_rows(
        &Vec::from_iter(copies),
        "tested on, with the same words as a text that is learnt from, which flatters the figures",
    );
}
