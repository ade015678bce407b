//! `peerhint rubric train`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use peerhint::train::rubric::{Method, Trainer};

use super::learning::{Learning, long_help};
use super::source::Source;
use crate::cli::output::{self, Output};
use crate::cli::{input, progress, training};

const EXAMPLES: &str = "\
Examples:
  peerhint rubric train reports.csv --score total -o rubric.phm
  peerhint rubric train reports.xlsx --score claim,band --levels weak,fair,strong -o rubric.phm
  peerhint rubric train reports/ --score-sheet scores.csv --score total -o rubric.phm
  peerhint rubric train reports.csv --score total --method corel-cnn --vectors glove.6B.300d.txt -o corel.phm";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help(EXAMPLES))]
pub struct Args {
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// One of the methods that --help lists
    #[arg(long, value_name = "NAME", default_value = "auto")]
    method: String,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: Args) -> Result<()> {
    ensure!(!input::is_standard_stream(&args.output), "a model is binary; give -o a file name");
    let method = Method::named(&args.method)?;
    let inputs = [args.source.inputs()?, args.learning.sources.vectors.iter().map(PathBuf::from).collect()].concat();
    let mut out = Output::create(Some(&args.output), &inputs)?;
    let writing = args.learning.read(&args.source)?.writing;
    let (mut options, bar) = (args.learning.options()?, progress::Bar::new());
    options.provenance.insert("data".to_owned(), training::public_name(args.source.path()));
    let file = Trainer::new(&writing, &[method], &options, &bar)?.train(method)?;
    bar.clear();
    out.write_all(&file)?;
    out.commit()?;
    output::note(format_args!(
        "wrote {} ({}, {} texts, {} bytes). Keep it as private as the texts; `peerhint rubric export` makes a copy to publish",
        args.output.display(),
        method.name,
        writing.texts.len(),
        file.len()
    ));
    Ok(())
}
