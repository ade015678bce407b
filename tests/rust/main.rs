//! The integration tests, in one binary so that the library is linked once.

mod agreement;
mod commands;
mod compare;
mod detector;
mod language;
mod model_file;
mod reader;
mod report;
mod score;
mod support;
mod train;
