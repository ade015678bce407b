//! A table in, and the same table out with more columns, on all cores and in flat memory.

mod layout;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use peerhint::data::{self, Row, Table};

pub use self::layout::{Cell, write_row};
use self::layout::{Format, Layout};
use super::input;
use super::output::{self, Output};

/// A batch ends here if not before, which keeps memory flat.
const BATCH_BYTES: usize = 128 << 10;

#[derive(clap::Args)]
pub struct WriteArgs {
    /// Where to write the result [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: by the output's extension, or else csv]
    #[arg(long)]
    format: Option<Format>,
    /// Start CSV with the byte-order mark that Excel needs to show accents and curly quotes
    #[arg(long)]
    bom: bool,
}

pub struct Stream {
    output: Output,
    format: Format,
    bom: bool,
}

impl WriteArgs {
    pub fn open(&self, inputs: &[impl AsRef<Path>]) -> Result<Stream> {
        let format = self.format.map_or_else(|| format_of(self.output.as_deref()), Ok)?;
        Ok(Stream { output: Output::create(self.output.as_deref(), inputs)?, format, bom: self.bom })
    }
}

impl Stream {
    /// `fill` gets up to `batch` rows at a time, and appends each one's cells for the `added` columns.
    pub fn run(
        mut self,
        path: &Path,
        mut table: Table,
        added: Vec<String>,
        batch: usize,
        fill: impl Fn(&[Row], &mut Vec<Cell>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (width, layout) = (added.len(), Layout::new(self.format, &table, added));
        self.output.write_all(&layout.header(self.bom)?)?;
        let (progress, name) = (progress(self.output.is_terminal()), input::name(path));
        map_in_order(
            std::iter::from_fn(|| next_batch(&mut table, batch).with_context(|| name.clone()).transpose()),
            |rows| {
                let mut cells = Vec::with_capacity(rows.len() * width);
                fill(&rows, &mut cells)?;
                Ok((rows.len(), layout.rows(rows.iter().zip(cells.chunks_exact(width)))?))
            },
            |(rows, bytes)| {
                progress.inc(rows as u64);
                Ok(self.output.write_all(&bytes)?)
            },
        )?;
        progress.finish_and_clear();
        self.output.commit()?;
        input::note_counts(path, &table);
        Ok(())
    }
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
    let style = ProgressStyle::with_template("{human_pos} rows scored in {elapsed}").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

fn next_batch(table: &mut Table, limit: usize) -> Result<Option<Vec<Row>>, data::Error> {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    while rows.len() < limit
        && bytes < BATCH_BYTES
        && let Some(row) = table.next().transpose()?
    {
        bytes += row.cells().map(|cell| cell.len() + 1).sum::<usize>();
        rows.push(row);
    }
    Ok((!rows.is_empty()).then_some(rows))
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
