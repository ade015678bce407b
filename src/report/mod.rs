//! The class report: who reviews well, which questions draw useful comments, and which comments need a look.
//!
//! A [`Builder`] reads an export (`class`) and is then fed a [`Finding`] for each comment, a chunk at a time, so that
//! the caller decides where the model runs. `judge` applies the widget's coaching rules. `tally`, `peers` and `compare`
//! count, with the intervals of `stats`. A [`Report`] writes the page (`html`), the per-reviewer CSV and the norms,
//! and measures the model against an instructor's own tags (`tagging`). Nothing here opens a path or reads a clock, so
//! the command and the drop page write the same bytes.
//!
//! ```
//! use peerhint::data::{Options, Table};
//! use peerhint::report::{Builder, Finding, Model, Settings};
//!
//! let detector = peerhint::Detector::from_bytes(peerhint::DEFAULT_MODEL)?;
//! let model = Model { name: None, labels: detector.labels().to_vec() };
//! let mut table = Table::open("reviewer,comment\nr1,The chart has no title.\n".as_bytes(), &Options::default())?;
//! let mut builder = Builder::read(&mut table, Settings::default())?;
//! while builder.remaining() > 0 {
//!     let texts = builder.pending(1000);
//!     let analyses = detector.analyze_all(&texts)?;
//!     builder.add(analyses.iter().zip(texts).map(|(analysis, text)| Finding::of(analysis, text)).collect());
//! }
//! assert!(builder.finish(model).html().contains("r1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod class;
mod compare;
mod downloads;
mod finding;
mod html;
mod judge;
mod names;
mod peers;
mod stats;
mod tagging;
mod tally;

pub use builder::{Builder, Model, Report};
pub use class::Settings;
pub use finding::Finding;
pub use stats::Interval;
pub use tagging::{Agreement, Sampled, Tagged};

#[cfg(test)]
mod tests;
