//! The bidirectional GRU over packed sequences.

use std::cmp::Reverse;
use std::ops::Range;

use super::math::{sigmoid, tanh, vectorized};
use super::multiply::{View, multiply};
use crate::ops::Segments;

/// The order of work: all sequences advance together, longest first, so those still running are always a prefix and one
/// matrix product serves a whole step.
pub struct Schedule(Vec<Range<usize>>);

impl Schedule {
    pub fn new(segments: &Segments) -> Self {
        let mut sequences: Vec<_> = segments.iter().collect();
        sequences.sort_unstable_by_key(|rows| Reverse(rows.len()));
        Self(sequences)
    }

    pub fn steps(&self) -> usize {
        self.0.first().map_or(0, Range::len)
    }

    /// The row that each running sequence reads at a step. Direction 0 is forward.
    pub fn rows(&self, step: usize, direction: usize) -> impl ExactSizeIterator<Item = usize> {
        let running = &self.0[..self.0.partition_point(|rows| rows.len() > step)];
        running.iter().map(move |rows| if direction == 0 { rows.start + step } else { rows.end - 1 - step })
    }
}

/// Turns `gates`, which holds the previous state times the recurrent matrix, into reset, update and candidate.
#[inline(always)]
pub fn open_gates(gates: &mut [f32], input: &[f32], bias: &[f32]) {
    let h = gates.len() / 3;
    let (switches, candidate) = gates.split_at_mut(2 * h);
    for ((switch, input), bias) in switches.iter_mut().zip(input).zip(bias) {
        *switch = sigmoid(*switch + input + bias);
    }
    let (candidate, reset) = (&mut candidate[..h], &switches[..h]);
    let (input, input_bias, state_bias) = (&input[2 * h..][..h], &bias[2 * h..][..h], &bias[3 * h..][..h]);
    for unit in 0..h {
        candidate[unit] = tanh(input[unit] + input_bias[unit] + reset[unit] * (candidate[unit] + state_bias[unit]));
    }
}

pub fn bigru([inputs, recurrent, bias]: [View; 3], segments: &Segments) -> Vec<f32> {
    let h = recurrent.rows / 2;
    let schedule = Schedule::new(segments);
    let mut out = vec![0.0; inputs.rows * 2 * h];
    for direction in 0..2 {
        let recurrent = recurrent.block(direction * h..(direction + 1) * h, 0..3 * h);
        let mut states = vec![0.0; segments.count() * h];
        let mut gates = vec![0.0; segments.count() * 3 * h];
        for step in 0..schedule.steps() {
            let rows = schedule.rows(step, direction);
            if step > 0 {
                multiply(View::new(&states[..rows.len() * h], h), recurrent, &mut gates, 3 * h);
            }
            vectorized!(for ((row, state), gates) in
                rows.zip(states.chunks_exact_mut(h)).zip(gates.chunks_exact_mut(3 * h))
            {
                open_gates(gates, &inputs.row(row)[direction * 3 * h..], bias.row(direction));
                for ((state, update), candidate) in state.iter_mut().zip(&gates[h..]).zip(&gates[2 * h..]) {
                    *state = candidate + update * (*state - candidate);
                }
                out[(2 * row + direction) * h..][..h].copy_from_slice(state);
            });
        }
    }
    out
}
