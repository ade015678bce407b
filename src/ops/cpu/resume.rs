//! Taking a GRU up where its input has changed. A keystroke alters one place in a sequence, so each direction's states
//! up to that place are as they were in the run before, to the bit. That is half of the steps.

use std::ops::Range;

use super::multiply::View;
use crate::ops::Segments;

/// An earlier run with the same weights. An LSTM would need its cell states too.
pub struct Earlier<'a> {
    pub inputs: View<'a>,
    pub states: View<'a>,
    pub segments: &'a Segments,
    pub directions: usize,
}

impl Earlier<'_> {
    /// Writes one direction's states that still hold to `out`, and takes their rows off the `sequences`.
    pub fn recall(&self, inputs: View, direction: usize, sequences: &mut [Range<usize>], out: &mut [f32]) {
        let own = |view: View| {
            let width = view.columns / self.directions;
            direction * width..(direction + 1) * width
        };
        let first = |rows: &mut Range<usize>| if direction == 0 { rows.next() } else { rows.next_back() };
        for (rows, mut before) in sequences.iter_mut().zip(self.segments.iter()) {
            while let Some((row, old)) = first(&mut rows.clone()).zip(first(&mut before))
                && are_same(&inputs.row(row)[own(inputs)], &self.inputs.row(old)[own(inputs)])
            {
                let state = &self.states.row(old)[own(self.states)];
                out[row * self.states.columns..][own(self.states)].copy_from_slice(state);
                first(rows);
            }
        }
    }
}

/// Not `==`: with no early exit, the scan vectorises.
pub fn are_same(a: &[f32], b: &[f32]) -> bool {
    a.iter().zip(b).fold(0, |difference, (a, b)| difference | (a.to_bits() ^ b.to_bits())) == 0
}

#[cfg(test)]
mod tests {
    use super::super::multiply::multiply;
    use super::super::recurrent::recur;
    use super::*;
    use crate::ops::Cell;

    const H: usize = 5;

    /// Each letter is a row, and each word a sequence.
    fn rows(text: &str, directions: usize) -> (Vec<f32>, Segments) {
        let row = |letter: u8| (0..directions * 3 * H).map(move |at| (f32::from(letter) * (at + 1) as f32).sin());
        let words = || text.split(' ');
        (words().flat_map(str::bytes).flat_map(row).collect(), Segments::from_lengths(words().map(str::len)))
    }

    /// The states, and how many of them were multiplied.
    fn run(text: &str, directions: usize, earlier: Option<&Earlier>) -> (Vec<f32>, usize) {
        let waves = |count: usize| (0..count).map(|at| (at as f32).cos()).collect::<Vec<_>>();
        let ((inputs, segments), weight, bias) = (rows(text, directions), waves(3 * H * H), waves(directions * 4 * H));
        let views = [View::new(&inputs, directions * 3 * H), View::new(&bias, 4 * H)];
        let mut steps = 0;
        let states = recur(views, Cell::Gru, &segments, earlier, &mut |_, states, gates| {
            steps += states.rows;
            (0..states.rows).for_each(|row| {
                multiply(View::new(states.row(row), H), View::new(&weight, 3 * H), &mut gates[row * 3 * H..], 3 * H)
            });
        });
        (states, steps)
    }

    fn resume(before: &str, text: &str, directions: usize) -> (Vec<f32>, usize) {
        let ((inputs, segments), states) = (rows(before, directions), run(before, directions, None).0);
        let (inputs, states) = (View::new(&inputs, directions * 3 * H), View::new(&states, directions * H));
        run(text, directions, Some(&Earlier { inputs, states, segments: &segments, directions }))
    }

    #[test]
    fn only_the_steps_from_a_change_on_are_taken() {
        assert_eq!(resume("abcdefg hij", "abcxefg hij", 2).1, 8);
        assert_eq!(resume("abcdefg", "abcdefgh", 1).1, 1);
        assert_eq!(resume("abc de", "abc de", 2).1, 0);
    }

    proptest::proptest! {
        #[test]
        fn states_are_those_of_a_fresh_run(
            before in "[ab]{1,6}( [ab]{1,6}){0,3}",
            text in "[ab]{1,6}( [ab]{1,6}){0,3}",
            directions in 1..=2usize,
        ) {
            assert_eq!(resume(&before, &text, directions).0, run(&text, directions, None).0);
        }
    }
}
