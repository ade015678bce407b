//! Back-propagation through time for GRUs and LSTMs.

use crate::ops::backward::MAX_SLOPE;
use crate::ops::cpu::math::{Squash, add_scaled, vectorized};
use crate::ops::cpu::multiply::{View, multiply};
use crate::ops::cpu::recurrent::{Schedule, advance};
use crate::ops::{Cell, Segments};

pub fn recur(
    [inputs, recurrent, bias]: [View; 3],
    out: View,
    grad: View,
    cell: Cell,
    segments: &Segments,
) -> [Vec<f32>; 3] {
    let (directions, h, width) = (bias.rows, bias.columns / 4, recurrent.columns);
    let schedule = Schedule::new(segments.iter().collect());
    let [mut d_inputs, mut d_recurrent, mut d_bias] =
        [inputs, recurrent, bias].map(|view| vec![0.0; view.values.len()]);
    let mut buffer = Vec::new();

    for (direction, d_bias) in d_bias.chunks_exact_mut(4 * h).enumerate() {
        let recurrent = recurrent.block(direction * h..(direction + 1) * h, 0..width);
        let mut tape = Tape::replay([inputs, recurrent, bias], out, cell, direction, segments);
        let transposed = recurrent.transposed().copy_to(&mut buffer, h);

        // For each running sequence: the gradients of its state and memory, and the state's part by way of the gates.
        let [mut d_states, mut d_memories, mut by_gates] = [(); 3].map(|()| vec![0.0; segments.count() * h]);
        let mut d_products = Vec::new();
        for step in (0..schedule.steps()).rev() {
            d_products.clear();
            vectorized!(for (at, row) in schedule.rows(step, direction).enumerate() {
                let (d_state, d_input) =
                    (&mut d_states[at * h..][..h], &mut d_inputs[(directions * row + direction) * width..][..width]);
                let gates = &mut tape.gates[row * width..][..width];
                let [state_before, memory_before, memory] =
                    [&tape.states_before, &tape.memories_before, &tape.memories].map(|rows| &rows[row * h..][..h]);
                for (slope, own) in d_state.iter_mut().zip(&grad.row(row)[direction * h..]) {
                    *slope = (*slope + own).clamp(-MAX_SLOPE, MAX_SLOPE);
                }
                match cell {
                    Cell::Gru => {
                        through_gru(gates, state_before, memory, d_state, d_input);
                        add_scaled(&mut d_bias[3 * h..], 1.0, &gates[2 * h..]);
                    }
                    Cell::Lstm => {
                        through_lstm(gates, [memory_before, memory], d_state, &mut d_memories[at * h..][..h], d_input)
                    }
                }
                add_scaled(d_bias, 1.0, d_input);
                d_products.extend_from_slice(gates);
            });
            multiply(View::new(&d_products, width), transposed, &mut by_gates, h);
            add_scaled(&mut d_states, 1.0, &by_gates[..d_products.len() / width * h]);
        }
        let states = View::new(&tape.states_before, h).transposed();
        multiply(states, View::new(&tape.gates, width), &mut d_recurrent[direction * h * width..], width);
    }
    [d_inputs, d_recurrent, d_bias]
}

/// One direction's forward pass, row by row.
struct Tape {
    states_before: Vec<f32>,
    memories_before: Vec<f32>,
    memories: Vec<f32>,
    /// The open gates, until the backward pass replaces a row by the gradient of its recurrent product.
    gates: Vec<f32>,
}

impl Tape {
    /// The states are known from the output, so one matrix product serves all steps.
    fn replay(
        [inputs, recurrent, bias]: [View; 3],
        out: View,
        cell: Cell,
        direction: usize,
        segments: &Segments,
    ) -> Self {
        let (h, width) = (recurrent.rows, recurrent.columns);
        let [mut states_before, mut memories_before, mut memories, mut gates] =
            [h, h, h, width].map(|size| vec![0.0; out.rows * size]);
        for later in segments.iter().flat_map(|rows| rows.skip(1)) {
            let (from, to) = if direction == 0 { (later - 1, later) } else { (later, later - 1) };
            states_before[to * h..][..h].copy_from_slice(&out.row(from)[direction * h..][..h]);
        }
        multiply(View::new(&states_before, h), recurrent, &mut gates, width);
        let (mut state, mut memory) = (vec![0.0; h], vec![0.0; h]);
        vectorized!(for rows in segments.iter() {
            memory.fill(0.0);
            for step in 0..rows.len() {
                let row = if direction == 0 { rows.start + step } else { rows.end - 1 - step };
                memories_before[row * h..][..h].copy_from_slice(&memory);
                advance(
                    cell,
                    &mut gates[row * width..][..width],
                    &inputs.row(row)[direction * width..],
                    bias.row(direction),
                    &mut state,
                    &mut memory,
                );
                memories[row * h..][..h].copy_from_slice(&memory);
            }
        });
        Self { states_before, memories_before, memories, gates }
    }
}

#[inline(always)]
fn split<const N: usize>(row: &mut [f32], h: usize) -> [&mut [f32]; N] {
    let mut parts = row.chunks_exact_mut(h);
    [(); N].map(|()| &mut parts.next().expect("a row holds all of its cell's gates")[..h])
}

/// `d_state` leaves as the part of the previous state's gradient that bypasses the gates.
#[inline(always)]
fn through_gru(gates: &mut [f32], previous: &[f32], recurrent: &[f32], d_state: &mut [f32], d_input: &mut [f32]) {
    let h = d_state.len();
    let ([reset, update, candidate], [d_reset, d_update, d_candidate]) = (split(gates, h), split(d_input, h));
    for at in 0..h {
        let (r, z, n, d) = (reset[at], update[at], candidate[at], d_state[at]);
        d_candidate[at] = d * (1.0 - z) * (1.0 - n * n);
        d_reset[at] = d_candidate[at] * recurrent[at] * r * (1.0 - r);
        d_update[at] = d * (previous[at] - n) * z * (1.0 - z);
        (reset[at], update[at], candidate[at], d_state[at]) = (d_reset[at], d_update[at], d_candidate[at] * r, d * z);
    }
}

#[inline(always)]
fn through_lstm(
    gates: &mut [f32],
    [previous, memory]: [&[f32]; 2],
    d_state: &mut [f32],
    d_memory: &mut [f32],
    d_input: &mut [f32],
) {
    let h = d_state.len();
    let tanh = Squash::tanh();
    let ([admit, forget, emit, candidate], [d_admit, d_forget, d_emit, d_candidate]) =
        (split(gates, h), split(d_input, h));
    for at in 0..h {
        let (i, f, o, g, squashed) = (admit[at], forget[at], emit[at], candidate[at], tanh(memory[at]));
        let d = d_memory[at] + d_state[at] * o * (1.0 - squashed * squashed);
        d_admit[at] = d * g * i * (1.0 - i);
        d_forget[at] = d * previous[at] * f * (1.0 - f);
        d_emit[at] = d_state[at] * squashed * o * (1.0 - o);
        d_candidate[at] = d * i * (1.0 - g * g);
        (d_memory[at], d_state[at]) = (d * f, 0.0);
    }
    gates.copy_from_slice(d_input);
}
