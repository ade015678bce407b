//! The command line: one module for each command, and a few that they share.

mod agreement;
mod check;
mod compare;
#[cfg_attr(not(feature = "gpu"), path = "no_device.rs")]
mod device;
mod evaluate;
mod input;
mod inspect;
mod model;
mod output;
mod progress;
mod report;
mod rubric;
mod score;
mod stream;
mod train;
mod training;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Finds the peer-review comments that point out a problem, suggest a fix, praise, or are harsh
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print no notes or progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  peerhint check \"The chart has no title.\"
  peerhint report export.csv -o report.html
  peerhint train tags.csv -o course.phm

Exit status: 0 on success, 1 when the work fails, 2 for a wrong command line.";

#[derive(Subcommand)]
enum Command {
    /// Judge one comment, sentence by sentence
    Check(check::Args),
    /// Add probabilities and verdicts to every row of a file
    Score(score::Args),
    /// Write a class report from an export of reviews
    Report(report::Args),
    /// Measure how far taggers agree, and list those who stand apart
    Agreement(agreement::Args),
    /// Train a model on tagged comments
    Train(train::Args),
    /// Measure a model against tagged comments
    Evaluate(evaluate::Args),
    /// Cross-validate several methods on the same folds
    Compare(compare::Args),
    /// Score longer writing against a rubric
    Rubric(rubric::Args),
    /// Describe a model file
    Inspect(inspect::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  peerhint completions bash > ~/.local/share/bash-completion/completions/peerhint"
    )]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    output::set_quiet(cli.quiet);
    let result = match cli.command {
        Command::Check(args) => check::run(args),
        Command::Score(args) => score::run(args),
        Command::Report(args) => report::run(args),
        Command::Agreement(args) => agreement::run(args),
        Command::Train(args) => train::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Rubric(args) => rubric::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Completions { shell } => completions(shell),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.chain().any(is_broken_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", output::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn is_broken_pipe(cause: &(dyn std::error::Error + 'static)) -> bool {
    cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "peerhint", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints a result that may hold text from a user's file.
fn print(text: &str) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{}", output::printable(text.trim_end()))?)
}

fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(&output::printable_json(&serde_json::to_string_pretty(value)?))
}
