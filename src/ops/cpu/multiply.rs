//! Products of small matrices, in place and without packing: a step of a recurrence, or one attention head. At these
//! sizes a general matrix library spends longer setting up than multiplying.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// A borrowed matrix. Invariant: `values` holds every element that the shape and strides reach.
#[derive(Debug, Clone, Copy)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    row_stride: usize,
    column_stride: usize,
}

impl<'a> View<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns, row_stride: columns, column_stride: 1 }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [f32] {
        debug_assert_eq!(self.column_stride, 1);
        &self.values[row * self.row_stride..][..self.columns]
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.values[row * self.row_stride + column * self.column_stride]
    }

    pub fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.rows && columns.end <= self.columns);
        let values = &self.values[rows.start * self.row_stride + columns.start * self.column_stride..];
        Self { values, rows: rows.len(), columns: columns.len(), ..self }
    }

    pub fn transposed(self) -> Self {
        let Self { values, rows, columns, row_stride, column_stride } = self;
        Self { values, rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride }
    }

    /// Copies the matrix into row-major order, with zeros to make each row `width` long.
    pub fn copy_to(self, buffer: &mut Vec<f32>, width: usize) -> View<'_> {
        buffer.clear();
        buffer.resize(self.rows * width, 0.0);
        for (row, copy) in buffer.chunks_exact_mut(width).enumerate() {
            for (column, value) in copy[..self.columns].iter_mut().enumerate() {
                *value = self.at(row, column);
            }
        }
        View::new(buffer, width)
    }

    fn is_in_bounds(&self) -> bool {
        self.rows * self.columns == 0
            || (self.rows - 1) * self.row_stride + (self.columns - 1) * self.column_stride < self.values.len()
    }
}

/// Writes `a · b` to `out`, whose rows start `stride` apart. The rows of `b` must be contiguous.
pub fn multiply(a: View, b: View, out: &mut [f32], stride: usize) {
    assert!(a.columns == b.rows && b.column_stride == 1 && a.is_in_bounds() && b.is_in_bounds());
    dispatch!(Level::new(), simd => {
        // Tiles of eight vectors leave room for the operands in sixteen registers.
        let mut row = 0;
        while row < a.rows {
            let out = &mut out[row * stride..];
            row += match a.rows - row {
                4.. => strip::<_, 4, 2>(simd, a, row, b, out, stride),
                2.. => strip::<_, 2, 4>(simd, a, row, b, out, stride),
                _ => strip::<_, 1, 8>(simd, a, row, b, out, stride),
            };
        }
    })
}

/// Computes `ROWS` whole rows of the product, and returns that count.
#[inline(always)]
fn strip<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    a: View,
    first: usize,
    b: View,
    out: &mut [f32],
    stride: usize,
) -> usize {
    let a = a.block(first..first + ROWS, 0..a.columns);
    let mut column = 0;
    while column < b.columns {
        let (b, out) = (b.block(0..b.rows, column..b.columns), &mut out[column..]);
        column += match b.columns / S::f32s::LEN {
            vectors if vectors >= VECTORS => tile::<S, ROWS, VECTORS>(simd, a, b, out, stride),
            1.. => tile::<S, ROWS, 1>(simd, a, b, out, stride),
            0 => {
                for row in 0..ROWS {
                    out[row * stride] = (0..a.columns).map(|k| a.at(row, k) * b.at(k, 0)).sum();
                }
                1
            }
        };
    }
    ROWS
}

/// Computes the first columns of a strip in registers, and returns how many.
#[inline(always)]
fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    a: View,
    b: View,
    out: &mut [f32],
    stride: usize,
) -> usize {
    let lanes = S::f32s::LEN;
    assert!(ROWS <= a.rows && VECTORS * lanes <= b.columns);
    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
    for k in 0..a.columns {
        // SAFETY: `multiply` checked that both views are in bounds and that `b` has a row for each `k`, and the
        // assertion above that the tile lies inside them.
        let b_row = unsafe { b.values.get_unchecked(k * b.row_stride..k * b.row_stride + VECTORS * lanes) };
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: as above.
            let factor =
                S::f32s::splat(simd, unsafe { *a.values.get_unchecked(row * a.row_stride + k * a.column_stride) });
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum = factor.mul_add(S::f32s::from_slice(simd, &b_row[vector * lanes..][..lanes]), *sum);
            }
        }
    }
    for (row, sums) in sums.iter().enumerate() {
        let out = &mut out[row * stride..][..VECTORS * lanes];
        for (vector, sum) in sums.iter().enumerate() {
            sum.store_slice(&mut out[vector * lanes..][..lanes]);
        }
    }
    VECTORS * lanes
}
