//! Where a network finds its named matrices: in a model file, or in memory while it learns. Building a network from a
//! store checks every shape, so a forward pass cannot fail.

use burn::tensor::{Device, Tensor};

use super::table::Table;
use crate::error::{Error, Result};
use crate::file::{Levels, ModelFile};
use crate::ops::{self, Factor};

pub trait Store {
    fn device(&self) -> Device;
    fn shape(&self, name: &str) -> Option<[usize; 2]>;
    /// For a name that has a shape.
    fn tensor(&self, name: &str) -> Result<Tensor<2>>;

    /// The matrix as it is, if it is quantised.
    fn levels(&self, _name: &str) -> Option<Levels<'_>> {
        None
    }

    /// A size of `None` may be anything.
    fn check(
        &self,
        name: &str,
        rows: impl Into<Option<usize>>,
        columns: impl Into<Option<usize>>,
    ) -> Result<[usize; 2]> {
        let wanted = [rows.into(), columns.into()];
        let fits = |shape: &[usize; 2]| shape.iter().zip(wanted).all(|(&size, wanted)| wanted.unwrap_or(size) == size);
        let shape = self.shape(name).filter(fits);
        shape.ok_or_else(|| Error::damaged_model(format!("{name:?} is missing or has the wrong shape")))
    }

    fn get(&self, name: &str, rows: impl Into<Option<usize>>, columns: impl Into<Option<usize>>) -> Result<Tensor<2>> {
        self.check(name, rows, columns)?;
        self.tensor(name)
    }

    /// A matrix to multiply by, with `blocks` times `rows` rows.
    fn factor(&self, name: &str, [blocks, rows]: [usize; 2], columns: Option<usize>) -> Result<Box<dyn Factor>> {
        self.check(name, blocks * rows, columns)?;
        let packed = self.levels(name).and_then(|levels| ops::pack(&levels, blocks, &self.device()));
        packed.map_or_else(|| Ok(Box::new(self.tensor(name)?) as _), Ok)
    }

    fn table(&self, name: &str, rows: Option<usize>) -> Result<Table> {
        self.check(name, rows, None)?;
        match self.levels(name).filter(|_| ops::is_cpu(&self.device())) {
            Some(levels) => Ok(Table::Quantised(levels.into_owned(), self.device())),
            None => self.tensor(name).map(Table::Decoded),
        }
    }
}

/// A model file's matrices, each put on the device when it is asked for.
pub struct Stored<'a> {
    pub file: &'a ModelFile<'a>,
    pub device: &'a Device,
}

impl Store for Stored<'_> {
    fn device(&self) -> Device {
        self.device.clone()
    }

    fn shape(&self, name: &str) -> Option<[usize; 2]> {
        self.file.shape(name)
    }

    fn tensor(&self, name: &str) -> Result<Tensor<2>> {
        self.file.matrix(name).map(|matrix| ops::matrix(matrix.values, matrix.columns, self.device))
    }

    fn levels(&self, name: &str) -> Option<Levels<'_>> {
        self.file.levels(name)
    }
}
