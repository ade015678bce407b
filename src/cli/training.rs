//! The flags that the commands that train share.

use std::path::Path;

use anyhow::{Context, Result};
use peerhint::data::{Examples, Votes};
use peerhint::train::Setting;

use super::device::DeviceArgs;

#[derive(clap::Args, Debug)]
pub struct Sources {
    /// Word vectors: a GloVe .txt or .zip, or a hub repository [default: reduced from the encoder's table]
    #[arg(long, value_name = "SOURCE")]
    pub vectors: Option<String>,
    /// A BERT-family model, by hub name or folder [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "SOURCE")]
    pub encoder: Option<String>,
    /// Decides the split, the starting weights and the order of the comments
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub device: DeviceArgs,
}

pub fn setting(given: &str) -> Result<(String, f64), &'static str> {
    let parsed =
        given.split_once('=').and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)));
    parsed.ok_or("give a name and a number, as in epochs=5")
}

/// For `--help`.
pub fn describe(settings: impl Iterator<Item = &'static Setting>) -> String {
    settings
        .map(|setting| format!("      {:22}{}\n", format!("{}={}", setting.name, setting.default), setting.about))
        .collect()
}

/// A file's name alone: a model file is published, and a path can hold a person's name.
pub fn public_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[derive(clap::Args)]
#[command(next_help_heading = "Preparing the tags")]
pub struct Preparation {
    /// Drop the tags on which taggers disagree
    #[arg(long)]
    unanimous: bool,
    /// Merge rows with the same comment
    #[arg(long)]
    deduplicate: bool,
    /// Drop rows at random until the first label has as many of one class as of the other
    #[arg(long)]
    down_sample: bool,
    /// Count rows with no tag for this label as no, which suits a rare label
    #[arg(long, value_name = "LABEL")]
    untagged_no: Vec<String>,
}

impl Preparation {
    pub fn apply(&self, examples: &mut Examples, seed: u64) -> Result<()> {
        if self.deduplicate {
            examples.deduplicate();
        }
        for label in &self.untagged_no {
            let column = examples.labels.iter().position(|name| name == label);
            let column =
                column.with_context(|| format!("{label:?} is not among the labels: {}", examples.labels.join(", ")))?;
            examples
                .rows
                .iter_mut()
                .for_each(|row| _ = row.tags[column].get_or_insert(Votes { yes: 0, no: 0, label: Some(false) }));
        }
        if self.unanimous {
            examples.keep_unanimous();
        }
        if self.down_sample {
            examples.down_sample(0, seed);
        }
        Ok(())
    }
}
