//! Where the texts come from: a table, or a folder of text files with or without a sheet of scores.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use peerhint::data::{self, Options, Table};
use unicode_normalization::UnicodeNormalization;

use crate::cli::input::{self, TableArgs};
use crate::cli::output;

#[derive(clap::Args)]
pub struct Source {
    /// A file with a row for each text, - for standard input, or a folder of text files
    pub file: PathBuf,
    /// For a folder: the sheet that has a row for each of its files
    #[arg(long, value_name = "FILE")]
    pub score_sheet: Option<PathBuf>,
    /// The column that names each text, or its file [default: "id" or "file", if there is one]
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    #[command(flatten)]
    pub read: TableArgs,
}

impl Source {
    /// The file whose rows messages speak of.
    pub fn path(&self) -> &Path {
        self.score_sheet.as_deref().unwrap_or(&self.file)
    }

    /// Everything that may be read, and so must not be overwritten.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        let files = if self.file.is_dir() { files_in(&self.file)? } else { vec![self.file.clone()] };
        Ok(files.into_iter().chain(self.score_sheet.clone()).collect())
    }

    /// Says so if a folder has more text files than its sheet has `rows`.
    pub fn note_unlisted(&self, rows: u64) -> Result<()> {
        let files = if self.score_sheet.is_some() { files_in(&self.file)? } else { Vec::new() };
        let texts = files.iter().filter(|path| has_extension(path, TEXT)).count() as u64;
        if texts > rows {
            output::note(format_args!(
                "{} has {texts} text files, and the sheet names only {rows}",
                self.file.display()
            ));
        }
        Ok(())
    }

    /// The texts, and the column that names them.
    pub fn open(&self) -> Result<(Table<'static>, Option<usize>)> {
        let (options, name) = (self.read.options(), || input::name(self.path()));
        if !self.file.is_dir() {
            ensure!(
                self.score_sheet.is_none(),
                "--score-sheet goes with a folder, and {} is none",
                input::name(&self.file)
            );
            let table = input::table(&self.file, &options)?;
            let id = table.id_column(self.id.as_deref()).with_context(name)?;
            return Ok((table, id));
        }
        let files = files_in(&self.file)?;
        let Some(sheet) = &self.score_sheet else {
            let (texts, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| has_extension(path, TEXT));
            ensure!(!texts.is_empty(), "{}: the folder has no .txt or .md files", name());
            if let Some(other) = others.first() {
                output::note(format_args!(
                    "skipped {} files that are not .txt or .md, such as {}",
                    others.len(),
                    file_name(other)
                ));
            }
            let own = options.clone();
            let documents = texts.into_iter().map(move |path| Ok([file_name(&path), read(&path, &own)?]));
            return Ok((Table::of_files(documents, &options), Some(0)));
        };
        let (folder, own) = (Folder::new(&self.file, files), options.clone());
        let text = move |cell: &str| read(folder.find(cell)?, &own);
        let (table, id) =
            Table::of_sheet(input::open(sheet)?, self.id.as_deref(), &options, text).with_context(name)?;
        Ok((table, Some(id)))
    }
}

const TEXT: &[&str] = &["txt", "text", "md"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// In order of name, and without hidden ones.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<_> = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|path| path.is_file() && !file_name(path).starts_with('.'));
    files.sort();
    Ok(files)
}

fn read(path: &Path, options: &Options) -> Result<String, String> {
    let text = std::fs::File::open(path).map_err(Into::into).and_then(|file| data::document(file, options));
    text.map_err(|cause| format!("{}: {cause}", file_name(path)))
}

/// A sheet can name only these files, so no cell leads out of the folder.
struct Folder {
    name: String,
    by_name: BTreeMap<String, Vec<PathBuf>>,
}

impl Folder {
    fn new(path: &Path, files: Vec<PathBuf>) -> Self {
        let name = file_name(&std::path::absolute(path).unwrap_or_default());
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for path in files {
            let bare = path.extension().map(|_| path.with_extension(""));
            bare.iter()
                .chain([&path])
                .for_each(|name| by_name.entry(key(&file_name(name))).or_default().push(path.clone()));
        }
        Self { name, by_name }
    }

    /// By its name, with or without the extension, in any case. A plain text file goes before its original.
    fn find(&self, cell: &str) -> Result<&Path, String> {
        let mut parts = cell.rsplit(['/', '\\']);
        let name = parts.next().unwrap_or(cell);
        if parts.next().is_some_and(|folder| folder != "." && key(folder) != key(&self.name)) {
            return Err(format!("{cell:?} is in another folder; put all the files in one"));
        }
        let all = self.by_name.get(&key(name));
        let all = all.ok_or_else(|| format!("the folder has no file {name:?}; add it, or remove the row"))?;
        let rank = |path: &PathBuf| (file_name(path) == name, has_extension(path, TEXT));
        let best = all.iter().map(rank).max();
        match all.iter().filter(|path| Some(rank(path)) == best).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            _ => Err(format!("several files could be {name:?}; give the whole name")),
        }
    }
}

/// macOS stores accents apart from their letters, and a spreadsheet does not.
fn key(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}
