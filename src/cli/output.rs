//! Where results and messages go.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use super::input;

static QUIET: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

/// Tells the user something that is not the result.
pub fn note(message: impl Display) {
    if !is_quiet() {
        // A closed standard error is no reason to stop the work, and there is nowhere to report it.
        let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
    }
}

/// Text that cannot steer a terminal. Control characters other than tabs and line breaks are spelled out, as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if is_harmless(text) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        match letter {
            // By itself a carriage return would write over the line.
            '\r' => safe.push(if text[at..].starts_with("\r\n") { '\r' } else { '\n' }),
            _ if steers_terminal(letter) => safe.extend(letter.escape_unicode()),
            _ => safe.push(letter),
        }
    }
    safe.into()
}

/// The same for JSON, which by itself escapes only the first 32 controls. The value stays the same.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    if is_harmless(json) {
        return json.into();
    }
    let escape = |letter| match letter {
        // It can only be white space between tokens.
        '\r' => " ".to_owned(),
        _ if steers_terminal(letter) => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    json.chars().map(escape).collect::<String>().into()
}

fn is_harmless(text: &str) -> bool {
    // Every character that steers starts with a control byte, 0xc2 or 0xe2, and most text has none. The test
    // has no branches, so that the scan vectorises.
    let is_suspect = |byte: u8| (byte < 9) | (byte.wrapping_sub(11) < 21) | (byte == 0x7f) | (byte | 0x20 == 0xe2);
    text.bytes().fold(0, |found, byte| found | u8::from(is_suspect(byte))) == 0 || !text.contains(steers_terminal)
}

/// Controls, and the overrides that show what follows them backwards.
pub fn steers_terminal(letter: char) -> bool {
    (letter.is_control() && !matches!(letter, '\n' | '\t')) || matches!(letter, '\u{202d}' | '\u{202e}')
}

/// A result on its way to a file or to standard output. A file appears on [`Output::commit`], or not at all.
pub struct Output(Sink);

enum Sink {
    /// Standard output, a pipe or a device, none of which can be replaced whole.
    Stream(BufWriter<Box<dyn Write + Send>>),
    /// The draft has no name, so however the process ends the system removes it.
    File { draft: BufWriter<File>, path: PathBuf },
}

impl Output {
    /// Fails now, before any long work, if `path` cannot be written or is one of `inputs`. None and `-` are stdout.
    pub fn create(path: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let Some(path) = path.filter(|path| !input::is_standard_stream(path)) else {
            refuse_inputs(Handle::stdout(), "standard output", inputs)?;
            return Ok(Self(Sink::Stream(BufWriter::new(Box::new(io::stdout())))));
        };
        if path.is_file() {
            refuse_inputs(Handle::from_path(path), path.display(), inputs)?;
        }
        Sink::open(path).map(Self).with_context(|| format!("cannot write {}", path.display()))
    }

    /// `None` for a stream.
    pub fn path(&self) -> Option<&Path> {
        if let Sink::File { path, .. } = &self.0 { Some(path) } else { None }
    }

    /// Whether the result may be showing on the terminal.
    pub fn is_terminal(&self) -> bool {
        matches!(self.0, Sink::Stream(_)) && io::stdout().is_terminal()
    }

    pub fn commit(self) -> Result<()> {
        match self.0 {
            Sink::Stream(mut stream) => Ok(stream.flush()?),
            Sink::File { draft, path } => {
                publish(draft, &path).with_context(|| format!("cannot write {}", path.display()))
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Sink::Stream(stream) => stream,
            Sink::File { draft, .. } => draft,
        }
    }
}

impl Sink {
    fn open(path: &Path) -> Result<Self> {
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(!path.is_dir() && !names_a_folder, "it is a folder; give a file name");
        let path = if path.exists() {
            // Renaming needs no permission on the file itself, so this is what protects a read-only one.
            let existing = File::options().append(true).open(path)?;
            if !path.is_file() {
                return Ok(Self::Stream(BufWriter::new(Box::new(existing))));
            }
            // A link is written through, not replaced.
            fs::canonicalize(path)?
        } else {
            std::path::absolute(path)?
        };
        ensure!(folder(&path).is_dir(), "there is no folder {}", folder(&path).display());
        let path = fs::canonicalize(folder(&path))?.join(path.file_name().unwrap_or_default());
        Ok(Self::File { draft: BufWriter::new(tempfile::tempfile_in(folder(&path))?), path })
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn refuse_inputs(output: io::Result<Handle>, name: impl Display, inputs: &[impl AsRef<Path>]) -> Result<()> {
    // A terminal is rightly both input and output.
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
    let Some(output) = output.ok().filter(is_file) else { return Ok(()) };
    // Opening a named pipe to look at it would take its data.
    for path in inputs.iter().map(AsRef::as_ref).filter(|path| input::is_standard_stream(path) || path.is_file()) {
        let input = if input::is_standard_stream(path) { Handle::stdin() } else { Handle::from_path(path) };
        let is_same = input.is_ok_and(|input| input == output);
        ensure!(!is_same, "{name} would overwrite the input {}; choose another output", input::name(path));
    }
    Ok(())
}

/// There is no portable way to name a nameless file, so it is copied beside `path` and the copy is renamed.
fn publish(draft: BufWriter<File>, path: &Path) -> io::Result<()> {
    let mut draft = draft.into_inner()?;
    draft.rewind()?;
    // `create_new` gives the permissions of any new file, where a temporary one would be private.
    let mut copy = tempfile::Builder::new().prefix(".peerhint").make_in(folder(path), |name| File::create_new(name))?;
    if let Ok(existing) = fs::metadata(path) {
        copy.as_file().set_permissions(existing.permissions())?;
    }
    io::copy(&mut draft, copy.as_file_mut())?;
    copy.persist(path)?.sync_all()
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
