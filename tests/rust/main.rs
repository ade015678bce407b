//! The integration tests, in one binary so that the library is linked once.

mod agreement;
mod commands;
mod compare;
mod detector;
#[cfg(feature = "gpu")]
mod gpu;
mod language;
mod model_file;
mod reader;
mod report;
mod rubric;
mod rubric_audit;
mod score;
mod support;
mod train;
