//! `peerhint score`

use std::path::PathBuf;

use anyhow::Result;

use super::input::ReadArgs;
use super::model::ModelArgs;
use super::stream::{Cell, WriteArgs};

/// Enough work to be worth handing to a core.
const BATCH_ROWS: usize = 256;

#[derive(clap::Args)]
#[command(after_help = "\
Each row keeps its cells and gains p_LABEL, a probability, and LABEL_verdict (yes, no or unsure) for each of the
model's labels. The column \"reason\" says why a comment could not be judged.

Examples:
  peerhint score export.csv -o scored.csv
  peerhint score export.xlsx --text Feedback --model course.phm -o scored.jsonl
  cat export.csv | peerhint score - | head")]
pub struct Args {
    /// A file of comments, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let inputs: Vec<_> = [args.file.as_path()].into_iter().chain(args.model.path()).collect();
    let stream = args.write.open(&inputs)?;
    let detector = args.model.load()?;
    let by_label = detector.labels().iter().flat_map(|label| [format!("p_{label}"), format!("{label}_verdict")]);
    let added = by_label.chain(["reason".to_owned()]).collect();
    stream.run(&args.file, args.read.table(&args.file)?, added, BATCH_ROWS, |rows, cells| {
        let texts: Vec<_> = rows.iter().map(|row| row.text()).collect();
        for score in detector.score_all(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>())? {
            for label in &score.labels {
                cells.extend([Cell::Probability(label.probability), Cell::Word(label.verdict.as_str())]);
            }
            cells.push(score.reason.map_or(Cell::Empty, |reason| Cell::Word(reason.as_str())));
        }
        Ok(())
    })
}
