//! `peerhint score`

mod layout;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use peerhint::Detector;
use peerhint::data::{self, Row, Table};

use self::layout::{Format, Layout};
use super::input::{self, ReadArgs};
use super::model::ModelArgs;
use super::output::{self, Output};

/// A batch ends at either size: enough work to be worth handing to a core, and little enough to keep memory flat.
const BATCH_ROWS: usize = 256;
const BATCH_BYTES: usize = 128 << 10;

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
    /// Where to write the result [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: by the output's extension, or else csv]
    #[arg(long)]
    format: Option<Format>,
    /// Start CSV with the byte-order mark that Excel needs to show accents and curly quotes
    #[arg(long)]
    bom: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.format.map_or_else(|| format_of(args.output.as_deref()), Ok)?;
    let inputs: Vec<_> = [args.file.as_path()].into_iter().chain(args.model.path()).collect();
    let mut output = Output::create(args.output.as_deref(), &inputs)?;
    let detector = args.model.load()?;
    let mut table = args.read.table(&args.file)?;
    let layout = Layout::new(format, &table, detector.labels());
    output.write_all(&layout.header(args.bom)?)?;

    let progress = progress(output.is_terminal());
    let name = input::name(&args.file);
    map_in_order(
        std::iter::from_fn(|| next_batch(&mut table).with_context(|| name.clone()).transpose()),
        |rows| Ok((rows.len(), score(&detector, &layout, &rows)?)),
        |(rows, bytes)| {
            progress.inc(rows as u64);
            Ok(output.write_all(&bytes)?)
        },
    )?;
    progress.finish_and_clear();
    output.commit()?;
    input::note_counts(&args.file, &table);
    Ok(())
}

fn format_of(output: Option<&Path>) -> Result<Format> {
    let extension = output.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "jsonl" | "ndjson" => Ok(Format::Jsonl),
        "json" | "tsv" | "xlsx" | "xls" | "ods" | "html" | "gz" | "zip" => {
            bail!("cannot write .{extension}; end the output's name in .csv or .jsonl, or choose with --format")
        }
        _ => Ok(Format::Csv),
    }
}

/// Draws only on a terminal, and not among the results.
fn progress(shares_terminal: bool) -> ProgressBar {
    if shares_terminal || output::is_quiet() {
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("{human_pos} comments scored in {elapsed}").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

fn next_batch(table: &mut Table) -> Result<Option<Vec<Row>>, data::Error> {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    while rows.len() < BATCH_ROWS
        && bytes < BATCH_BYTES
        && let Some(row) = table.next().transpose()?
    {
        bytes += row.cells().map(|cell| cell.len() + 1).sum::<usize>();
        rows.push(row);
    }
    Ok((!rows.is_empty()).then_some(rows))
}

fn score(detector: &Detector, layout: &Layout, rows: &[Row]) -> Result<Vec<u8>> {
    let texts: Vec<_> = rows.iter().map(Row::text).collect();
    let scores = detector.score_all(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
    layout.rows(rows, &scores)
}

/// Reads on one thread, maps on every core and writes on this one, in order, up to the first error. Reading stays at
/// most two items a core ahead of writing.
fn map_in_order<T: Send, U: Send>(
    items: impl Iterator<Item = Result<T>> + Send,
    map: impl Fn(T) -> Result<U> + Sync,
    mut write: impl FnMut(U) -> Result<()>,
) -> Result<()> {
    let (queue, pending) = sync_channel(2 * rayon::current_num_threads());
    let map = &map;
    thread::scope(|threads| {
        threads.spawn(move || {
            rayon::in_place_scope_fifo(|workers| {
                for item in items {
                    let (sender, result) = sync_channel(1);
                    if queue.send(result).is_err() {
                        break;
                    }
                    // Sending fails only when the writer has stopped, with an error of its own.
                    workers.spawn_fifo(move |_| drop(sender.send(item.and_then(map))));
                }
            });
        });
        pending.into_iter().try_for_each(|result| write(result.recv()??))
    })
}
