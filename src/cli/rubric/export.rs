//! `peerhint rubric export`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::cli::output::{self, Output};
use crate::cli::{input, model};

#[derive(clap::Args)]
#[command(after_help = "\
The copy gives the same scores, but names no nearest examples. The browser opens no other rubric model.

Example:
  peerhint rubric export rubric.phm -o public.phm")]
pub struct Args {
    /// A model from `peerhint rubric train`
    model: PathBuf,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// Publish a CoReL-W model, although the students' words and scores can be recovered from its encodings
    #[arg(long)]
    keep_encodings: bool,
}

pub fn run(args: Args) -> Result<()> {
    ensure!(!input::is_standard_stream(&args.output), "a model is binary; give -o a file name");
    let mut out = Output::create(Some(&args.output), &[&args.model])?;
    let file = peerhint::train::rubric::export(&model::read(&args.model)?, args.keep_encodings);
    let file = file.with_context(|| args.model.display().to_string())?;
    out.write_all(&file)?;
    out.commit()?;
    output::note(format_args!("wrote {} ({} bytes)", args.output.display(), file.len()));
    Ok(())
}
