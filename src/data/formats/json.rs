//! JSON Lines, which streams, and JSON arrays of objects, which are read whole. Keys are the columns.

use std::borrow::Cow;
use std::io::{BufRead, Read};

use serde_json::{Map, Value};

use super::{Opened, canvas};
use crate::data::Error;
use crate::data::decode::Text;
use crate::data::error::quote;
use crate::data::limits::{self, Limited, MAX_COLUMNS, MAX_ROW};
use crate::data::record::Record;

pub(super) type Object = Map<String, Value>;

/// Canvas puts this before the JSON that it shows to a browser.
const GUARD: &str = "while(1);";
/// A stream has to settle its columns before its first row. They are the keys in this many bytes.
const LOOKAHEAD: usize = 8 << 20;

pub(super) fn is_json(start: &str) -> bool {
    // Read as CSV, JSON under a remark would give columns of nonsense and no error.
    let lines = start.trim_start_matches(GUARD).lines().skip_while(|line| line.is_empty() || is_remark(line));
    let mut marks = lines.flat_map(str::chars).filter(|letter| !letter.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('['), Some('{' | ']')) | (Some('{'), Some('"' | '}')))
}

fn is_remark(line: &str) -> bool {
    ["#", "//", "```"].iter().any(|mark| line.starts_with(mark))
}

pub(super) fn open(mut text: Text) -> Result<Opened, Error> {
    let start = text.peek(4096)?.trim_start();
    if is_remark(start) {
        let remark = quote(start.lines().next().unwrap_or_default());
        return Err(Error::File(format!("{remark} is not JSON; remove the lines around the data")));
    }
    if !start.starts_with('{') {
        return open_arrays(&Limited::new(text).into_bytes()?);
    }
    let mut lines = Lines { text, number: 0 };
    let (mut columns, mut first, mut bytes) = (Columns::default(), Vec::new(), 0);
    while bytes < LOOKAHEAD
        && let Some(line) = lines.next().transpose()?
    {
        let object = line.parse()?;
        if columns.0.is_empty() && canvas::is_review(&object) {
            let rest = lines.map(|line| line?.parse()).filter(|object| !object.as_ref().is_ok_and(Map::is_empty));
            return canvas::open(&[Ok(object)].into_iter().chain(rest).collect::<Result<Vec<_>, _>>()?);
        }
        columns.add(line.number, &object)?;
        bytes += line.source.len() + size_of::<Line>();
        first.push(Ok(line));
    }
    Ok(Opened::new(
        columns.names()?,
        first.into_iter().chain(lines).map(move |line| {
            let line = line?;
            columns.record(line.number, &line.parse()?, line.source)
        }),
    ))
}

/// Several arrays may follow one another, as when the pages of an API are saved to one file.
fn open_arrays(bytes: &[u8]) -> Result<Opened<'static>, Error> {
    let (mut rest, mut objects) = (bytes.trim_ascii(), Vec::<Object>::new());
    while !rest.is_empty() {
        rest = rest.strip_prefix(GUARD.as_bytes()).unwrap_or(rest);
        let mut pages = serde_json::Deserializer::from_slice(rest).into_iter::<Vec<Object>>();
        let page = pages.next().transpose().map_err(|error| Error::damaged("JSON list of objects", error))?;
        objects.extend(page.unwrap_or_default());
        rest = rest[pages.byte_offset()..].trim_ascii_start();
    }
    if objects.first().is_some_and(canvas::is_review) {
        return canvas::open(&objects);
    }
    let mut columns = Columns::default();
    (1..).zip(&objects).try_for_each(|(number, object)| columns.add(number, object))?;
    Ok(Opened::new(
        columns.names()?,
        (1..).zip(objects).map(move |(number, object)| {
            columns.record(number, &object, serde_json::to_string(&object).expect("it was JSON"))
        }),
    ))
}

/// A value as a cell: a string without its quotes, nothing for null, and anything else as JSON.
pub(super) fn cell(value: Option<&Value>) -> Cow<'_, str> {
    match value {
        None | Some(Value::Null) => "".into(),
        Some(Value::String(text)) => text.into(),
        Some(other) => other.to_string().into(),
    }
}

/// An object's keys serve as a set that keeps its order.
#[derive(Default)]
struct Columns(Object);

impl Columns {
    fn add(&mut self, row: u64, object: &Object) -> Result<(), Error> {
        for key in object.keys() {
            if !self.0.contains_key(key) {
                self.0.insert(key.clone(), Value::Null);
            }
        }
        if self.0.len() > MAX_COLUMNS {
            return Err(at(row, format!("there are more different keys than the limit of {MAX_COLUMNS}")));
        }
        Ok(())
    }

    fn names(&self) -> Result<Vec<String>, Error> {
        if self.0.is_empty() {
            return Err(Error::File("the JSON holds no rows".to_owned()));
        }
        Ok(self.0.keys().cloned().collect())
    }

    fn record(&self, row: u64, object: &Object, source: String) -> Result<Record, Error> {
        if let Some(key) = object.keys().find(|key| !self.0.contains_key(*key)) {
            let cause = "comes too late to be a column; add it to the first line, where it can be null";
            return Err(at(row, format!("the new key {} {cause}", quote(key))));
        }
        let json = (!object.is_empty()).then_some(source);
        Ok(Record { json, ..Record::new(row, self.0.keys().map(|key| cell(object.get(key))))? })
    }
}

fn at(row: u64, cause: String) -> Error {
    Error::Row { row, line: row, cause }
}

struct Line {
    number: u64,
    source: String,
}

impl Line {
    fn parse(&self) -> Result<Object, Error> {
        if self.source.is_empty() {
            return Ok(Object::new());
        }
        serde_json::from_str(&self.source).map_err(|error| {
            let cause = error.to_string().replace("at line 1 column", "at column");
            at(self.number, format!("{cause}; JSON Lines has one whole object on each line"))
        })
    }
}

struct Lines<'a> {
    text: Text<'a>,
    number: u64,
}

impl Iterator for Lines<'_> {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.number += 1;
        let (number, mut bytes) = (self.number, Vec::new());
        match self.text.by_ref().take(MAX_ROW as u64 + 1).read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            Ok(1..=MAX_ROW) => Some(Ok(Line { number, source: String::from_utf8_lossy(&bytes).trim().to_owned() })),
            Ok(_) => Some(Err(at(number, format!("the row is larger than {}", limits::describe(MAX_ROW))))),
            Err(error) => Some(Err(Error::at(number, number, error))),
        }
    }
}
