//! The ways to train a classifier. A new one is a file here and a line below.

mod encoder;
mod han;
mod svm;

use super::{Fitted, Job, Setting, bad_input};
use crate::error::Result;

pub struct Method {
    pub name: &'static str,
    pub about: &'static str,
    pub(super) settings: &'static [Setting],
    /// It fits in seconds, so it can be cross-validated as a matter of course.
    pub(super) is_quick: bool,
    pub(super) fit: fn(&Job) -> Result<Fitted>,
}

pub const METHODS: &[Method] = &[svm::METHOD, han::METHOD, encoder::METHOD];

impl Method {
    pub fn named(name: &str) -> Result<&'static Self> {
        METHODS.iter().find(|method| method.name == name).ok_or_else(|| {
            let valid: Vec<_> = METHODS.iter().map(|method| method.name).collect();
            bad_input(format!("there is no method {name:?}. The methods are: {}", valid.join(", ")))
        })
    }
}
