use std::io;

/// Why a file cannot be read. The caller knows the file's name and adds it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Io(io::Error),
    /// The file as a whole is empty, damaged, too large or of another kind.
    #[error("{0}")]
    File(String),
    /// `row` counts as a spreadsheet does and `line` as a text editor does: a cell can hold line breaks.
    #[error("row {row}{}: {cause}", if row == line { String::new() } else { format!(" (line {line})") })]
    Row { row: u64, line: u64, cause: String },
    /// The user has to choose. `flag` is the command's name for the option that settles it.
    #[error("{problem}; choose with --{flag} from {}", list(candidates))]
    Choice { problem: String, flag: &'static str, candidates: Vec<String> },
}

impl Error {
    pub(super) fn choice<S: ToString>(
        problem: impl Into<String>,
        flag: &'static str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Self {
        let candidates = candidates.into_iter().map(|name| name.to_string()).filter(|name| !name.is_empty()).collect();
        Self::Choice { problem: problem.into(), flag, candidates }
    }

    /// Bad data is the fault of the row that was being read, and a failing disk is not.
    pub(super) fn at(row: u64, line: u64, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidData => Self::Row { row, line, cause: error.to_string() },
            _ => error.into(),
        }
    }

    pub(super) fn damaged(kind: &str, cause: impl std::fmt::Display) -> Self {
        Self::File(format!("this {kind} is damaged or cut short ({cause}); export it again"))
    }
}

impl From<io::Error> for Error {
    /// Our own errors travel through `Read` inside an `io::Error`.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// Text from the file as a message shows it: short, quoted and with no control characters.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}", format!("{}...", &text[..end])),
        None => format!("{text:?}"),
    }
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 30;
    let shown = names.iter().take(SHOWN).map(|name| quote(name)).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
