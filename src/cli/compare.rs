//! `peerhint compare`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use peerhint::data::Examples;

use peerhint::train::compare::{Entrant, Experiment, FoldResult, box_plot, medians, page};
use peerhint::train::{METHODS, Method, Options, Progress};

use serde::{Deserialize, Serialize};

use super::input::ReadArgs;
use super::output::{self, Output};
use super::progress::Bar;
use super::training::{Preparation, Sources};

#[derive(clap::Args)]
#[command(after_help = "\
It writes folds.csv, boxplot.svg and index.html. Run it again to resume, or to add methods.
`peerhint train --help` lists the methods and their settings.

Examples:
  peerhint compare tags.csv -o results
  peerhint compare tags.csv --methods svm,logistic --grid svm.c=0.1,1,10 -o results
  peerhint compare tags.csv --methods svm,han:5 --vectors glove.6B.100d.txt -o results")]
pub struct Args {
    /// Tagged comments
    file: PathBuf,
    /// The folder for the results
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The methods, each as NAME or NAME:FOLDS, or "all" [default: the seven classical ones]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    methods: Vec<String>,
    /// Stratified folds, for each method that names no number of its own
    #[arg(long, default_value_t = 20)]
    folds: usize,
    /// The column to learn [default: problem]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Values for a method's setting. Among several, 5 folds within each fold's training part choose; may be repeated
    #[arg(long, visible_alias = "set", value_name = "METHOD.SETTING=A,B", value_parser = grid)]
    grid: Vec<(String, String, Vec<f64>)>,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    preparation: Preparation,
    #[command(flatten)]
    read: ReadArgs,
}

fn grid(given: &str) -> Result<(String, String, Vec<f64>), &'static str> {
    let parse = || {
        let (name, values) = given.split_once('=')?;
        let (method, setting) = name.split_once('.')?;
        Some((
            method.to_owned(),
            setting.to_owned(),
            values.split(',').map(|value| value.trim().parse().ok()).collect::<Option<_>>()?,
        ))
    };
    parse().ok_or("give a method, a setting and numbers, as in svm.c=0.1,1,10")
}

pub fn run(args: Args) -> Result<()> {
    let mut examples = args.read.examples(std::slice::from_ref(&args.file), args.label.as_slice())?;
    args.preparation.apply(&mut examples, args.sources.seed)?;
    let (entrants, bar) = (args.entrants()?, Bar::new());
    let options = Options {
        seed: args.sources.seed,
        vectors: args.sources.vectors.as_deref(),
        encoder: args.sources.encoder.as_deref(),
        device: Some(args.sources.device.open()?),
        ..Options::default()
    };
    let experiment = Experiment::new(examples, options, &bar);
    entrants.iter().try_for_each(|entrant| experiment.check(entrant))?;

    let mut folder = Folder::open(&args, &entrants, experiment.examples())?;

    for entrant in &entrants {
        let is_done =
            |fold: &usize| folder.results.iter().any(|result| result.method == entrant.method && result.fold == *fold);
        let wanted: Vec<_> = (1..=entrant.folds).filter(|fold| !is_done(fold)).collect();
        if wanted.len() < entrant.folds {
            bar.note(&format!("{}: keeping {} finished folds", entrant.method, entrant.folds - wanted.len()));
        }
        experiment.run(entrant, &wanted, |result| {
            bar.note(&format!(
                "{} fold {} of {}: F1 {:.1}",
                result.method,
                result.fold,
                result.folds,
                100.0 * result.f1
            ));
            folder.add(result)
        })?;
    }
    // The page shows all that the folder holds, and not only this run's methods.
    let (mut results, mut terms) = (Vec::new(), Vec::new());
    for (entrant, _) in &folder.run.methods {
        results.extend(folder.results.iter().filter(|result| result.method == entrant.method).cloned());
        terms.extend(experiment.strongest_terms(entrant)?.map(|terms| (entrant.method.as_str(), terms)));
    }
    bar.clear();
    folder.write("boxplot.svg", box_plot(&results).as_bytes())?;
    folder.write("index.html", page(experiment.examples(), &results, &terms).as_bytes())?;
    output::note(format_args!("wrote {}", args.output.join("index.html").display()));
    super::print(&medians(&results))
}

impl Args {
    fn entrants(&self) -> Result<Vec<Entrant>> {
        let names: Vec<&str> = match self.methods.as_slice() {
            [] => METHODS.iter().filter(|method| !method.is_pretrained()).map(|method| method.name).collect(),
            [all] if all == "all" => METHODS.iter().map(|method| method.name).collect(),
            names => names.iter().map(|name| name.trim()).collect(),
        };
        let mut entrants: Vec<Entrant> = Vec::new();
        for name in names {
            let (method, folds) = match name.split_once(':') {
                Some((method, folds)) => {
                    (method, folds.parse().with_context(|| format!("{name} does not end in a number of folds"))?)
                }
                None => (name, self.folds),
            };
            ensure!(entrants.iter().all(|entrant| entrant.method != method), "--methods names {method} twice");
            let grid = self
                .grid
                .iter()
                .filter(|(own, ..)| own == method)
                .map(|(_, setting, values)| (setting.clone(), values.clone()));
            entrants.push(Entrant { method: method.to_owned(), folds, grid: grid.collect() });
        }
        for (method, ..) in &self.grid {
            Method::named(method)?;
            ensure!(
                entrants.iter().any(|entrant| entrant.method == *method),
                "--grid is for {method}, which --methods does not name"
            );
        }
        Ok(entrants)
    }
}

/// The results so far.
struct Folder<'a> {
    path: &'a Path,
    input: &'a Path,
    run: Run,
    results: Vec<FoldResult>,
}

/// What the results were computed from, so that no run mixes with another.
#[derive(Serialize, Deserialize)]
struct Run {
    data: String,
    /// Each with a checksum of the names of its vectors and encoder.
    methods: Vec<(Entrant, u32)>,
}

impl<'a> Folder<'a> {
    fn open(args: &'a Args, entrants: &[Entrant], examples: &Examples) -> Result<Self> {
        let checksum = |value: &dyn std::fmt::Debug| crc32fast::hash(format!("{value:?}").as_bytes());
        let data = format!(
            "peerhint {}, seed {}, tags {:08x}",
            env!("CARGO_PKG_VERSION"),
            args.sources.seed,
            checksum(examples)
        );
        let run = Run { data: data.clone(), methods: Vec::new() };
        let mut folder = Self { path: &args.output, input: &args.file, run, results: Vec::new() };
        let (name, run, folds) = (folder.path.display(), folder.path.join("run.json"), folder.path.join("folds.csv"));
        if !run.exists() {
            let is_free =
                ["folds.csv", "boxplot.svg", "index.html"].iter().all(|file| !folder.path.join(file).exists());
            ensure!(is_free, "{name} holds files that peerhint compare did not write. Choose another folder");
        } else if folds.exists() {
            folder.run = serde_json::from_slice(&fs::read(&run)?)
                .with_context(|| format!("cannot resume from {}", run.display()))?;
            let results = csv::Reader::from_path(&folds).and_then(|reader| reader.into_deserialize().collect());
            folder.results = results.with_context(|| format!("cannot resume from {}", folds.display()))?;
            folder
                .run
                .methods
                .retain(|(entrant, _)| folder.results.iter().any(|result| result.method == entrant.method));
        }

        for entrant in entrants {
            let recipe = (
                entrant.clone(),
                if Method::named(&entrant.method)?.is_pretrained() { checksum(&args.sources) } else { 0 },
            );
            let earlier = folder.run.methods.iter().find(|(earlier, _)| earlier.method == entrant.method);
            ensure!(
                folder.run.data == data && earlier.is_none_or(|earlier| *earlier == recipe),
                "{name} holds results from other data or settings. Choose another folder, or delete this one"
            );
            folder.run.methods.extend(earlier.is_none().then_some(recipe));
        }
        fs::create_dir_all(folder.path).with_context(|| format!("cannot make {name}"))?;
        folder.write("run.json", &serde_json::to_vec_pretty(&folder.run)?)?;
        Ok(folder)
    }

    fn add(&mut self, result: FoldResult) -> Result<()> {
        self.results.push(result);
        let mut csv = csv::Writer::from_writer(Vec::new());
        self.results.iter().try_for_each(|result| csv.serialize(result))?;
        self.write("folds.csv", &csv.into_inner()?)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut out = Output::create(Some(&self.path.join(name)), &[self.input])?;
        out.write_all(bytes)?;
        out.commit()
    }
}
