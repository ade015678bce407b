//! `peerhint rubric`

mod agreement;
mod audit;
mod evaluate;
mod export;
mod learning;
mod recode;
mod score;
mod sheets;
mod source;
mod train;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  peerhint rubric evaluate reports.csv --score total
  peerhint rubric train reports.csv --score total -o rubric.phm
  peerhint rubric score new.csv --model rubric.phm -o scored.csv
  peerhint rubric audit reports.csv --score total -o audit.csv --blind sheet.csv")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Learn a rubric from scored texts
    Train(train::Args),
    /// Add predicted scores, and the nearest scored examples, to every row of a file
    Score(score::Args),
    /// Measure how well a rubric can be learnt, on texts that are held out
    Evaluate(evaluate::Args),
    /// List the human scores that deserve a second look, and compare the sheets that coders return
    Audit(audit::Args),
    /// Make a copy of a rubric model for a web page, without its record of the students' work
    Export(export::Args),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.command {
        Command::Train(args) => train::run(args),
        Command::Score(args) => score::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Export(args) => export::run(args),
    }
}
