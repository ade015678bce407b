use std::borrow::Cow;
use std::io::Read;
use std::iter::Peekable;
use std::sync::Arc;

use super::decode::Guess;
use super::error::quote;
use super::formats::{self, Records};
use super::record::Record;
use super::{Counts, Error, Html, Options, Roles, Skip, header, html, names};
use crate::text::MAX_CHARS;

/// A file of comments in any format, as an iterator over its data rows. It ends after its first error.
pub struct Table<'a> {
    records: Peekable<Records<'a>>,
    columns: Vec<String>,
    text_column: usize,
    options: Options,
    guess: Guess,
    has_sections: bool,
    round: Option<Arc<str>>,
    failed: bool,
    pub(super) counts: Counts,
}

impl<'a> Table<'a> {
    /// Reads as far as the header. For bytes in memory, pass a `&[u8]`.
    pub fn open(source: impl Read + Send + 'a, options: &Options) -> Result<Self, Error> {
        let opened = formats::open(Box::new(source), options)?;
        let text_column = names::text_column(&opened.columns, options.text.as_deref())?;
        Ok(Self::new(opened, text_column, options))
    }

    pub(super) fn new(opened: formats::Opened<'a>, text_column: usize, options: &Options) -> Self {
        let formats::Opened { columns, records, mut counts, guess } = opened;
        let mut records = records.peekable();
        while records.next_if(|record| record.as_ref().is_ok_and(|record| record.is_filler(columns.len()))).is_some() {
            counts.skip(Skip::Empty, 1);
        }
        Self {
            has_sections: matches!(records.peek(), Some(Ok(record)) if header::section(record).is_some()),
            text_column,
            options: options.clone(),
            round: None,
            failed: false,
            records,
            columns,
            counts,
            guess,
        }
    }

    /// The names in the header. Some may be empty, or the same.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn text_column(&self) -> usize {
        self.text_column
    }

    /// The column with this name, in any case, or at this position from 1. An error points to `--flag`.
    pub fn column(&self, name: &str, flag: &'static str) -> Result<usize, Error> {
        names::required(&self.columns, name, flag)
    }

    /// Finds the reviewer, score and other optional columns. It is a step of its own so that two columns that could
    /// be the score stop only those who need the score.
    pub fn roles(&self) -> Result<Roles, Error> {
        Roles::find(self)
    }

    /// Whether section rows divide the data into rounds.
    pub fn has_sections(&self) -> bool {
        self.has_sections
    }

    /// The rows read and skipped so far.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The encoding, if it was guessed and is not UTF-8. A guess can be wrong, so users should hear of it.
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        self.guess.get().filter(|&&encoding| encoding != encoding_rs::UTF_8).map(|encoding| encoding.name())
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    fn next_row(&mut self) -> Result<Option<Row>, Error> {
        while let Some(record) = self.records.next().transpose()? {
            let reason = if record.is_filler(self.columns.len()) {
                Skip::Empty
            } else if let Some(round) = header::section(&record) {
                self.round = Some(round.into());
                Skip::Section
            } else if self.columns.len() > 1 && record.cells().map(str::trim).eq(&self.columns) {
                Skip::RepeatedHeader
            } else {
                let row = self.row(record)?;
                self.counts.read += 1;
                return Ok(Some(row));
            };
            self.counts.skip(reason, 1);
        }
        Ok(None)
    }

    fn row(&self, mut record: Record) -> Result<Row, Error> {
        let (cells, width) = (record.len(), self.columns.len());
        if cells != width {
            // Only a separator at the end of the header or of the row is harmless.
            if let Some(extra) = record.cells().skip(width).find(|cell| !cell.trim().is_empty()) {
                return Err(record.error(format!(
                    "it has {cells} cells but the header has {width}, so {} has no column; put double quotes around \
                     any cell that holds the separator",
                    quote(extra)
                )));
            }
            if let Some(missing) = self.columns.iter().skip(cells).find(|name| !name.is_empty()) {
                return Err(record.error(format!(
                    "it has only {cells} of the header's {width} cells, and none for {}; add the missing separators, \
                     or put double quotes around any cell that holds a line break",
                    quote(missing)
                )));
            }
            record.resize(width);
        }
        let row = Row { record, text_column: self.text_column, html: self.options.html, round: self.round.clone() };
        if row.cell(self.text_column).len() > MAX_CHARS && row.text().chars().count() > MAX_CHARS {
            return Err(row.error(format!("the comment is longer than the limit of {MAX_CHARS} characters")));
        }
        Ok(row)
    }
}

impl Iterator for Table<'_> {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.next_row().inspect_err(|_| self.failed = true).transpose()
    }
}

/// One row of data, with a cell for each column.
#[derive(Clone, Debug)]
pub struct Row {
    record: Record,
    text_column: usize,
    html: Html,
    round: Option<Arc<str>>,
}

impl Row {
    /// From 1, as a spreadsheet shows it: titles, the header and empty rows count.
    pub fn number(&self) -> u64 {
        self.record.row
    }

    /// The comment as plain text, which may be empty. HTML is converted on each call.
    pub fn text(&self) -> Cow<'_, str> {
        self.plain(self.text_column)
    }

    /// Any cell as plain text.
    pub fn plain(&self, column: usize) -> Cow<'_, str> {
        html::to_text(self.cell(column), self.html)
    }

    /// A cell just as the file has it.
    pub fn cell(&self, column: usize) -> &str {
        self.record.cell(column)
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        self.record.cells()
    }

    /// A cell as a number, or None if it is empty or says `NA`. Takes `3.5` and `3,5`.
    pub fn number_in(&self, column: usize) -> Result<Option<f64>, Error> {
        super::roles::number(self, self.cell(column))
    }

    /// The round named by the last section row above this one.
    pub fn section(&self) -> Option<&str> {
        self.round.as_deref().filter(|round| !round.is_empty())
    }

    /// For a row from a JSON object, that object's source.
    pub fn json(&self) -> Option<&str> {
        self.record.json.as_deref()
    }

    /// An error that points to this row.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.record.error(cause)
    }
}
