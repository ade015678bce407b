//! Texts that come as a file each, alone or with a sheet that has a row for each.

use std::io::Read;

use super::formats::{self, Opened};
use super::limits::MAX_CELL;
use super::names::{self, Names};
use super::record::Record;
use super::{Error, Html, Options, Row, Table, decode};
use crate::text::MAX_CHARS;

const FILE: Names =
    &[&["file", "filename", "path", "document"], &["id", "reportid", "essayid", "textid"], &["name", "report"]];
const ID: Names = &[&["id", "reportid", "essayid", "textid"], &["file", "filename"]];

impl<'a> Table<'a> {
    /// A sheet whose rows name files. `read` gives the text of the file that a cell names, or the cause of its failure.
    /// The table is the sheet with one more column, for the text. The column of names comes with it.
    pub fn of_sheet(
        source: impl Read + Send + 'a,
        file_column: Option<&str>,
        options: &Options,
        mut read: impl FnMut(&str) -> Result<String, String> + Send + 'a,
    ) -> Result<(Self, usize), Error> {
        let options = Options { text: file_column.map(str::to_owned), ..options.clone() };
        let opened = formats::open(Box::new(source), &options)?;
        let column = match file_column {
            Some(name) => names::required(&opened.columns, name, "id")?,
            None => names::usual(&opened.columns, FILE, "files' names", "id")?.ok_or_else(|| {
                Error::choice("no column is named \"file\", \"id\" or the like", "id", &opened.columns)
            })?,
        };
        let sheet = Self::new(opened, column, &Options { html: Html::Never, ..options.clone() });
        let (mut columns, counts) = (sheet.columns().to_vec(), sheet.counts().clone());
        let with_text = move |row: Result<Row, Error>| {
            let row = row?;
            let text = read(&row.text()).map_err(|cause| row.error(cause))?;
            Record::new(row.number(), row.cells().chain([text.as_str()]))
        };
        columns.push("text".to_owned());
        let text_column = columns.len() - 1;
        let opened = Opened { counts, ..Opened::new(columns, sheet.map(with_text)) };
        Ok((Self::new(opened, text_column, &options), column))
    }

    /// Files' names and texts, as the columns `file` and `text`.
    pub fn of_files(files: impl Iterator<Item = Result<[String; 2], String>> + Send + 'a, options: &Options) -> Self {
        let records = files.zip(1..).map(|(cells, row)| Record::new(row, cells.map_err(Error::File)?));
        Self::new(Opened::new(["file", "text"], records), 1, options)
    }

    /// The column that names each text: the one that the user `asked` for, or one with a usual name.
    pub fn id_column(&self, asked: Option<&str>) -> Result<Option<usize>, Error> {
        match asked {
            Some(name) => self.column(name, "id").map(Some),
            None => names::usual(self.columns(), ID, "texts' names", "id"),
        }
    }
}

/// A text file's contents, in whichever encoding it was saved.
pub fn document(source: impl Read + Send, options: &Options) -> Result<String, Error> {
    let (start, source) = formats::peek(Box::new(source))?;
    let encoding = decode::declared(&start, options.encoding.as_deref())?;
    let word = start.starts_with(b"PK\x03\x04").then_some("a Word file or another archive");
    let kind =
        word.or(start.starts_with(b"{\\rtf").then_some("rich text")).or_else(|| formats::binary_kind(&start, encoding));
    if let Some(kind) = kind {
        return Err(Error::File(format!("this is {kind}; save it as plain text")));
    }
    let mut text = Vec::new();
    decode::Text::new(source, encoding).take(MAX_CELL as u64 + 1).read_to_end(&mut text)?;
    match String::from_utf8(text) {
        Ok(text) if text.chars().nth(MAX_CHARS).is_none() => Ok(text),
        _ => Err(Error::File(format!("it is longer than the limit of {MAX_CHARS} characters"))),
    }
}
