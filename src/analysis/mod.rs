//! Logits to verdicts: calibration, the sentence and words behind each, and text that cannot be judged.

#[cfg(feature = "cpu")]
mod blocking;
mod content;
mod detector;
pub(crate) mod language;
mod result;
mod verdicts;

pub use detector::Detector;
pub use result::{Analysis, Content, LabelResult, Reason, Score, Sentence, Verdict};
