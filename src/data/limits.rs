//! What the reader refuses, so that a damaged or hostile file cannot exhaust memory. Sizes are in bytes.

use std::io::{self, Read};

use super::Error;

const MB: usize = 1 << 20;

pub const MAX_CELL: usize = MB;
pub const MAX_ROW: usize = 4 * MB;
/// As many as a spreadsheet has.
pub const MAX_COLUMNS: usize = 16_384;
/// For an archive once decompressed, and for the formats that are read whole. Plain text streams, at any size.
pub const MAX_UNPACKED: usize = 512 * MB;

pub(super) fn describe(limit: usize) -> String {
    format!("the limit of {} MB", limit / MB)
}

/// Adds up what a file unpacks to.
#[derive(Default)]
pub(super) struct Budget(u64);

impl Budget {
    pub fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 > MAX_UNPACKED as u64 {
            let limit = describe(MAX_UNPACKED);
            return Err(Error::File(format!(
                "its contents are larger than {limit}; export the comments alone, or as plain CSV, which has no limit"
            )));
        }
        Ok(())
    }
}

/// A reader that fails, where [`Read::take`] would end in silence, once it has given [`MAX_UNPACKED`].
pub(super) struct Limited<R>(R, Budget);

impl<R: Read> Limited<R> {
    pub fn new(source: R) -> Self {
        Self(source, Budget::default())
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.spend(count as u64).map_err(io::Error::other)?;
        Ok(count)
    }
}
