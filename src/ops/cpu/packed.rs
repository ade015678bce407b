//! Products with a fixed matrix in 16-bit integers, which multiply twice as many numbers an instruction as floats do.
//!
//! A file's 8-bit weights are used exactly. Each row of the other factor is rounded to 14 or 15 bits by a scale of its
//! own, so a result does not depend on the other rows. A float matrix can be [rounded](Packed::rounded) too, less finely.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};

use super::math::{peak, round};
use super::multiply::View;

/// Columns that are stored, and computed, together.
const PANEL: usize = 16;
/// Rows that are rounded at a time. They stay in the core's cache while all the panels pass.
const BLOCK: usize = 128;

/// Two neighbouring rows of a panel, interleaved: what one pairwise dot product reads.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Pairs([i16; 2 * PANEL]);

pub struct Packed {
    /// Panel after panel.
    levels: Vec<Pairs>,
    /// What a level is worth in each row.
    scales: Vec<f32>,
    pub columns: usize,
    /// The largest level of the other factor with which no sum overflows.
    room: f32,
}

/// Working space, kept from one product to the next.
#[derive(Default)]
pub struct Scratch {
    scaled: Vec<f32>,
    levels: Vec<i16>,
    steps: Vec<f32>,
}

impl Packed {
    /// `level` gives the weight at a row and column in units of that row's scale, and at most `top` in size.
    pub fn new(scales: Vec<f32>, columns: usize, top: usize, level: impl Fn(usize, usize) -> i16) -> Self {
        let (rows, pairs) = (scales.len(), scales.len().div_ceil(2));
        let mut levels = vec![Pairs([0; 2 * PANEL]); pairs * columns.div_ceil(PANEL)];
        for (panel, first) in levels.chunks_exact_mut(pairs).zip((0..).step_by(PANEL)) {
            for row in 0..rows {
                let cells = panel[row / 2].0[row % 2..].iter_mut().step_by(2);
                cells.zip(first..columns).for_each(|(cell, column)| *cell = level(row, column));
            }
        }
        let room = (i32::MAX as usize / top / rows).min(i16::MAX as usize) as f32;
        Self { levels, scales, columns, room }
    }

    /// Rounds a matrix, leaving as many bits for the other factor: 12 each for a few hundred rows.
    pub fn rounded(matrix: View) -> Self {
        let top = (i32::MAX as usize / matrix.rows).isqrt().min(i16::MAX as usize);
        let per_level = top as f32 / peak(matrix.values).max(1e-20);
        Self::new(vec![1.0 / per_level; matrix.rows], matrix.columns, top, |row, column| {
            round(matrix.at(row, column) * per_level)
        })
    }

    pub fn rows(&self) -> usize {
        self.scales.len()
    }

    pub fn product(&self, x: View) -> Vec<f32> {
        let mut out = vec![0.0; x.rows * self.columns];
        self.multiply(x, &mut out, &mut Scratch::default());
        out
    }

    /// Writes `x · self` to the start of `out`.
    pub fn multiply(&self, x: View, out: &mut [f32], scratch: &mut Scratch) {
        assert_eq!(x.columns, self.rows());
        let pairs = self.rows().div_ceil(2);
        scratch.scaled.resize(self.rows(), 0.0);
        scratch.steps.resize(x.rows.min(BLOCK), 0.0);
        scratch.levels.resize(scratch.levels.len().max(2 * pairs * x.rows.min(BLOCK)), 0);
        dispatch!(Level::new(), simd => {
            for first in (0..x.rows).step_by(BLOCK) {
                let steps = &mut scratch.steps[..BLOCK.min(x.rows - first)];
                for (row, step) in steps.iter_mut().enumerate() {
                    let levels = &mut scratch.levels[2 * pairs * row..];
                    *step = self.round_row(x.row(first + row), &mut scratch.scaled, levels);
                }
                self.block(simd, scratch.levels.as_chunks().0, steps, &mut out[first * self.columns..]);
            }
        })
    }

    /// Returns what a level is worth.
    #[inline(always)]
    fn round_row(&self, row: &[f32], scaled: &mut [f32], levels: &mut [i16]) -> f32 {
        for ((scaled, value), scale) in scaled.iter_mut().zip(row).zip(&self.scales) {
            *scaled = value * scale;
        }
        let step = peak(scaled) / self.room + f32::MIN_POSITIVE;
        let per_step = 1.0 / step;
        for (level, scaled) in levels.iter_mut().zip(scaled) {
            *level = round(*scaled * per_step);
        }
        step
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: &[[i16; 2]], steps: &[f32], out: &mut [f32]) {
        let pairs = self.rows().div_ceil(2);
        for (panel, first) in self.levels.chunks_exact(pairs).zip((0..).step_by(PANEL)) {
            let (mut row, width) = (0, PANEL.min(self.columns - first));
            while row < steps.len() {
                let tile = Tile { x: &x[row * pairs..], steps: &steps[row..], panel, width, stride: self.columns };
                let out = &mut out[row * self.columns + first..];
                // As many rows as leave registers for the operands.
                row += match steps.len() - row {
                    8.. if S::i32s::LEN > 8 => tile.compute::<S, 8>(simd, out),
                    4.. if S::i32s::LEN > 4 => tile.compute::<S, 4>(simd, out),
                    2.. => tile.compute::<S, 2>(simd, out),
                    _ => tile.compute::<S, 1>(simd, out),
                };
            }
        }
    }
}

/// A few rows of one panel of the product.
struct Tile<'a> {
    x: &'a [[i16; 2]],
    steps: &'a [f32],
    panel: &'a [Pairs],
    width: usize,
    stride: usize,
}

impl Tile<'_> {
    /// Returns `ROWS`.
    #[inline(always)]
    fn compute<S: Simd, const ROWS: usize>(&self, simd: S, out: &mut [f32]) -> usize {
        let pairs = self.panel.len();
        let mut rows = [&self.x[..pairs]; ROWS];
        for (at, row) in rows.iter_mut().enumerate() {
            *row = &self.x[at * pairs..][..pairs];
        }
        let mut sums = [i32x16::splat(simd, 0); ROWS];
        for (at, weights) in self.panel.iter().enumerate() {
            let weights = i16x32::from_slice(simd, &weights.0);
            for (sum, row) in sums.iter_mut().zip(rows) {
                // SAFETY: each row is as long as the panel, and any two `i16` are an `i32`.
                let pair = unsafe { row.as_ptr().add(at).cast::<i32>().read_unaligned() };
                *sum += weights.pairwise_dot_product(i32x16::splat(simd, pair).bitcast::<i16x32<S>>());
            }
        }
        for (row, sum) in sums.into_iter().enumerate() {
            let (values, out) = (simd.cvt_f32_i32x16(sum) * self.steps[row], &mut out[row * self.stride..]);
            if self.width == PANEL {
                values.store_slice(&mut out[..PANEL]);
            } else {
                out[..self.width].copy_from_slice(&values.as_slice()[..self.width]);
            }
        }
        ROWS
    }
}
