//! CSV and its kin.
//!
//! `csv_core` splits the cells. Like every lenient parser it lets a quote that was never closed swallow the rows after
//! it, so it is driven one cell at a time, and each quoted cell is checked against its source.

use std::io::{self, BufRead};

use csv_core::ReadRecordResult;

use super::{Opened, empty, separator};
use crate::data::decode::Text;
use crate::data::error::quote;
use crate::data::record::{self, Record};
use crate::data::{Error, Options};

/// Never occurs in UTF-8, so it splits nothing.
const NO_SEPARATOR: u8 = 0xff;
/// Stands in for a separator of several bytes, which the parser cannot take.
const UNIT_SEPARATOR: char = '\x1f';

pub(super) fn open<'a>(mut text: Text<'a>, options: &Options) -> Result<Opened<'a>, Error> {
    match separator::find(text.peek(128 * 1024)?, options) {
        Some((header, separator)) => Opened::below(header, Delimited::new(text, separator)),
        // Either the first row is broken, and its error is the one to give, or there is no row.
        None => Err(Delimited::new(text, options.delimiter.or(Some(',')))
            .find_map(|record| match record {
                Ok(record) if record.is_blank() => None,
                Ok(record) => {
                    Some(record.error("no header was found above this row; remove the rows above the header"))
                }
                Err(error) => Some(error),
            })
            .unwrap_or_else(empty)),
    }
}

pub(super) struct Delimited<'a> {
    text: Text<'a>,
    parser: csv_core::Reader,
    separator: u8,
    swapped: Option<char>,
    /// Where the row being read starts.
    row: u64,
    line: u64,
    after_cr: bool,
    /// The row's cells so far.
    cells: Vec<u8>,
    ends: Vec<u32>,
    /// The cell being read as the file has it, if it is quoted.
    source: Vec<u8>,
    scratch: Box<[u8; 4096]>,
}

impl<'a> Delimited<'a> {
    pub fn new(mut text: Text<'a>, separator: Option<char>) -> Self {
        let swapped = separator.filter(|separator| !separator.is_ascii());
        if let Some(separator) = swapped {
            text.swap(separator, UNIT_SEPARATOR);
        }
        let separator = swapped.map(|_| UNIT_SEPARATOR).or(separator).map_or(NO_SEPARATOR, |letter| letter as u8);
        Self {
            text,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            separator,
            swapped,
            row: 0,
            line: 1,
            after_cr: false,
            cells: Vec::new(),
            ends: Vec::new(),
            source: Vec::new(),
            scratch: Box::new([0; 4096]),
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.text.fill_buf()?.first().copied())
    }

    fn read_row(&mut self) -> io::Result<Option<Record>> {
        self.row += 1;
        self.cells.clear();
        self.ends.clear();
        if self.after_cr && self.peek()? == Some(b'\n') {
            self.text.consume(1);
        }
        if self.peek()?.is_none() {
            return Ok(None);
        }
        let mut lines = 1;
        loop {
            let is_last = self.read_cell(&mut lines)?;
            self.ends.push(self.cells.len() as u32);
            if is_last {
                break;
            }
        }
        let text = String::from_utf8(self.cells.clone()).expect("cutting at ASCII leaves UTF-8 whole");
        let mut record = Record {
            row: self.row,
            line: self.line,
            text,
            ends: self.ends.clone(),
            json: None,
            ends_quoted: !self.source.is_empty(),
        };
        if let Some(separator) = self.swapped {
            let cells = record.cells().map(|cell| cell.replace(UNIT_SEPARATOR, &separator.to_string()));
            record = Record { line: self.line, ..Record::new(self.row, cells).map_err(io::Error::other)? };
        }
        self.line += lines;
        Ok(Some(record))
    }

    /// Adds a cell to `cells` and its line breaks to `lines`. True if it ends the row.
    fn read_cell(&mut self, lines: &mut u64) -> io::Result<bool> {
        let start = self.cells.len();
        self.source.clear();
        // People type `a, "b, c"`, but the parser sees a quote only as a cell's very first byte.
        while self.separator != b' ' && self.peek()? == Some(b' ') {
            self.text.consume(1);
            self.cells.push(b' ');
            self.check_size(start)?;
        }
        let first = self.peek()?;
        let is_quoted = first == Some(b'"');
        if is_quoted {
            self.cells.truncate(start);
        } else if let (true, Some(end @ (b'\r' | b'\n'))) = (self.ends.is_empty(), first) {
            // The parser would pass over an empty line, and rows would lose their numbers.
            self.text.consume(1);
            self.after_cr = end == b'\r';
            return Ok(true);
        }
        loop {
            let input = self.text.fill_buf()?;
            // With room for one cell's end, this is `read_field`, but much quicker over plain text.
            let (result, read, written, cells) = self.parser.read_record(input, &mut self.scratch[..], &mut [0]);
            self.cells.extend_from_slice(&self.scratch[..written]);
            if is_quoted {
                self.source.extend_from_slice(&input[..read]);
            }
            self.after_cr = input[..read].ends_with(b"\r");
            self.text.consume(read);
            self.check_size(start)?;
            if result == ReadRecordResult::End {
                return Ok(true);
            }
            if cells > 0 {
                if is_quoted {
                    // Less the separator or line break that ended it, unless the end of the file did.
                    self.source.truncate(self.source.len() - read.min(1));
                    *lines += self.check_quotes(start)?;
                }
                return Ok(result == ReadRecordResult::Record);
            }
        }
    }

    fn check_size(&self, start: usize) -> io::Result<()> {
        match record::excess(self.cells.len() - start, self.cells.len(), self.ends.len() + 1) {
            None => Ok(()),
            Some(cause) if self.source.is_empty() => Err(invalid(cause)),
            Some(cause) => Err(invalid(format!("{cause}; {}", self.unclosed("may never be")))),
        }
    }

    /// Gives the number of line breaks in the quoted cell just read.
    fn check_quotes(&mut self, start: usize) -> io::Result<u64> {
        let count = |bytes: &[u8], wanted| bytes.iter().map(|&byte| u32::from(byte == wanted)).sum::<u32>();
        let cell = &self.cells[start..];
        let breaks = count(cell, b'\n').max(count(cell, b'\r'));
        let quotes = count(&self.source, b'"');
        let is_well_formed = self.source.trim_ascii_end().ends_with(b"\"") && quotes == 2 + 2 * count(cell, b'"');
        if !is_well_formed {
            if breaks > 0 || quotes == 1 {
                return Err(invalid(self.unclosed("is never")));
            }
            // Within one line no row can be lost: `"Good" is not a review` is a cell that starts with a quotation.
            self.cells.truncate(start);
            self.cells.extend_from_slice(&self.source);
        }
        Ok(breaks.into())
    }

    fn unclosed(&self, verb: &str) -> String {
        let opening = String::from_utf8_lossy(&self.source[1..self.source.len().min(256)]);
        let opening = quote(opening.split(['\r', '\n']).next().unwrap_or_default());
        format!("the quote before {opening} {verb} closed; close it, and write any quote inside a cell twice")
    }
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

impl Iterator for Delimited<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_row().map_err(|error| Error::at(self.row, self.line, error)).transpose()
    }
}
