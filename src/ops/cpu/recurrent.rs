//! GRUs and LSTMs over packed sequences, in one direction or both.

use std::cmp::Reverse;
use std::ops::Range;

use super::math::{Squash, vectorized};
use super::multiply::View;
use super::resume::Earlier;
use crate::ops::{Cell, Segments};

/// The order of work: all sequences advance together, longest first, so those still running are always a prefix and one
/// matrix product serves a whole step.
pub struct Schedule(Vec<Range<usize>>);

impl Schedule {
    pub fn new(mut sequences: Vec<Range<usize>>) -> Self {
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

/// One step of one sequence. `gates` enters as the state times the recurrent matrix, and leaves as the open gates.
/// `memory` is an LSTM's cell state. A GRU leaves the recurrent part of its candidate there, for the backward pass.
#[inline(always)]
pub fn advance(cell: Cell, gates: &mut [f32], input: &[f32], bias: &[f32], state: &mut [f32], memory: &mut [f32]) {
    let (h, sigmoid) = (state.len(), Squash::sigmoid());
    let last = gates.len() - h;
    let (switches, candidate) = gates.split_at_mut(last);
    for ((switch, input), bias) in switches.iter_mut().zip(input).zip(bias) {
        *switch = sigmoid(*switch + input + bias);
    }
    let (candidate, memory, input, input_bias) =
        (&mut candidate[..h], &mut memory[..h], &input[last..][..h], &bias[last..][..h]);
    let tanh = Squash::tanh();
    let switch = |index: usize| &switches[index * h..][..h];
    match cell {
        Cell::Gru => {
            let (reset, update, state_bias) = (switch(0), switch(1), &bias[3 * h..][..h]);
            for at in 0..h {
                memory[at] = candidate[at] + state_bias[at];
                candidate[at] = tanh(input[at] + input_bias[at] + reset[at] * memory[at]);
                state[at] = candidate[at] + update[at] * (state[at] - candidate[at]);
            }
        }
        Cell::Lstm => {
            let (admit, forget, emit) = (switch(0), switch(1), switch(2));
            for at in 0..h {
                candidate[at] = tanh(candidate[at] + input[at] + input_bias[at]);
                memory[at] = forget[at] * memory[at] + admit[at] * candidate[at];
                state[at] = emit[at] * tanh(memory[at]);
            }
        }
    }
}

/// Writes a direction's states times its recurrent matrix to the gates.
pub type Step<'a> = &'a mut dyn FnMut(usize, View, &mut [f32]);

pub fn recur(
    [inputs, bias]: [View; 2],
    cell: Cell,
    segments: &Segments,
    earlier: Option<&Earlier>,
    multiply: Step,
) -> Vec<f32> {
    let (directions, h) = (bias.rows, bias.columns / 4);
    let width = cell.gates() * h;
    let mut out = vec![0.0; inputs.rows * directions * h];
    for direction in 0..directions {
        let [mut states, mut memories, mut gates] = [h, h, width].map(|size| vec![0.0; segments.count() * size]);
        let mut sequences: Vec<_> = segments.iter().collect();
        if let Some(earlier) = earlier {
            earlier.recall(inputs, direction, &mut sequences, &mut out);
        }
        let (schedule, mut is_resumed) = (Schedule::new(sequences), false);
        for (state, row) in states.chunks_exact_mut(h).zip(schedule.rows(0, direction)) {
            // One that starts within its segment goes on from the state beside it.
            if earlier.is_some() && segments.offsets().binary_search(&((row + direction) as u32)).is_err() {
                let beside = if direction == 0 { row - 1 } else { row + 1 };
                state.copy_from_slice(&out[(directions * beside + direction) * h..][..h]);
                is_resumed = true;
            }
        }
        for step in 0..schedule.steps() {
            let rows = schedule.rows(step, direction);
            if step > 0 || is_resumed {
                multiply(direction, View::new(&states[..rows.len() * h], h), &mut gates);
            }
            vectorized!(for (at, row) in rows.enumerate() {
                let (state, input) = (&mut states[at * h..][..h], &inputs.row(row)[direction * width..]);
                advance(
                    cell,
                    &mut gates[at * width..][..width],
                    input,
                    bias.row(direction),
                    state,
                    &mut memories[at * h..],
                );
                out[(directions * row + direction) * h..][..h].copy_from_slice(state);
            });
        }
    }
    out
}
