//! Entropic optimal transport between two sets of weighted points (Cuturi 2013).
//!
//! The iterations multiply by a kernel matrix, which is quick. They stay stable for any entropic weight because scalings
//! that grow large are absorbed into the kernel's exponents (Schmitzer 2019).

use crate::ops::{View, add_scaled, dot, exp, highest, vectorized};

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
    /// The least of `<plan, costs> + epsilon · KL(plan | masses × masses)`. Its gradient in the costs is the plan.
    pub cost: f32,
    /// The plan is `rows[i] · kernel[i][j] · columns[j]`.
    kernel: Vec<f32>,
    rows: Vec<f32>,
    columns: Vec<f32>,
}

impl Sinkhorn {
    /// The cost of moving mass between two points is minus their `likeness`. Each side's masses add up to one.
    pub fn solve(&self, likeness: View, [sources, targets]: [&[f32]; 2]) -> Transport {
        let (n, m, sharpness) = (likeness.rows, likeness.columns, 1.0 / self.epsilon);
        let (mut kernel, mut rows, mut columns) = (vec![0.0; n * m], sources.to_vec(), targets.to_vec());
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
                    self.absorb(&mut rows, sources, &mut row_shifts);
                    self.absorb(&mut columns, targets, &mut column_shifts);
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
                for ((scaling, mass), cells) in rows.iter_mut().zip(sources).zip(kernel.chunks_exact(m)) {
                    *scaling = mass / dot(cells, &columns);
                    add_scaled(&mut sums, *scaling, cells);
                }
                let mut misplaced = 0.0;
                for ((scaling, mass), sum) in columns.iter_mut().zip(targets).zip(&sums) {
                    misplaced += (*scaling * sum - mass).abs();
                    *scaling = mass / sum;
                }
                if misplaced <= self.tolerance {
                    break;
                }
                let mut scalings = rows.iter().zip(sources).chain(columns.iter().zip(targets));
                is_stale = scalings.any(|(scaling, mass)| !(mass / LARGE..mass * LARGE).contains(scaling));
            }
        });
        let cost = self.potential(&rows, sources, &row_shifts) + self.potential(&columns, targets, &column_shifts);
        Transport { cost, kernel, rows, columns }
    }

    fn absorb(&self, scalings: &mut [f32], masses: &[f32], shifts: &mut [f32]) {
        for ((scaling, &mass), shift) in scalings.iter_mut().zip(masses).zip(shifts) {
            *shift -= self.epsilon * (std::mem::replace(scaling, mass) / mass).ln();
        }
    }

    /// One side's term of the dual.
    fn potential(&self, scalings: &[f32], masses: &[f32], shifts: &[f32]) -> f32 {
        let points = scalings.iter().zip(masses).zip(shifts);
        points.map(|((scaling, mass), shift)| mass * (self.epsilon * (scaling / mass).ln() - shift)).sum()
    }
}

impl Transport {
    /// The mass that goes from each point of the first set, by row, to each of the second.
    pub fn into_plan(mut self) -> Vec<f32> {
        for (row, row_scaling) in self.kernel.chunks_exact_mut(self.columns.len()).zip(&self.rows) {
            row.iter_mut()
                .zip(&self.columns)
                .for_each(|(cell, scaling)| *cell = (*cell * scaling * row_scaling).max(1e-20));
        }
        self.kernel
    }
}
