//! Tells whether a peer-review comment points out a problem, suggests a fix, praises or is harsh.
//!
//! ```
//! use peerhint::{Detector, Verdict};
//!
//! let detector = Detector::from_bytes(peerhint::DEFAULT_MODEL)?;
//! let analysis = detector.analyze("The introduction is clear. The chart has no labels.")?;
//! assert_eq!(detector.labels()[0], "problem");
//! assert_eq!(analysis.labels[0].verdict, Verdict::Yes);
//! assert_eq!(analysis.marked[0], Some(1));
//! # Ok::<(), peerhint::Error>(())
//! ```
//!
//! Data flows one way. [`text`] splits a comment into sentences and words, `features` turns those into numbers, and
//! `models` turns the numbers into logits, with the fused kernels of `ops` and weights from a model [`file`].
//! [`analysis`] calibrates the logits into verdicts, and [`coaching`] picks the advice. For instructors, `data` reads
//! exports and `report` describes a class. `rubric` scores longer writing. `train` and `evaluate` are native only.

pub mod analysis;
#[cfg(feature = "bindings")]
mod bindings;
pub mod coaching;
#[cfg(feature = "data")]
pub mod data;
mod error;
#[cfg(feature = "train")]
pub mod evaluate;
mod features;
pub mod file;
mod models;
mod numbers;
#[cfg_attr(
    not(feature = "train"),
    allow(dead_code, reason = "each wasm module uses a part, and the linker drops the rest")
)]
mod ops;
#[cfg(feature = "data")]
pub mod report;
#[cfg(all(feature = "cpu", feature = "research"))]
#[cfg_attr(not(feature = "train"), allow(dead_code, reason = "the trainer uses the rest"))]
pub mod rubric;
pub mod text;
#[cfg(feature = "train")]
pub mod train;

pub use analysis::{Analysis, Detector, LabelResult, Reason, Score, Verdict};
pub use error::{Error, ErrorKind, Result};

/// The default model's file: a HAN with the labels problem, suggestion, praise and harsh.
pub const DEFAULT_MODEL: &[u8] = include_bytes!("../models/han.phm");
/// The TF-IDF and linear SVM model's file, with the labels problem, suggestion and praise.
pub const SVM_MODEL: &[u8] = include_bytes!("../models/svm.phm");
