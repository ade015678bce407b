//! The library's one error type.

/// What went wrong, for programs that react to it. The [`Error`]'s message is for people.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A model, vectors or norms file is damaged, foreign or too new.
    BadFile,
    /// A comment is longer than [`MAX_CHARS`](crate::text::MAX_CHARS).
    TooLong,
    /// The tagged comments or the settings cannot give a model.
    BadInput,
    /// The compute device failed.
    Device,
    /// A file or download failed.
    Io,
}

/// A failure, with a message that names its cause.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn bad_file(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadFile, message)
    }

    pub(crate) fn damaged_model(cause: impl std::fmt::Display) -> Self {
        Self::bad_file(format!("the model file is damaged: {cause}. Download or train it again"))
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
