//! Zip files, which are workbooks or Moodle backups, and tar files, which are Moodle backups.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::{Opened, Source, moodle, xlsx};
use crate::data::limits::Budget;
use crate::data::{Error, Options};

pub(super) struct Gzip<'a>(MultiGzDecoder<Source<'a>>);

impl<'a> Gzip<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self(MultiGzDecoder::new(source))
    }
}

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(Error::damaged("archive", error)))
    }
}

pub(super) fn open_zip(bytes: Vec<u8>, options: &Options) -> Result<Opened<'static>, Error> {
    let damaged = |error| Error::damaged("workbook or archive", error);
    let mut zip = ZipArchive::new(Cursor::new(&bytes)).map_err(damaged)?;
    let mut budget = Budget::default();
    for index in 0..zip.len() {
        budget.spend(zip.by_index_raw(index).map_err(damaged)?.size())?;
    }
    let (mut backup, mut is_workbook) = (Backup::default(), false);
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(damaged)?;
        let (name, size) = (String::from_utf8_lossy(entry.name_raw()).into_owned(), entry.size());
        is_workbook |= name.eq_ignore_ascii_case("xl/workbook.xml");
        // The sizes above are only claims. Each is put to the test here, before the workbook's parser relies on it.
        let mut entry = entry.by_ref().take(size + 1);
        backup.offer(&name, &mut entry).and_then(|()| io::copy(&mut entry, &mut io::sink())).map_err(in_archive)?;
        if entry.limit() == 0 {
            return Err(Error::damaged("archive", "a file in it is larger than it claims"));
        }
    }
    if is_workbook { xlsx::open(&bytes, options) } else { backup.open() }
}

pub(super) fn open_tar(source: Source) -> Result<Opened<'static>, Error> {
    let (mut backup, mut budget) = (Backup::default(), Budget::default());
    for entry in tar::Archive::new(source).entries().map_err(in_archive)? {
        let mut entry = entry.map_err(in_archive)?;
        budget.spend(entry.size())?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        backup.offer(&name, &mut entry).map_err(in_archive)?;
    }
    backup.open()
}

fn in_archive(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| Error::damaged("archive", error))
}

/// The files of a Moodle backup that matter.
#[derive(Default)]
struct Backup {
    workshops: Vec<Vec<u8>>,
    users: Option<Vec<u8>>,
    is_moodle: bool,
}

impl Backup {
    fn offer(&mut self, path: &str, entry: &mut impl Read) -> io::Result<()> {
        let mut read = || {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes).map(|_| bytes)
        };
        match path.rsplit('/').next() {
            Some("workshop.xml") => self.workshops.push(read()?),
            Some("users.xml") => self.users = Some(read()?),
            Some("moodle_backup.xml") => self.is_moodle = true,
            _ => {}
        }
        Ok(())
    }

    fn open(self) -> Result<Opened<'static>, Error> {
        let cause = match (self.workshops.is_empty(), self.is_moodle) {
            (false, _) => return moodle::open(&self.workshops, self.users.as_deref()),
            (true, true) => "this Moodle backup has no Workshop in it; back up the Workshop activity",
            (true, false) => {
                "this binary archive is neither an xlsx workbook nor a Moodle backup; unpack it, or save it as xlsx or CSV"
            }
        };
        Err(Error::File(cause.to_owned()))
    }
}
