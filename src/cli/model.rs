//! Finds the model that a command is told to use.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use burn::tensor::Device;
use peerhint::Detector;

use super::device::DeviceArgs;

/// Several times the largest encoder that can be trained.
const MAX_BYTES: u64 = 2 << 30;

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A model file, or a built-in model: "default" (also "han") or "svm"
    #[arg(long, value_name = "MODEL", default_value = "default")]
    model: PathBuf,
    #[command(flatten)]
    device: DeviceArgs,
}

impl ModelArgs {
    pub fn load(&self) -> Result<Detector> {
        open(&self.model, &read(&self.model)?, &self.device.open()?)
    }

    pub fn path(&self) -> Option<&Path> {
        built_in(&self.model).is_none().then_some(&self.model)
    }
}

fn built_in(name: &Path) -> Option<&'static [u8]> {
    match name.to_str()? {
        "default" | "han" => Some(peerhint::DEFAULT_MODEL),
        "svm" => Some(peerhint::SVM_MODEL),
        _ => None,
    }
}

pub fn read(name: &Path) -> Result<Cow<'static, [u8]>> {
    if let Some(bytes) = built_in(name) {
        return Ok(bytes.into());
    }
    let unreadable = || format!("cannot read the model {}", name.display());
    let size = name.metadata().with_context(unreadable)?.len();
    ensure!(size <= MAX_BYTES, "{} is not a model file: the limit is 2 GiB", name.display());
    Ok(std::fs::read(name).with_context(unreadable)?.into())
}

pub fn open(name: &Path, bytes: &[u8], device: &Device) -> Result<Detector> {
    Detector::open(bytes, device).with_context(|| name.display().to_string())
}
