//! The model file, `.phm`: a safetensors container with a versioned header. `docs/model-file.md` is its specification.

mod criterion;
mod header;
mod matrix;
#[cfg(feature = "train")]
mod write;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use crate::error::{Error, Result};
pub use criterion::{Criterion, Level, MAX_LEVELS};
pub use header::{FORMAT, Header, Label, MAX_LABELS};
pub(crate) use matrix::Levels;
pub use matrix::Matrix;
#[cfg(feature = "train")]
pub(crate) use write::{Precision, Writer};

/// The one key of the container's metadata.
const HEADER_KEY: &str = "peerhint";
/// Names of tensors that hold UTF-8 start with this.
const TEXT: &str = "text.";
/// A quantised matrix's scales have its name and this ending.
const SCALE: &str = ".scale";

/// A model file whose container, header and checksum have been checked.
pub struct ModelFile<'a> {
    pub header: Header,
    tensors: SafeTensors<'a>,
}

impl Header {
    /// Reads the header alone.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|cause| unreadable(bytes, cause))?;
        let json = metadata.metadata().as_ref().and_then(|metadata| metadata.get(HEADER_KEY));
        Self::parse(json.ok_or_else(|| foreign("it is a safetensors file from another program"))?)
    }
}

impl<'a> ModelFile<'a> {
    /// The container's claimed sizes are checked against `bytes`, and nothing is allocated from them.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let header = Header::read(bytes)?;
        let tensors = SafeTensors::deserialize(bytes).map_err(Error::damaged_model)?;
        let file = Self { header, tensors };
        if checksum(file.names().into_iter().flat_map(|name| file.tensor(name)).map(|view| view.data()))
            != file.header.checksum
        {
            return Err(Error::damaged_model("its contents do not match its checksum"));
        }
        Ok(file)
    }

    fn names(&self) -> Vec<&str> {
        let mut names = self.tensors.names();
        names.sort_unstable();
        names
    }

    fn tensor(&self, name: &str) -> Result<TensorView<'a>> {
        self.tensors.tensor(name).map_err(|_| Error::damaged_model(format!("it has no {name:?}")))
    }

    /// The names of the weight matrices, in order.
    pub fn matrix_names(&self) -> impl Iterator<Item = &str> {
        self.names().into_iter().filter(|name| !name.starts_with(TEXT) && !name.ends_with(SCALE))
    }

    /// A weight matrix's rows and columns.
    pub fn shape(&self, name: &str) -> Option<[usize; 2]> {
        matrix::shape(&self.tensors.tensor(name).ok()?)
    }

    /// A weight matrix that is quantised, as it is.
    pub(crate) fn levels(&self, name: &str) -> Option<Levels<'a>> {
        Levels::decode(&self.tensors.tensor(name).ok()?, &self.tensors.tensor(&format!("{name}{SCALE}")).ok()?)
    }

    /// A weight matrix, dequantised.
    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let tensor = self.tensor(name)?;
        self.levels(name)
            .map(|levels| levels.gather(0..levels.scales.len()))
            .or_else(|| Matrix::decode(&tensor))
            .ok_or_else(|| Error::damaged_model(format!("{name:?} is not a matrix of finite weights")))
    }

    pub fn text(&self, name: &str) -> Result<&'a str> {
        let view = self.tensor(&format!("{TEXT}{name}"))?;
        let text = std::str::from_utf8(view.data()).ok().filter(|_| view.dtype() == Dtype::U8);
        text.ok_or_else(|| Error::damaged_model(format!("its {name} is not text")))
    }
}

/// CRC-32 of the tensors' bytes, taken in order of name.
fn checksum<'a>(tensors: impl Iterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    tensors.for_each(|bytes| hasher.update(bytes));
    hasher.finalize()
}

fn foreign(cause: &str) -> Error {
    Error::bad_file(format!("this is not a peerhint model file: {cause}"))
}

fn unreadable(bytes: &[u8], cause: SafeTensorError) -> Error {
    if bytes.get(8..10) == Some(b"{\"") {
        match cause {
            SafeTensorError::InvalidHeaderLength | SafeTensorError::MetadataIncompleteBuffer => {
                Error::damaged_model("it is truncated, or not the size that its header claims")
            }
            _ => Error::damaged_model(cause),
        }
    } else if bytes.is_empty() {
        foreign("it is empty")
    } else if bytes.trim_ascii_start().starts_with(b"<") {
        foreign("it is an HTML page. Check its address")
    } else {
        foreign("it is truncated or in another format. `peerhint train` writes .phm files")
    }
}
