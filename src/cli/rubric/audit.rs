//! `peerhint rubric audit`

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use peerhint::train::rubric::audit::{self, Entry, Finding};
use peerhint::train::rubric::{Method, Trainer, Writing};

use super::agreement::rounded;
use super::learning::{Learning, long_help};
use super::source::Source;
use super::{recode, sheets};
use crate::cli::output::{self, Output};
use crate::cli::progress;
use crate::cli::stream::write_row;

const EXAMPLES: &str = "\
The list has every score, the most doubtful first. A score is flagged when models that never saw its text put it on the
same side every time. Give the blind sheet to coders, keep the list from them, and compare what they return with it.

Examples:
  peerhint rubric audit reports.csv --score total -o audit.csv --blind sheet.csv
  peerhint rubric audit audit.csv --returned first.xlsx second.xlsx";

/// Excel needs it to show accents and curly quotes, and the blind sheet is for people.
const BOM: &str = "\u{feff}";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help(EXAMPLES))]
pub struct Args {
    /// Where to write the list, as CSV [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a shuffled CSV sheet of doubtful texts and controls, with no ids or scores, for coders to fill in
    #[arg(long, value_name = "FILE")]
    blind: Option<PathBuf>,
    /// The most flagged texts on that sheet
    #[arg(long, value_name = "COUNT", default_value_t = 20, requires = "blind")]
    doubtful: usize,
    /// The texts on it that the model agrees with, or failing those, comes closest to
    #[arg(long, value_name = "COUNT", default_value_t = 10, requires = "blind")]
    controls: usize,
    /// How many times each text is predicted, by five-fold cross-validation
    #[arg(long, value_name = "COUNT", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=100))]
    repeats: u32,
    /// One of the methods that --help lists
    #[arg(long, value_name = "NAME", default_value = "auto")]
    method: String,
    /// Compare these filled-in sheets. FILE is then the list that was written with the blind sheet
    #[arg(long, value_name = "SHEET", num_args = 1.., conflicts_with_all = ["blind", "output"])]
    returned: Vec<PathBuf>,
    /// Print that comparison as JSON
    #[arg(long, requires = "returned")]
    json: bool,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: Args) -> Result<()> {
    if !args.returned.is_empty() {
        return recode::run(&args.source, &args.returned, &args.learning.scale()?, args.json);
    }
    let (method, inputs) = (Method::named(&args.method)?, args.source.inputs()?);
    for path in args.output.iter().chain(&args.blind) {
        let is_csv = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("csv"));
        ensure!(is_csv, "cannot write {}; end its name in .csv", path.display());
    }
    if let Some(path) = args.blind.as_ref().filter(|path| path.is_file()) {
        bail!("{} exists, and may have been filled in; remove it, or choose another name", path.display());
    }
    let mut out = Output::create(args.output.as_deref(), &inputs)?;
    let blind = args.blind.as_deref().map(|path| Output::create(Some(path), &inputs)).transpose()?;
    ensure!(
        blind.as_ref().is_none_or(|blind| blind.path() != out.path()),
        "the list and the blind sheet need a file each"
    );
    let writing = args.learning.read(&args.source)?.writing;
    let (options, bar) = (args.learning.options()?, progress::Bar::new());
    let findings = audit::findings(&Trainer::new(&writing, &[method], &options, &bar)?, method, args.repeats as usize)?;
    bar.clear();

    let mut entries = Vec::new();
    if let Some(mut blind) = blind {
        entries = audit::blind_sheet(&writing, &findings, [args.doubtful, args.controls], options.seed);
        let is_control = |text: usize| entries.iter().any(|entry| entry.is_control && entry.text == text);
        if findings.iter().any(|finding| finding.above + finding.below > 0 && is_control(finding.text)) {
            output::note(
                "the model always agreed on too few texts, so some controls are just those where it came closest",
            );
        }
        blind.write_all(&sheet(&writing, &entries)?)?;
        blind.commit()?;
    }
    out.write_all(&list(&writing, &findings, &entries)?)?;
    out.commit()?;
    let flagged = findings.iter().filter(|finding| finding.is_flagged).count();
    output::note(format_args!("{flagged} of {} scores are flagged", findings.len()));
    Ok(())
}

fn list(writing: &Writing, findings: &[Finding], entries: &[Entry]) -> Result<Vec<u8>> {
    let entries: HashMap<_, _> = entries.iter().map(|entry| (entry.text, entry)).collect();
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(
        "rank id criterion score predicted_score estimated_score above below flagged code group".split(' '),
    )?;
    for (finding, rank) in findings.iter().zip(1..) {
        let (criterion, entry) = (&writing.criteria[finding.criterion], entries.get(&finding.text));
        let cells: [&dyn ToString; 11] = [
            &rank,
            &writing.texts[finding.text].id,
            &criterion.name,
            &criterion.levels[finding.level],
            &criterion.levels[finding.predicted],
            &rounded(finding.estimate),
            &finding.above,
            &finding.below,
            &if finding.is_flagged { "yes" } else { "no" },
            &entry.map_or("", |entry| &entry.code),
            &entry.map_or("", |entry| if entry.is_control { "control" } else { "doubtful" }),
        ];
        write_row(&mut csv, cells.map(ToString::to_string))?;
    }
    Ok(csv.into_inner()?)
}

fn sheet(writing: &Writing, entries: &[Entry]) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(BOM.into());
    let columns = writing.criteria.iter().map(sheets::column_for);
    write_row(&mut csv, ["code", "text"].map(str::to_owned).into_iter().chain(columns))?;
    for entry in entries {
        let blanks = writing.criteria.iter().map(|_| "");
        write_row(&mut csv, [entry.code.as_str(), &writing.texts[entry.text].text].into_iter().chain(blanks))?;
    }
    Ok(csv.into_inner()?)
}
