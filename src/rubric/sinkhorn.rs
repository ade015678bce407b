//! Entropic optimal transport between two sets of equally weighted points (Cuturi 2013).
//!
//! The iterations multiply by a kernel matrix, which is quick. They stay stable for any entropic weight because scalings
//! that grow large are absorbed into the kernel's exponents (Schmitzer 2019).

use crate::ops::{View, add_scaled, dot, exp, highest, sum_of, vectorized};

/// A scaling beyond this, or its reciprocal, is absorbed.
const LARGE: f32 = 1e6;
/// The kernel's least exponent: negligible even between large scalings, and far from the slow subnormal numbers.
const FLOOR: f32 = -60.0;

#[derive(Debug, Clone, Copy)]
pub struct Sinkhorn {
    /// The weight of the entropy.
    pub epsilon: f32,
    /// It stops when no more than this share of the mass is misplaced, or after `steps`.
    pub tolerance: f32,
    pub steps: usize,
}

pub struct Transport {
    /// The least of `<plan, costs> + epsilon · KL(plan | uniform)`. Its gradient in the costs is the plan.
    pub cost: f32,
    /// The plan is `rows[i] · kernel[i][j] · columns[j]`, over the number of cells.
    kernel: Vec<f32>,
    rows: Vec<f32>,
    columns: Vec<f32>,
}

impl Sinkhorn {
    /// The cost of moving mass between two points is minus their `likeness`.
    pub fn solve(&self, likeness: View) -> Transport {
        let (n, m, sharpness) = (likeness.rows, likeness.columns, 1.0 / self.epsilon);
        let (mut kernel, mut rows, mut columns) = (vec![0.0; n * m], vec![1.0; n], vec![1.0; m]);
        let (mut row_shifts, mut column_shifts, mut sums) = (vec![0.0; n], vec![f32::MIN; m], vec![0.0; m]);
        vectorized!({
            // These shifts put a 1 in every row and column of the kernel, and nothing larger.
            for (row, shift) in row_shifts.iter_mut().enumerate() {
                *shift = highest(likeness.row(row));
                for (top, value) in column_shifts.iter_mut().zip(likeness.row(row)) {
                    *top = if value - *shift > *top { value - *shift } else { *top };
                }
            }
            let mut is_stale = true;
            for _ in 0..self.steps {
                if is_stale {
                    self.absorb(&mut rows, &mut row_shifts);
                    self.absorb(&mut columns, &mut column_shifts);
                    for (row, cells) in kernel.chunks_exact_mut(m).enumerate() {
                        let row_shift = row_shifts[row];
                        for ((cell, value), shift) in cells.iter_mut().zip(likeness.row(row)).zip(&column_shifts) {
                            let exponent = (value - row_shift - shift) * sharpness;
                            *cell = exp(if exponent < FLOOR { FLOOR } else { exponent });
                        }
                    }
                }
                // One pass over the kernel scales the rows and then sums the columns.
                sums.fill(0.0);
                for (scaling, cells) in rows.iter_mut().zip(kernel.chunks_exact(m)) {
                    *scaling = m as f32 / dot(cells, &columns);
                    add_scaled(&mut sums, *scaling / n as f32, cells);
                }
                let misplaced = sum_of(&sums, &columns, |sum, scaling| (sum * scaling - 1.0).abs()) / m as f32;
                columns.iter_mut().zip(&sums).for_each(|(scaling, sum)| *scaling = 1.0 / sum);
                if misplaced <= self.tolerance {
                    break;
                }
                is_stale = rows.iter().chain(&columns).any(|scaling| !(1.0 / LARGE..LARGE).contains(scaling));
            }
        });
        let cost = self.mean_potential(&rows, &row_shifts) + self.mean_potential(&columns, &column_shifts);
        Transport { cost, kernel, rows, columns }
    }

    fn absorb(&self, scalings: &mut [f32], shifts: &mut [f32]) {
        for (scaling, shift) in scalings.iter_mut().zip(shifts) {
            *shift -= self.epsilon * std::mem::replace(scaling, 1.0).ln();
        }
    }

    fn mean_potential(&self, scalings: &[f32], shifts: &[f32]) -> f32 {
        sum_of(scalings, shifts, |scaling, shift| self.epsilon * scaling.ln() - shift) / scalings.len() as f32
    }
}

impl Transport {
    /// The mass that goes from each point of the first set, by row, to each of the second.
    #[cfg_attr(not(feature = "train"), allow(dead_code, reason = "only the gradient needs it"))]
    pub fn into_plan(mut self) -> Vec<f32> {
        let cells = self.kernel.len() as f32;
        for (row, row_scaling) in self.kernel.chunks_exact_mut(self.columns.len()).zip(&self.rows) {
            let factor = row_scaling / cells;
            row.iter_mut().zip(&self.columns).for_each(|(cell, scaling)| *cell = (*cell * scaling * factor).max(1e-20));
        }
        self.kernel
    }
}
