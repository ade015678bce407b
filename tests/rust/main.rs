//! The integration tests, in one binary so that the library is linked once.

mod commands;
mod compare;
mod detector;
mod language;
mod model_file;
mod report;
mod support;
mod train;
