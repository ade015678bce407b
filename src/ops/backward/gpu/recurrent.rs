//! Back-propagation through time on a GPU: a workgroup for each sequence and direction, and a thread for each unit.

#![allow(clippy::needless_range_loop, reason = "a kernel has no iterators")]

use burn::backend::TensorMetadata;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::{unwrap, wrap};
use crate::ops::backward::MAX_SLOPE;
use crate::ops::gpu::kernels::{place, sigmoid, tanh};
use crate::ops::gpu::{empty, input, sequences, upload};
use crate::ops::{Cell, Segments};

pub fn gradients(
    inputs: &[CubeTensor],
    out: CubeTensor,
    grad: CubeTensor,
    cell: Cell,
    segments: &Segments,
) -> Vec<CubeTensor> {
    let (rows, directions, h) = (out.shape()[0], inputs[2].shape()[0], inputs[2].shape()[1] / 4);
    let (width, arg) = (cell.gates() * h, |tensor: &CubeTensor| input(tensor.clone()));
    let [opened, d_inputs, memories, before] = [width, width, h, h].map(|size| empty(&out, rows, directions * size));
    let (client, offsets) = (&out.client, || upload(&out, segments.offsets()));

    let (grid, dim) = sequences(segments, directions, h);
    let [gates, recurrent, bias, states, open, kept, earlier] =
        [&inputs[0], &inputs[1], &inputs[2], &out, &opened, &memories, &before].map(arg);
    replay::launch(
        client,
        grid.clone(),
        dim,
        gates,
        recurrent,
        bias,
        offsets(),
        states,
        open,
        kept,
        earlier,
        h,
        cell.gates(),
    );
    let [recurrent, grad, kept, earlier, open, d_gates] =
        [&inputs[1], &grad, &memories, &before, &opened, &d_inputs].map(arg);
    unwind::launch(client, grid, dim, recurrent, offsets(), grad, kept, earlier, open, d_gates, h, cell.gates());

    let (before, d_products) = (wrap(before), wrap(opened));
    let block = |at: usize| {
        before.clone().narrow(1, at * h, h).transpose().matmul(d_products.clone().narrow(1, at * width, width))
    };
    let d_recurrent = burn::tensor::Tensor::cat((0..directions).map(block).collect(), 0);
    let mut d_bias = wrap(d_inputs.clone()).sum_dim(0).reshape([directions, width]);
    if cell == Cell::Gru {
        let by_state = d_products.sum_dim(0).reshape([directions, width]).narrow(1, 2 * h, h);
        d_bias = burn::tensor::Tensor::cat(vec![d_bias, by_state], 1);
    }
    vec![d_inputs, unwrap(d_recurrent), unwrap(d_bias)]
}

/// Finds each step's open gates, its memory (for a GRU, the recurrent part of its candidate) and the state before it.
#[cube(launch)]
fn replay(
    gates: &[f32],
    recurrent: &[f32],
    bias: &[f32],
    offsets: &[u32],
    states: &[f32],
    opened: &mut [f32],
    memories: &mut [f32],
    before: &mut [f32],
    #[comptime] h: usize,
    #[comptime] count: usize,
) {
    let (sequence, direction, unit) = (CUBE_POS_X as usize, CUBE_POS_Y as usize, UNIT_POS_X as usize);
    let start = offsets[sequence] as usize;
    let steps = offsets[sequence + 1] as usize - start;
    let mut memory = 0.0f32;
    for step in 0..steps {
        let (here, previous) = (place(start, steps, step), place(start, steps, max(step, 1) - 1));
        let has_previous = select(step > 0, 1.0f32, 0.0f32);
        before[here * h + unit] = has_previous * states[previous * h + unit];
        #[unroll]
        for gate in 0..count {
            let mut product = 0.0f32;
            for from in 0..h {
                product += has_previous
                    * states[previous * h + from]
                    * recurrent[((direction * h + from) * count + gate) * h + unit];
            }
            let at = (here * count + gate) * h + unit;
            let own = gates[at] + bias[(direction * 4 + gate) * h + unit];
            if gate + 1 < count {
                opened[at] = sigmoid(own + product);
            } else if comptime!(count == Cell::Gru.gates()) {
                memory = product + bias[(direction * 4 + 3) * h + unit];
                opened[at] = tanh(own + opened[at - 2 * h] * memory);
            } else {
                opened[at] = tanh(own + product);
                memory = opened[at - 2 * h] * memory + opened[at - 3 * h] * opened[at];
            }
        }
        memories[here * h + unit] = memory;
    }
}

/// Replaces the open gates by the gradient of the recurrent product.
#[cube(launch)]
fn unwind(
    recurrent: &[f32],
    offsets: &[u32],
    grad: &[f32],
    memories: &[f32],
    before: &[f32],
    opened: &mut [f32],
    d_inputs: &mut [f32],
    #[comptime] h: usize,
    #[comptime] count: usize,
) {
    let (sequence, direction, unit) = (CUBE_POS_X as usize, CUBE_POS_Y as usize, UNIT_POS_X as usize);
    let mut d_products = Shared::<[f32]>::new_slice(comptime!(count * h));
    let start = offsets[sequence] as usize;
    let steps = offsets[sequence + 1] as usize - start;
    let mut d_state = 0.0f32;
    let mut d_memory = 0.0f32;
    for back in 0..steps {
        let step = steps - 1 - back;
        let own = place(start, steps, step) * h + unit;
        let at = place(start, steps, step) * count * h + unit;
        let (first, second, third) = (opened[at], opened[at + h], opened[at + 2 * h]);
        let slope = clamp(d_state + grad[own], -MAX_SLOPE, MAX_SLOPE);
        let mut through_reset = 1.0f32;
        if comptime!(count == Cell::Gru.gates()) {
            let d_candidate = slope * (1.0 - second) * (1.0 - third * third);
            d_inputs[at] = d_candidate * memories[own] * first * (1.0 - first);
            d_inputs[at + h] = slope * (before[own] - third) * second * (1.0 - second);
            d_inputs[at + 2 * h] = d_candidate;
            through_reset = first;
            d_state = slope * second;
        } else {
            let (candidate, squashed) = (opened[at + 3 * h], tanh(memories[own]));
            let previous = select(step > 0, memories[place(start, steps, max(step, 1) - 1) * h + unit], 0.0);
            d_memory += slope * third * (1.0 - squashed * squashed);
            d_inputs[at] = d_memory * candidate * first * (1.0 - first);
            d_inputs[at + h] = d_memory * previous * second * (1.0 - second);
            d_inputs[at + 2 * h] = slope * squashed * third * (1.0 - third);
            d_inputs[at + 3 * h] = d_memory * first * (1.0 - candidate * candidate);
            d_memory *= second;
            d_state = 0.0;
        }
        #[unroll]
        for gate in 0..count {
            let d_product = d_inputs[at + gate * h] * select(gate + 1 == count, through_reset, 1.0);
            opened[at + gate * h] = d_product;
            d_products[gate * h + unit] = d_product;
        }
        sync_cube();
        for to in 0..comptime!(count * h) {
            d_state += d_products[to] * recurrent[(direction * h + unit) * count * h + to];
        }
        sync_cube();
    }
}
