//! Without the `gpu` feature there is only the CPU, and no flag to choose it.

use anyhow::Result;
use burn::tensor::Device;

#[derive(clap::Args, Debug)]
pub struct DeviceArgs {}

impl DeviceArgs {
    pub fn open(&self) -> Result<Device> {
        Ok(Device::flex())
    }
}
