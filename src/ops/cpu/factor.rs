//! A file's 8-bit matrices as [`Factor`]s on the CPU.

use std::sync::Mutex;

use burn::backend::flex::FlexTensor;
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::{Device, Tensor};

use super::direct::{is_cpu, matrix, primitive};
use super::packed::{Packed, Scratch};
use super::resume::{Earlier, are_same};
use super::{recurrent, tensor, with_views};
use crate::file::Levels;
use crate::ops::{Cell, Factor, Segments};

/// The most rows of a run that is remembered: enough for a sentence's pieces, or a long comment's sentences.
const REMEMBERED_ROWS: usize = 128;

struct Blocks {
    /// A recurrent matrix has a block of rows for each direction. Any other has one.
    blocks: Vec<Packed>,
    /// The latest small run of a GRU: its inputs, bias and states.
    latest: Mutex<Option<([FlexTensor; 3], Segments)>>,
}

/// `None` for a device that has no use for integers, and for 4-bit weights.
pub fn pack(matrix: &Levels, blocks: usize, device: &Device) -> Option<Box<dyn Factor>> {
    let (rows, columns) = (matrix.scales.len() / blocks, matrix.columns);
    let block = |(scales, levels): (&[f32], &[u8])| {
        Packed::new(scales.to_vec(), columns, 128, |row, column| levels[row * columns + column].cast_signed().into())
    };
    let blocks = matrix.scales.chunks(rows).zip(matrix.bytes.chunks(rows * columns)).map(block);
    (is_cpu(device) && !matrix.is_halved)
        .then(|| Box::new(Blocks { blocks: blocks.collect(), latest: Mutex::default() }) as _)
}

impl Factor for Blocks {
    fn dims(&self) -> [usize; 2] {
        [self.blocks.len() * self.blocks[0].rows(), self.blocks[0].columns]
    }

    fn product(&self, x: &Tensor<2>) -> Tensor<2> {
        let values = with_views([&primitive(x.clone())], |[x]| self.blocks[0].product(x));
        matrix(values, self.blocks[0].columns)
    }

    fn recur(&self, gates: &Tensor<2>, bias: &Tensor<2>, cell: Cell, segments: &Segments) -> Tensor<2> {
        let (gates, bias) = (primitive(gates.clone()), primitive(bias.clone()));
        let is_small = cell == Cell::Gru && gates.shape()[0] <= REMEMBERED_ROWS;
        // Another thread's hold on it is no reason to wait.
        let mut latest = is_small.then(|| self.latest.try_lock().ok()).flatten();
        let states = with_views([&gates, &bias], |inputs| {
            let mut scratch = Scratch::default();
            let mut run = |earlier: Option<&Earlier>| {
                recurrent::recur(inputs, cell, segments, earlier, &mut |direction, states, gates| {
                    self.blocks[direction].multiply(states, gates, &mut scratch)
                })
            };
            let Some((tensors, segments)) = latest.as_deref().and_then(Option::as_ref) else { return run(None) };
            with_views(tensors.each_ref(), |[old_inputs, bias, states]| {
                let earlier = Earlier { inputs: old_inputs, states, segments, directions: bias.rows };
                run(are_same(bias.values, inputs[1].values).then_some(&earlier))
            })
        });
        let states = tensor(states, self.dims()[0]);
        if let Some(latest) = &mut latest {
            **latest = Some(([gates, bias, states.clone()], segments.clone()));
        }
        Tensor::from_primitive::<Flex>(states)
    }
}
