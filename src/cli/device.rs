//! Where networks run, in a build with the `gpu` feature.

use anyhow::{Context, Result};
use burn::tensor::{Device, read_sync};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Choice {
    Cpu,
    Gpu,
}

#[derive(clap::Args, Debug)]
pub struct DeviceArgs {
    /// Where networks run. A GPU pays for encoders, and its results can differ in the fourth decimal
    #[arg(long, default_value = "cpu")]
    device: Choice,
}

impl DeviceArgs {
    pub fn open(&self) -> Result<Device> {
        if let Choice::Cpu = self.device {
            return Ok(Device::flex());
        }
        let (device, setup) = read_sync(Device::wgpu_options().init_with_setup_async())
            .context("no GPU could be opened; check its driver, or leave out --device gpu")?;
        super::output::note(format_args!("running on {}", setup.adapter.get_info().name));
        Ok(device)
    }
}
