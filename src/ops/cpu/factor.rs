//! A file's 8-bit matrices as [`Factor`]s on the CPU.

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{Device, Tensor};

use super::packed::{Packed, Scratch};
use super::{recurrent, tensor, with_views};
use crate::file::Levels;
use crate::ops::{Cell, Factor, Segments};

pub fn is_cpu(device: &Device) -> bool {
    *device == Device::flex()
}

/// A recurrent matrix has a block of rows for each direction. Any other has one.
struct Blocks(Vec<Packed>);

/// `None` for a device that has no use for integers, and for 4-bit weights.
pub fn pack(matrix: &Levels, blocks: usize, device: &Device) -> Option<Box<dyn Factor>> {
    let (rows, columns) = (matrix.scales.len() / blocks, matrix.columns);
    let block = |(scales, levels): (&[f32], &[u8])| {
        Packed::new(scales.to_vec(), columns, 128, |row, column| levels[row * columns + column].cast_signed().into())
    };
    let blocks = matrix.scales.chunks(rows).zip(matrix.bytes.chunks(rows * columns)).map(block);
    (is_cpu(device) && !matrix.is_halved).then(|| Box::new(Blocks(blocks.collect())) as _)
}

fn primitive(x: &Tensor<2>) -> FlexTensor {
    x.clone().try_into_primitive::<Flex>().unwrap_or_else(|_| unreachable!("packed weights serve inference on the CPU"))
}

impl Factor for Blocks {
    fn dims(&self) -> [usize; 2] {
        [self.0.len() * self.0[0].rows(), self.0[0].columns]
    }

    fn product(&self, x: &Tensor<2>) -> Tensor<2> {
        let values = with_views([&primitive(x)], |[x]| self.0[0].product(x));
        Tensor::from_primitive::<Flex>(tensor(values, self.0[0].columns))
    }

    fn recur(&self, gates: &Tensor<2>, bias: &Tensor<2>, cell: Cell, segments: &Segments) -> Tensor<2> {
        let mut scratch = Scratch::default();
        let states = with_views([&primitive(gates), &primitive(bias)], |inputs| {
            recurrent::recur(inputs, cell, segments, &mut |direction, states, gates| {
                self.0[direction].multiply(states, gates, &mut scratch)
            })
        });
        Tensor::from_primitive::<Flex>(tensor(states, self.dims()[0]))
    }
}
