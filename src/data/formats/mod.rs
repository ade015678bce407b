//! Tells a file's format from its first bytes, never from its name, and turns each format into columns and records.

mod archive;
mod canvas;
mod delimited;
mod json;
mod moodle;
mod separator;
mod xlsx;
mod xml;

use std::io::{Cursor, Read};

use encoding_rs::Encoding;

use super::decode::{self, Guess, Text};
use super::header::Likeness;
use super::limits::Limited;
use super::record::Record;
use super::{Counts, Error, Options, Skip};

pub(super) type Records<'a> = Box<dyn Iterator<Item = Result<Record, Error>> + Send + 'a>;
type Source<'a> = Box<dyn Read + Send + 'a>;

pub(super) struct Opened<'a> {
    pub columns: Vec<String>,
    /// What follows the header.
    pub records: Records<'a>,
    /// What has been skipped already.
    pub counts: Counts,
    pub guess: Guess,
}

impl<'a> Opened<'a> {
    pub fn new<S: AsRef<str>>(
        columns: impl IntoIterator<Item = S>,
        records: impl Iterator<Item = Result<Record, Error>> + Send + 'a,
    ) -> Self {
        let columns = columns.into_iter().map(|name| name.as_ref().trim().to_owned()).collect();
        Self { columns, records: Box::new(records), counts: Counts::default(), guess: Guess::default() }
    }

    /// For the formats whose header is one of their rows.
    fn below(
        header: Likeness,
        mut records: impl Iterator<Item = Result<Record, Error>> + Send + 'a,
    ) -> Result<Self, Error> {
        let top = records.by_ref().take(header.index() + 1).collect::<Result<Vec<_>, _>>()?;
        let mut opened = Self::new(top.last().ok_or_else(empty)?.cells(), records);
        opened.counts.skip(Skip::Title, header.index() as u64);
        Ok(opened)
    }
}

fn empty() -> Error {
    Error::File("the file is empty".to_owned())
}

pub(super) fn open<'a>(source: Source<'a>, options: &Options) -> Result<Opened<'a>, Error> {
    let (start, source) = peek(source)?;
    if start.starts_with(b"\x1f\x8b") {
        let (start, source) = peek(Box::new(Limited::new(archive::Gzip::new(source))))?;
        return open_uncompressed(&start, source, options);
    }
    open_uncompressed(&start, source, options)
}

/// The first bytes, and a source that still has them.
pub(super) fn peek(mut source: Source) -> Result<(Vec<u8>, Source), Error> {
    let mut start = Vec::new();
    source.by_ref().take(4096).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

fn open_uncompressed<'a>(start: &[u8], source: Source<'a>, options: &Options) -> Result<Opened<'a>, Error> {
    if start.starts_with(b"PK\x03\x04") {
        return archive::open_zip(Limited::new(source).into_bytes()?, options);
    }
    if start.get(257..262) == Some(b"ustar") && start[..257].contains(&0) {
        return archive::open_tar(source);
    }
    let encoding = decode::declared(start, options.encoding.as_deref())?;

    if let Some(kind) = binary_kind(start, encoding) {
        return Err(Error::File(format!("row 1: this is {kind}; give a CSV, xlsx or JSON file, or a Moodle backup")));
    }
    let mut text = Text::new(source, encoding);
    let guess = text.guess();
    let start = text.peek(4096)?.trim_start();
    let opened = if json::is_json(start) {
        json::open(text)?
    } else if moodle::is_workshop(start) {
        moodle::open(&[Limited::new(text).into_bytes()?], None)?
    } else if ["<!doctype", "<html", "<?xml"].iter().any(|tag| starts_with_any_case(start, tag)) {
        let cause = "this is a web page or XML, not a table; if it is a sign-in page, sign in and download it again";
        return Err(Error::File(cause.to_owned()));
    } else {
        delimited::open(text, options)?
    };
    Ok(Opened { guess, ..opened })
}

fn starts_with_any_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

pub(super) fn binary_kind(start: &[u8], encoding: Option<&'static Encoding>) -> Option<&'static str> {
    // A stray control character or two can be pasted into a comment. In compressed data they are one byte in ten.
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    if encoding.is_some_and(|encoding| !encoding.is_ascii_compatible()) {
        None
    } else if start.starts_with(b"%PDF") {
        Some("a PDF, a binary file")
    } else if start.starts_with(b"\xd0\xcf\x11\xe0") {
        Some("a binary Office file, either an old .xls or one with a password")
    } else if controls * 40 > start.len() {
        Some("a binary file, not text (for UTF-16 with no byte-order mark, add --encoding utf-16le)")
    } else {
        None
    }
}
