//! A row as its format gives it, before it is known to be a title, the header or data.

use super::Error;
use super::limits::{self, MAX_CELL, MAX_COLUMNS, MAX_ROW};

/// The cells share one string, so that a row costs two allocations however wide it is.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    pub row: u64,
    pub line: u64,
    pub text: String,
    /// Where each cell ends in `text`.
    pub ends: Vec<u32>,
    /// The JSON object that the cells came from, which still has their types.
    pub json: Option<String>,
    /// Whether the last cell was in quotes.
    pub ends_quoted: bool,
}

impl Record {
    pub fn new<S: AsRef<str>>(row: u64, cells: impl IntoIterator<Item = S>) -> Result<Self, Error> {
        let mut record = Self { row, line: row, ..Self::default() };
        for cell in cells {
            let cell = cell.as_ref();
            if let Some(cause) = excess(cell.len(), record.text.len() + cell.len(), record.len() + 1) {
                return Err(record.error(cause));
            }
            record.text.push_str(cell);
            record.ends.push(record.text.len() as u32);
        }
        Ok(record)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Empty beyond the last cell.
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = if column == 0 { 0 } else { self.ends[column - 1] };
        &self.text[start as usize..end as usize]
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|column| self.cell(column))
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// Whether a row of a table this wide is no data at all. With one column, a blank row that someone took the trouble
    /// to write is an empty comment, and so is a JSON object.
    pub fn is_filler(&self, width: usize) -> bool {
        let is_written = self.json.is_some() || (width == 1 && (self.ends_quoted || !self.text.is_empty()));
        self.is_blank() && !is_written
    }

    /// Adds empty cells or drops the last ones.
    pub fn resize(&mut self, width: usize) {
        self.ends.resize(width, self.text.len() as u32);
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::Row { row: self.row, line: self.line, cause: cause.into() }
    }
}

/// The limit, if any, that a cell and its row have passed.
pub(super) fn excess(cell_bytes: usize, row_bytes: usize, columns: usize) -> Option<String> {
    if cell_bytes > MAX_CELL {
        Some(format!("a cell is larger than {}", limits::describe(MAX_CELL)))
    } else if row_bytes > MAX_ROW {
        Some(format!("the row is larger than {}", limits::describe(MAX_ROW)))
    } else if columns > MAX_COLUMNS {
        Some(format!("the row has more cells than the limit of {MAX_COLUMNS}"))
    } else {
        None
    }
}
