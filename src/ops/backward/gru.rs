//! Back-propagation through time for the bidirectional GRU.

use crate::ops::Segments;
use crate::ops::cpu::gru::{Schedule, open_gates};
use crate::ops::cpu::math::{add_scaled, vectorized};
use crate::ops::cpu::multiply::{View, multiply};

pub fn bigru([inputs, recurrent, bias]: [View; 3], out: View, grad: View, segments: &Segments) -> [Vec<f32>; 3] {
    let h = recurrent.rows / 2;
    let schedule = Schedule::new(segments);
    let (mut d_inputs, mut d_recurrent, mut d_bias) =
        (vec![0.0; inputs.rows * 6 * h], vec![0.0; 6 * h * h], vec![0.0; 8 * h]);
    let (mut gates, mut buffer) = (vec![0.0; 3 * h], Vec::new());

    for (direction, d_bias) in d_bias.chunks_exact_mut(4 * h).enumerate() {
        let recurrent = recurrent.block(direction * h..(direction + 1) * h, 0..3 * h);
        let transposed = recurrent.transposed().copy_to(&mut buffer, h);
        let previous = previous_states(out, direction, segments);
        let previous = View::new(&previous, h);
        // Each row holds the previous state's product until its step is reached, and that product's gradient after.
        let mut products = vec![0.0; inputs.rows * 3 * h];
        multiply(previous, recurrent, &mut products, 3 * h);

        // For each running sequence: the state's gradient, and the part that comes through the recurrent matrix.
        let (mut d_states, mut through_gates) = (vec![0.0; segments.count() * h], vec![0.0; segments.count() * h]);
        let mut d_products = Vec::new();
        for step in (0..schedule.steps()).rev() {
            d_products.clear();
            vectorized!(for (row, d_state) in schedule.rows(step, direction).zip(d_states.chunks_exact_mut(h)) {
                let (product, bias) = (&mut products[row * 3 * h..][..3 * h], bias.row(direction));
                let d_input = &mut d_inputs[(2 * row + direction) * 3 * h..][..3 * h];
                gates.copy_from_slice(product);
                open_gates(&mut gates, &inputs.row(row)[direction * 3 * h..], bias);
                add_scaled(d_state, 1.0, &grad.row(row)[direction * h..]);
                add_scaled(&mut product[2 * h..], 1.0, &bias[3 * h..]);
                through_cell(&gates, previous.row(row), d_state, d_input, product);
                add_scaled(d_bias, 1.0, d_input);
                add_scaled(&mut d_bias[3 * h..], 1.0, &product[2 * h..]);
                d_products.extend_from_slice(product);
            });
            multiply(View::new(&d_products, 3 * h), transposed, &mut through_gates, h);
            add_scaled(&mut d_states, 1.0, &through_gates[..d_products.len() / 3]);
        }
        multiply(previous.transposed(), View::new(&products, 3 * h), &mut d_recurrent[direction * 3 * h * h..], 3 * h);
    }
    [d_inputs, d_recurrent, d_bias]
}

/// The state that each row's step started from.
fn previous_states(out: View, direction: usize, segments: &Segments) -> Vec<f32> {
    let h = out.columns / 2;
    let mut previous = vec![0.0; out.rows * h];
    for later in segments.iter().flat_map(|rows| rows.skip(1)) {
        let (from, to) = if direction == 0 { (later - 1, later) } else { (later, later - 1) };
        previous[to * h..][..h].copy_from_slice(&out.row(from)[direction * h..][..h]);
    }
    previous
}

/// One cell's gradients. `product` enters with the candidate's recurrent part in its last third and leaves as the
/// product's gradient; `d_state` leaves as the part of the previous state's gradient that bypasses the gates.
#[inline(always)]
fn through_cell(gates: &[f32], previous: &[f32], d_state: &mut [f32], d_input: &mut [f32], product: &mut [f32]) {
    let h = d_state.len();
    let (reset, update, candidate, previous) = (&gates[..h], &gates[h..][..h], &gates[2 * h..][..h], &previous[..h]);
    let (d_switches, d_candidate) = d_input.split_at_mut(2 * h);
    let (d_reset, d_update) = d_switches.split_at_mut(h);
    let (d_update, d_candidate, recurrent) = (&mut d_update[..h], &mut d_candidate[..h], &mut product[2 * h..][..h]);
    for at in 0..h {
        let (r, z, n, d) = (reset[at], update[at], candidate[at], d_state[at]);
        let d_n = d * (1.0 - z) * (1.0 - n * n);
        d_reset[at] = d_n * recurrent[at] * r * (1.0 - r);
        d_update[at] = d * (previous[at] - n) * z * (1.0 - z);
        d_candidate[at] = d_n;
        recurrent[at] = d_n * r;
        d_state[at] = d * z;
    }
    product[..2 * h].copy_from_slice(d_switches);
}
