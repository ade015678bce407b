//! What the WebGPU module has in place of the CPU's integer kernels.

use burn::tensor::Device;

use super::Factor;
use crate::file::Levels;

pub fn is_cpu(_: &Device) -> bool {
    false
}

pub fn pack(_: &Levels, _: usize, _: &Device) -> Option<Box<dyn Factor>> {
    None
}
