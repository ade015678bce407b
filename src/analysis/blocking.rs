//! The detector on the CPU, where nothing needs awaiting.

use burn::tensor::{Device, read_sync};

use super::{Analysis, Detector, Score};
use crate::error::Result;

impl Detector {
    /// Opens a model file on the CPU.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::open(bytes, &Device::flex())
    }

    pub fn analyze(&self, text: &str) -> Result<Analysis> {
        Ok(self.analyze_all(&[text])?.remove(0))
    }

    /// Judges each comment, its sentences and its words, on the calling thread.
    pub fn analyze_all(&self, texts: &[&str]) -> Result<Vec<Analysis>> {
        read_sync(self.analyze_all_async(texts))
    }

    /// Judges each comment as a whole, on the calling thread.
    pub fn score_all(&self, texts: &[&str]) -> Result<Vec<Score>> {
        read_sync(self.score_all_async(texts))
    }
}
