//! `peerhint rubric score`

use std::path::PathBuf;

use anyhow::{Context, Result};
use peerhint::file::Criterion;
use peerhint::rubric::{Grade, Scorer};

use super::source::Source;
use crate::cli::device::DeviceArgs;
use crate::cli::model;
use crate::cli::stream::{Cell, WriteArgs};

/// A text takes milliseconds, so a few keep every core busy to the end.
const BATCH_ROWS: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "\
Each row keeps its cells and gains predicted_score, estimated_score (the same before it was cut into a level) and
nearest_score (the most alike of the scored examples, each with its score). With several criteria, their names take the
place of \"score\". The column \"reason\" says why a text got no score.

Examples:
  peerhint rubric score new.csv --model rubric.phm -o scored.csv
  peerhint rubric score reports/ --model rubric.phm")]
pub struct Args {
    /// A model from `peerhint rubric train`
    #[arg(long, value_name = "MODEL")]
    model: PathBuf,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: Args) -> Result<()> {
    let stream = args.write.open(&[args.source.inputs()?, vec![args.model.clone()]].concat())?;
    let scorer = Scorer::open(&model::read(&args.model)?, &args.device.open()?);
    let scorer = scorer.with_context(|| args.model.display().to_string())?;
    let criteria = scorer.criteria();
    let names = criteria.iter().map(|criterion| if criteria.len() == 1 { "score" } else { &criterion.name });
    let added = names.flat_map(|name| ["predicted", "estimated", "nearest"].map(|kind| format!("{kind}_{name}")));
    let added = added.chain(["reason".to_owned()]).collect();
    stream.run(args.source.path(), args.source.open()?.0, added, BATCH_ROWS, |rows, cells| {
        for row in rows {
            match scorer.score(&row.text())?.grades {
                Ok(grades) => cells.extend(criteria.iter().zip(&grades).flat_map(describe).chain([Cell::Empty])),
                Err(reason) => {
                    cells.extend((0..3 * criteria.len()).map(|_| Cell::Empty).chain([Cell::Word(reason.as_str())]))
                }
            }
        }
        Ok(())
    })
}

fn describe((criterion, grade): (&Criterion, &Grade)) -> [Cell; 3] {
    let nearest = grade.nearest.iter().map(|example| format!("{} ({})", example.id, criterion.levels[example.level]));
    let level = &criterion.levels[grade.level];
    [
        level.name.clone().map_or(Cell::Number(level.value), Cell::Text),
        Cell::Number(super::agreement::rounded(grade.estimate)),
        Cell::Text(nearest.collect::<Vec<_>>().join("; ")),
    ]
}
