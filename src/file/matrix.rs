//! Weight matrices, and their quantised forms in a file.

use half::f16;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

/// Far above any trained weight, and low enough that sums of products stay finite.
const MAX_WEIGHT: f32 = 1e6;

/// A row-major matrix in memory, with at least one row and one column.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    pub values: Vec<f32>,
    pub columns: usize,
}

/// An 8-bit matrix as the file has it: a weight is its signed byte times its row's scale.
#[cfg_attr(not(feature = "cpu"), allow(dead_code, reason = "a GPU multiplies floats"))]
pub struct Levels<'a> {
    pub bytes: &'a [u8],
    pub scales: Vec<f32>,
    pub columns: usize,
}

impl<'a> Levels<'a> {
    pub(super) fn decode(tensor: &TensorView<'a>, scales: &TensorView) -> Option<Self> {
        let [rows, columns] = shape(tensor).filter(|_| tensor.dtype() == Dtype::I8)?;
        let scales = row_scales(scales, rows)?;
        let is_tame = scales.iter().all(|scale| 128.0 * scale.abs() <= MAX_WEIGHT);
        is_tame.then_some(Self { bytes: tensor.data(), scales, columns })
    }
}

/// Of the decoded matrix.
pub(super) fn shape(tensor: &TensorView) -> Option<[usize; 2]> {
    let &[rows @ (1..), width @ (1..)] = tensor.shape() else { return None };
    Some([rows, if tensor.dtype() == Dtype::U8 { 2 * width } else { width }])
}

fn row_scales(scales: &TensorView, rows: usize) -> Option<Vec<f32>> {
    (scales.dtype() == Dtype::F16 && scales.shape() == [rows]).then(|| halves(scales.data()).collect())
}

impl Matrix {
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub(super) fn decode(tensor: &TensorView, scales: Option<&TensorView>) -> Option<Self> {
        let ([rows, columns], bytes) = (shape(tensor)?, tensor.data());
        let mut values: Vec<f32> = match (tensor.dtype(), scales) {
            (Dtype::F32, None) => bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            (Dtype::F16, None) => halves(bytes).collect(),
            (Dtype::I8, Some(_)) => bytes.iter().map(|byte| f32::from(byte.cast_signed())).collect(),
            (Dtype::U8, Some(_)) => {
                bytes.iter().flat_map(|byte| [byte & 15, byte >> 4].map(|level| f32::from(level) - 7.5)).collect()
            }
            _ => return None,
        };
        if let Some(scales) = scales {
            for (row, scale) in values.chunks_exact_mut(columns).zip(row_scales(scales, rows)?) {
                row.iter_mut().for_each(|value| *value *= scale);
            }
        }
        // Not `all`: with no early exit, the scan vectorises.
        let wild = values.iter().filter(|value| !(-MAX_WEIGHT..=MAX_WEIGHT).contains(*value)).count();
        (wild == 0).then_some(Self { values, columns })
    }
}

fn halves(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32())
}
