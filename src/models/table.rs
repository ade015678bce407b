//! A table of word vectors. A comment reads a few dozen of its many rows, so the CPU leaves it as the file has it and
//! decodes those: a model then opens in a fraction of the time, and takes a fraction of the memory.

use burn::tensor::{Device, Tensor};

use super::layers::width;
use crate::file::Levels;
use crate::ops;

#[allow(clippy::large_enum_variant, reason = "a model has one")]
pub enum Table {
    Decoded(Tensor<2>),
    Quantised(Levels<'static>, Device),
}

impl Table {
    pub fn rows(&self) -> usize {
        match self {
            Self::Decoded(table) => table.dims()[0],
            Self::Quantised(levels, _) => levels.scales.len(),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Decoded(table) => width(table),
            Self::Quantised(levels, _) => levels.columns,
        }
    }

    pub fn gather(&self, ids: &[u32]) -> Tensor<2> {
        match self {
            Self::Decoded(table) => ops::gather(table, ids.iter().copied()),
            Self::Quantised(levels, device) => {
                ops::matrix(levels.gather(ids.iter().map(|&id| id as usize)).values, levels.columns, device)
            }
        }
    }
}
