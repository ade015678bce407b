//! `peerhint report`

use std::io::{self, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use peerhint::Detector;
use peerhint::data::{Options, Role, Table};
use peerhint::report::{Builder, Finding, Model, Settings};
use peerhint::train::Progress;
use rayon::prelude::*;

use super::input::{self, ReadArgs};
use super::model::ModelArgs;
use super::output::{self, Output};
use super::progress;

/// Comments that one core takes at a time, and how many such turns each core has between steps of the progress bar.
const CHUNK: usize = 64;
const TURNS: usize = 16;

const COLUMNS: &str = "Columns, by name or position (found by their usual names unless given)";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  peerhint report export.csv -o report.html
  peerhint report export.csv -o report.html --csv reviewers.csv --norms norms.json
  peerhint report export.xlsx -o report.html --compare section --max-score 5 --model course.phm")]
pub struct Args {
    /// An export of review comments; "-" reads standard input
    file: PathBuf,
    /// The page to write
    #[arg(long, short, value_name = "HTML")]
    output: PathBuf,
    /// Also write each reviewer's counts
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write the class's typical review, for the widget. It holds no names or comments
    #[arg(long, value_name = "FILE")]
    norms: Option<PathBuf>,
    /// Contrast the groups in this column, such as sections with and without hints
    #[arg(long, value_name = "COLUMN")]
    compare: Option<String>,
    /// The page's heading [default: Peer review report]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The top of the score scale, or a column that gives it [default: each question's highest score]
    #[arg(long, value_name = "NUMBER|COLUMN")]
    max_score: Option<String>,
    /// The bottom of the score scale [default: 0]
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true, value_parser = finite)]
    min_score: Option<f64>,
    #[command(flatten)]
    model: ModelArgs,
    /// Who wrote the comment
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    reviewer: Option<String>,
    /// Whose work it is about
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    reviewee: Option<String>,
    /// The rubric question that it answers
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    question: Option<String>,
    /// The round or assignment
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    round: Option<String>,
    /// The score given beside it
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    score: Option<String>,
    #[command(flatten)]
    read: ReadArgs,
}

fn finite(given: &str) -> Result<f64, &'static str> {
    given.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("give a number")
}

pub fn run(args: Args) -> Result<()> {
    let paths = [Some(args.output.as_path()), args.csv.as_deref(), args.norms.as_deref()];
    let outputs = create(paths, &[args.file.as_path()].into_iter().chain(args.model.path()).collect::<Vec<_>>())?;
    let detector = args.model.load()?;

    let source = || input::name(&args.file);
    let mut table = Table::open(input::open(&args.file)?, &args.options()).with_context(source)?;
    let mut builder = Builder::read(&mut table, args.settings()).with_context(source)?;
    input::note_counts(&args.file, &table);
    analyse(&mut builder, &detector)?;
    let method = &detector.header().method;
    // A built-in model goes by its method's name, and the default one is the HAN.
    let name = args.model.path().map(file_name).or_else(|| (method != "han").then(|| method.clone()));
    let report = builder.finish(Model { name, labels: detector.labels().to_vec() });

    // All are made before any is written, so that a refusal leaves no file behind.
    let csv = args.csv.as_ref().map(|_| report.reviewers_csv()).transpose().with_context(source)?;
    let norms = args.norms.as_ref().map(|_| report.norms_json()).transpose().with_context(source)?;
    for ((path, mut out), text) in outputs.into_iter().zip([Some(report.html()), csv, norms].into_iter().flatten()) {
        let is_file = !input::is_standard_stream(path);
        let text = if !is_file && io::stdout().is_terminal() { output::printable(&text) } else { text.as_str().into() };
        out.write_all(text.as_bytes())?;
        out.commit()?;
        if is_file {
            output::note(format_args!("wrote {}", path.display()));
        }
    }
    Ok(())
}

fn create<'a>(paths: [Option<&'a Path>; 3], inputs: &[&Path]) -> Result<Vec<(&'a Path, Output)>> {
    let mut taken = Vec::new();
    let create = |path: &'a Path| {
        let out = Output::create(Some(path), inputs)?;
        let place = path.canonicalize().or_else(|_| path::absolute(path))?;
        let is_free = !taken.contains(&place) || (place.exists() && !place.is_file());
        ensure!(is_free, "two outputs would go to {}; give each its own file", path.display());
        taken.push(place);
        Ok((path, out))
    };
    paths.into_iter().flatten().map(create).collect()
}

fn analyse(builder: &mut Builder, detector: &Detector) -> Result<()> {
    let (bar, total) = (progress::Bar::new(), builder.remaining());
    while builder.remaining() > 0 {
        bar.advance("reading comments", 1.0 - builder.remaining() as f64 / total as f64);
        let texts = builder.pending(CHUNK * TURNS * rayon::current_num_threads());
        let chunks = texts.par_chunks(CHUNK).map(|texts| {
            let analyses = detector.analyze_all(texts)?;
            Ok(analyses.iter().zip(texts).map(|(analysis, text)| Finding::of(analysis, text)).collect())
        });
        chunks.collect::<Result<Vec<_>>>()?.into_iter().for_each(|findings| builder.add(findings));
    }
    Ok(())
}

fn file_name(path: &Path) -> String {
    input::name(path.file_name().map_or(path, Path::new))
}

impl Args {
    fn options(&self) -> Options {
        let given = [
            (Role::Reviewer, &self.reviewer),
            (Role::Reviewee, &self.reviewee),
            (Role::Question, &self.question),
            (Role::Round, &self.round),
            (Role::Score, &self.score),
            (Role::MaxScore, &self.max_score),
        ];
        let mut options = self.read.options();
        options.roles.extend(given.into_iter().filter_map(|(role, column)| Some((role, column.clone()?))));
        options
    }

    fn settings(&self) -> Settings {
        let (title, compare) = (self.title.clone(), self.compare.clone());
        Settings { source: file_name(&self.file), title, compare, min_score: self.min_score }
    }
}
