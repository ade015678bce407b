//! Excel workbooks.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{Opened, empty};
use crate::data::error::quote;
use crate::data::limits::{Budget, MAX_COLUMNS};
use crate::data::record::Record;
use crate::data::{Error, Options, Skip, header};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(error: XlsxError) -> Error {
    Error::damaged("workbook", error)
}

pub(super) fn open(bytes: &[u8], options: &Options) -> Result<Opened<'static>, Error> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheet = choose_sheet(&mut workbook, options)?;
    let records = read(&mut workbook, &sheet, usize::MAX)?;
    let header = header::find(&records, options.text.as_deref(), 1).ok_or_else(empty)?;
    // A workbook stores no empty rows, so they are counted from the gaps.
    let (top, bottom) = (records[header.index()].row, records[records.len() - 1].row);
    let below = (records.len() - header.index() - 1) as u64;
    let mut opened = Opened::below(header, records.into_iter().map(Ok))?;
    opened.counts.skip(Skip::Title, top - 1 - header.index() as u64);
    opened.counts.skip(Skip::Empty, bottom - top - below);
    Ok(opened)
}

/// The sheet that was asked for, else the only visible one with comments.
fn choose_sheet(workbook: &mut Workbook, options: &Options) -> Result<String, Error> {
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(asked) = &options.sheet {
        let names: Vec<_> = sheets.map(|sheet| &sheet.name).collect();
        let named = names.iter().find(|name| name.to_lowercase() == asked.to_lowercase());
        let found = named.or_else(|| names.get(asked.parse::<usize>().ok()?.checked_sub(1)?));
        let problem = format!("there is no sheet {}", quote(asked));
        return found.map(|name| name.to_string()).ok_or_else(|| Error::choice(problem, "sheet", &names));
    }
    let visible: Vec<_> =
        sheets.filter(|sheet| sheet.visible == SheetVisible::Visible).map(|sheet| sheet.name.clone()).collect();
    let (mut filled, mut with_comments) = (Vec::new(), Vec::new());
    for name in visible {
        if let Some(header) = header::find(&read(workbook, &name, header::SEARCHED)?, options.text.as_deref(), 1) {
            with_comments.extend(header.names_the_text.then(|| name.clone()));
            filled.push(name);
        }
    }
    match if with_comments.is_empty() { filled } else { with_comments }.as_slice() {
        [] => Err(empty()),
        [only] => Ok(only.clone()),
        several => Err(Error::choice("several sheets could hold the comments", "sheet", several)),
    }
}

/// The first `most` rows that have a value, all as wide as the widest.
///
/// This goes cell by cell because calamine's ranges are dense: one stray value in a far corner would claim gigabytes.
fn read(workbook: &mut Workbook, sheet: &str, most: usize) -> Result<Vec<Record>, Error> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut records, mut budget) = (Vec::new(), Budget::default());
    let (mut number, mut row) = (0, Vec::<String>::new());
    while records.len() < most
        && let Some(cell) = cells.next_cell().map_err(damaged)?
    {
        let (text, (down, across)) = (show(cell.get_value()), cell.get_position());
        let (down, across) = (u64::from(down) + 1, across as usize);
        if text.is_empty() {
            continue;
        }
        if down < number || across >= MAX_COLUMNS {
            return Err(Error::damaged("workbook", format!("a cell of row {down} is out of place")));
        }
        if down > number && !row.is_empty() {
            records.push(Record::new(number, row.drain(..))?);
        }
        // One shared string can fill any number of cells, so the archive's size is no bound on this.
        budget.spend((text.len() + size_of::<u32>() * across.saturating_sub(row.len())) as u64)?;
        row.resize(row.len().max(across + 1), String::new());
        (number, row[across]) = (down, text);
    }
    if !row.is_empty() {
        records.push(Record::new(number, row)?);
    }
    let width = records.iter().map(Record::len).max().unwrap_or(0);
    budget.spend(records.len() as u64 * (width * size_of::<u32>()) as u64)?;
    records.iter_mut().for_each(|record| record.resize(width));
    Ok(records)
}

fn show(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(value) => value.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        // Excel's dates end with the year 9999.
        DataRef::DateTime(time) if time.is_datetime() && (1.0..2_958_466.0).contains(&time.as_f64()) => {
            match time.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
                (year, month, day, h, m, s, _) => format!("{year}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}"),
            }
        }
        DataRef::DateTime(time) => time.as_f64().to_string(),
    }
}
