//! Making, gathering and reading plain CPU tensors without burn's general routines. Those serve every number type and
//! layout, and would be a third of the students' module.

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{Device, Tensor};

use super::{tensor, with_views};

pub fn is_cpu(device: &Device) -> bool {
    *device == Device::flex()
}

/// Whether the device is the CPU, and records no gradients. Where there is no other kind, the compiler knows it.
pub fn is_plain(device: impl FnOnce() -> Device) -> bool {
    cfg!(not(any(feature = "gpu", feature = "train"))) || {
        let device = device();
        is_cpu(&device) && !device.is_autodiff()
    }
}

pub fn primitive(x: Tensor<2>) -> FlexTensor {
    x.try_into_primitive::<Flex>().unwrap_or_else(|_| unreachable!("the tensor is a plain one on the CPU"))
}

pub fn matrix(values: Vec<f32>, columns: usize) -> Tensor<2> {
    Tensor::from_primitive::<Flex>(tensor(values, columns))
}

pub fn gather(table: &Tensor<2>, ids: &[u32]) -> Tensor<2> {
    with_views([&primitive(table.clone())], |[table]| {
        let mut values = Vec::with_capacity(ids.len() * table.columns);
        ids.iter().for_each(|&id| values.extend_from_slice(table.row(id as usize)));
        matrix(values, table.columns)
    })
}

pub fn read(tensor: Tensor<2>) -> Vec<f32> {
    with_views([&primitive(tensor)], |[matrix]| matrix.values.to_vec())
}
