//! Opens the files that a command is given, with the flags that say how to read them.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use peerhint::data::{Examples, Html, Options, Role, Table, Tags, Zero};

use super::output;

const HEADING: &str = "Reading the file";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct TableArgs {
    /// The column that holds the comments, by name or position [default: by its usual names]
    #[arg(long = "text", value_name = "COLUMN", id = "text_column", help_heading = HEADING)]
    text: Option<String>,
    /// The character between cells, or "tab" or "space" [default: found from the header]
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter, help_heading = HEADING)]
    delimiter: Option<char>,
    /// The text encoding, such as utf-8 or windows-1252 [default: detected]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,
    /// The sheet of a workbook, by name or position [default: the one with comments]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    sheet: Option<String>,
    /// Whether comments are HTML
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = HEADING)]
    #[arg(value_parser = one_of([("auto", Html::Auto), ("always", Html::Always), ("never", Html::Never)]))]
    html: Html,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ReadArgs {
    #[command(flatten)]
    table: TableArgs,
    /// What a label of 0 means in a column that also holds -1
    #[arg(long, value_name = "MEANING", help_heading = HEADING)]
    #[arg(value_parser = one_of([("no", Zero::No), ("untagged", Zero::Untagged)]))]
    zero: Option<Zero>,
    /// The label that a deployment of a tag export stands for, as in 1=problem,2=suggestion
    #[arg(long = "deployment", value_name = "ID=LABEL", help_heading = HEADING)]
    #[arg(value_delimiter = ',', value_parser = deployment)]
    deployments: Vec<(String, String)>,
    /// The column that says who tagged the comment [default: by its usual names]
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    tagger: Option<String>,
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name))
        .map(move |given| choices.iter().find(|(name, _)| *name == given).expect("clap has checked it").1)
}

fn delimiter(given: &str) -> Result<char, &'static str> {
    match given {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        "\"" | "\n" | "\r" => Err("quotes and line breaks cannot separate cells"),
        _ => given.parse().map_err(|_| "give one character, or \"tab\" or \"space\""),
    }
}

fn deployment(given: &str) -> Result<(String, String), &'static str> {
    match given.split_once('=').map(|(id, label)| (id.trim(), label.trim())) {
        Some((id, label)) if !id.is_empty() && !label.is_empty() => Ok((id.to_owned(), label.to_owned())),
        _ => Err("give the deployment's number and its label, as in 1=problem"),
    }
}

impl TableArgs {
    pub fn options(&self) -> Options {
        Options {
            text: self.text.clone(),
            delimiter: self.delimiter,
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            html: self.html,
            ..Options::default()
        }
    }
}

impl ReadArgs {
    pub fn options(&self) -> Options {
        Options {
            zero: self.zero,
            deployments: self.deployments.clone(),
            roles: self.tagger.iter().map(|column| (Role::Tagger, column.clone())).collect(),
            ..self.table.options()
        }
    }

    pub fn table(&self, path: &Path) -> Result<Table<'static>> {
        table(path, &self.options())
    }

    /// The examples of all the files. Each of `labels` has to be in at least one.
    pub fn examples(&self, paths: &[PathBuf], labels: &[String]) -> Result<Examples> {
        let (mut tables, mut parts) = (Vec::new(), Vec::new());
        for path in paths {
            let mut table = self.table(path)?;
            parts.push(Examples::read(&mut table, labels).with_context(|| name(path))?);
            note_counts(path, &table);
            tables.push(table);
        }
        let files = paths.iter().zip(&tables).zip(&parts);
        require_labels(labels, files.map(|((path, table), part)| (path.as_path(), table, part.labels.as_slice())))?;
        for (path, part) in paths.iter().zip(&parts) {
            ensure!(!part.rows.is_empty(), "{}: it has no rows with the labels to read", name(path));
        }
        Ok(Examples::merge(parts))
    }

    /// The comment of every row, empty ones included.
    pub fn texts(&self, path: &Path) -> Result<Vec<String>> {
        let mut table = self.table(path)?;
        let texts = table.by_ref().map(|row| row.map(|row| row.text().into_owned())).collect::<Result<_, _>>();
        let texts = texts.with_context(|| name(path))?;
        note_counts(path, &table);
        Ok(texts)
    }
}

/// The caller adds [`name`] to the errors of the rows, and calls [`note_counts`] after the last.
pub fn table(path: &Path, options: &Options) -> Result<Table<'static>> {
    Table::open(open(path)?, options).with_context(|| name(path))
}

/// Fails unless each label that was `asked` for is among those that were read from some file.
pub fn require_labels<'a>(
    asked: &[String],
    files: impl IntoIterator<Item = (&'a Path, &'a Table<'static>, &'a [String]), IntoIter: Clone>,
) -> Result<()> {
    let files = files.into_iter();
    for label in asked {
        let reasons = files.clone().map(|(path, table, found)| {
            let reason = if found.contains(label) {
                return None;
            } else if Tags::is_export(table) {
                format!("no deployment stands for {label:?}; name one with the like of --deployment 1={label}")
            } else {
                table.column(label, "label").err()?.to_string()
            };
            Some(format!("{}: {reason}", name(path)))
        });
        if let Some(reasons) = reasons.collect::<Option<Vec<_>>>() {
            bail!("{}", reasons.join("\n"));
        }
    }
    Ok(())
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file as messages call it.
pub fn name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard_stream(path) {
        if io::stdin().is_terminal() {
            output::note("reading standard input; end it with Ctrl-D");
        }
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!path.is_dir(), "{} is a folder; give a file in it", name(path));
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", name(path)))?))
}

/// Says how many rows were read and skipped.
pub fn note_counts(path: &Path, table: &Table) {
    let guess = table.guessed_encoding().map(|encoding| format!("; taken to be {encoding} (see --encoding)"));
    output::note(format_args!("{}: {}{}", name(path), table.counts(), guess.unwrap_or_default()));
}
