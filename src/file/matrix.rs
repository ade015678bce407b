//! Weight matrices, and their quantised forms in a file.

use std::borrow::Cow;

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

impl Matrix {
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// One that is not quantised.
    pub(super) fn decode(tensor: &TensorView) -> Option<Self> {
        let ([_, columns], bytes) = (shape(tensor)?, tensor.data());
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            Dtype::F16 => halves(bytes),
            _ => return None,
        };
        are_within(&values, MAX_WEIGHT).then_some(Self { values, columns })
    }
}

/// A quantised matrix as the file has it: a weight is its level times its row's scale.
pub struct Levels<'a> {
    /// A signed byte for each level, or else two levels in each.
    pub bytes: Cow<'a, [u8]>,
    pub is_halved: bool,
    pub scales: Vec<f32>,
    pub columns: usize,
}

impl<'a> Levels<'a> {
    pub(super) fn decode(tensor: &TensorView<'a>, scales: &TensorView) -> Option<Self> {
        let [rows, columns] = shape(tensor).filter(|_| matches!(tensor.dtype(), Dtype::I8 | Dtype::U8))?;
        let scales = (scales.dtype() == Dtype::F16 && scales.shape() == [rows]).then(|| halves(scales.data()))?;
        let is_halved = tensor.dtype() == Dtype::U8;
        are_within(&scales, MAX_WEIGHT / 128.0).then_some(Self {
            bytes: tensor.data().into(),
            is_halved,
            scales,
            columns,
        })
    }

    pub fn into_owned(self) -> Levels<'static> {
        Levels { bytes: self.bytes.into_owned().into(), ..self }
    }

    /// These rows' weights.
    pub fn gather(&self, rows: impl ExactSizeIterator<Item = usize>) -> Matrix {
        let (mut values, width) = (Vec::with_capacity(rows.len() * self.columns), self.bytes.len() / self.scales.len());
        for row in rows {
            let (bytes, scale) = (self.bytes[row * width..][..width].iter(), self.scales[row]);
            if self.is_halved {
                values.extend(
                    bytes.flat_map(|byte| [byte & 15, byte >> 4].map(|level| (f32::from(level) - 7.5) * scale)),
                );
            } else {
                values.extend(bytes.map(|byte| f32::from(byte.cast_signed()) * scale));
            }
        }
        Matrix { values, columns: self.columns }
    }
}

/// Of the decoded matrix.
pub(super) fn shape(tensor: &TensorView) -> Option<[usize; 2]> {
    let &[rows @ (1..), width @ (1..)] = tensor.shape() else { return None };
    Some([rows, if tensor.dtype() == Dtype::U8 { 2 * width } else { width }])
}

/// Not `all`: with no early exit, the scan vectorises.
fn are_within(values: &[f32], limit: f32) -> bool {
    values.iter().filter(|value| !(-limit..=limit).contains(*value)).count() == 0
}

fn halves(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect()
}
