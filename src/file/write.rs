//! Quantising weights and writing a model file.

use std::collections::BTreeMap;

use half::f16;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::{HEADER_KEY, Header, Matrix, ModelFile, SCALE, TEXT, checksum};

/// Bits a weight. The two integer forms have one scale for each row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    F32,
    F16,
    Int8,
    /// Two weights a byte, so a matrix of odd width falls back to `Int8`.
    Int4,
}

#[derive(Clone, Default)]
pub struct Writer {
    tensors: BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>,
}

impl Writer {
    /// A file's texts and matrices as they are, but for those whose names start with `dropped`.
    pub fn copy(file: &ModelFile, dropped: &str) -> Self {
        let kept = file.tensors.iter().filter(|(name, _)| !name.trim_start_matches(TEXT).starts_with(dropped));
        let own = |(name, view): (&str, TensorView)| {
            (name.to_owned(), (view.dtype(), view.shape().to_vec(), view.data().to_vec()))
        };
        Self { tensors: kept.map(own).collect() }
    }

    pub fn append(&mut self, other: Self) {
        self.tensors.extend(other.tensors);
    }

    pub fn text(&mut self, name: &str, text: &str) {
        self.tensors.insert(format!("{TEXT}{name}"), (Dtype::U8, vec![text.len()], text.into()));
    }

    pub fn matrix(&mut self, name: &str, matrix: &Matrix, precision: Precision) {
        let (values, mut shape) = (matrix.values.iter(), vec![matrix.rows(), matrix.columns]);
        let (dtype, bytes) = match precision {
            Precision::F32 => (Dtype::F32, values.flat_map(|value| value.to_le_bytes()).collect()),
            Precision::F16 => (Dtype::F16, values.flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect()),
            Precision::Int4 if matrix.columns.is_multiple_of(2) => {
                shape[1] /= 2;
                let levels = self.quantise(name, matrix, int4_scale, int4_level);
                (Dtype::U8, levels.as_chunks().0.iter().map(|[low, high]| low | high << 4).collect())
            }
            Precision::Int4 | Precision::Int8 => (
                Dtype::I8,
                self.quantise(name, matrix, |row| peak(row) / 127.0, |steps| (steps.round() as i8).cast_unsigned()),
            ),
        };
        self.tensors.insert(name.to_owned(), (dtype, shape, bytes));
    }

    /// Stores each row's scale and returns the weights' levels.
    fn quantise(&mut self, name: &str, matrix: &Matrix, scale: fn(&[f32]) -> f32, level: fn(f32) -> u8) -> Vec<u8> {
        let (mut scales, mut levels) = (Vec::new(), Vec::with_capacity(matrix.values.len()));
        for row in matrix.values.chunks_exact(matrix.columns) {
            let scale = f16::from_f32(scale(row));
            scales.extend(scale.to_le_bytes());
            levels.extend(row.iter().map(|value| level(value / scale.to_f32())));
        }
        self.tensors.insert(format!("{name}{SCALE}"), (Dtype::F16, vec![matrix.rows()], scales));
        levels
    }

    /// The file's bytes, with the header's checksum filled in.
    pub fn finish(&self, header: &Header) -> Vec<u8> {
        let checksum = checksum(self.tensors.values().map(|(_, _, bytes)| bytes.as_slice()));
        let json = serde_json::to_string(&Header { checksum, ..header.clone() }).expect("a header is plain data");
        let views = self.tensors.iter().map(|(name, (dtype, shape, bytes))| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("each shape was made with its bytes"))
        });
        safetensors::serialize(views, Some([(HEADER_KEY.to_owned(), json)].into())).expect("the views are valid")
    }
}

fn peak(row: &[f32]) -> f32 {
    row.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// Sixteen levels, from -7.5 to 7.5 steps.
fn int4_level(steps: f32) -> u8 {
    (steps + 7.5).round().clamp(0.0, 15.0) as u8
}

/// With so few levels it pays to clip a row's outliers, so take whichever of several scales loses least.
fn int4_scale(row: &[f32]) -> f32 {
    let error = |scale: f32| -> f32 {
        row.iter().map(|value| ((f32::from(int4_level(value / scale)) - 7.5) * scale - value).powi(2)).sum()
    };
    let scales = (0..12).map(|clip| peak(row) / (7.5 + 0.25 * clip as f32));
    scales.min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::Label;

    #[test]
    fn weights_come_back_within_their_precision() {
        let label = Label { name: "problem".into(), scale: 1.0, offset: 0.0, no_below: 0.4, yes_above: 0.6 };
        let header = Header { labels: vec![label], ..Header::new("han") };
        let values: Vec<f32> = (0..60).map(|at| if at < 10 { 0.0 } else { (at as f32).sin() }).collect();
        let cases = [
            (Precision::F32, 10, 0.0),
            (Precision::F16, 10, 5e-4),
            (Precision::Int8, 10, 5e-3),
            (Precision::Int4, 10, 0.12),
            (Precision::Int4, 5, 5e-3),
        ];
        for (precision, columns, tolerance) in cases {
            let mut writer = Writer::default();
            writer.matrix("weights", &Matrix { values: values.clone(), columns }, precision);
            let bytes = writer.finish(&header);
            let read = ModelFile::open(&bytes).unwrap().matrix("weights").unwrap();
            assert_eq!((read.columns, read.values.len()), (columns, values.len()));
            assert!(read.values.iter().zip(&values).all(|(a, b)| (a - b).abs() <= tolerance), "{precision:?}");
        }
    }
}
