//! A copy of a rubric model that is fit to publish.

use crate::error::Result;
use crate::file::{ModelFile, Writer};
use crate::rubric::member::Design;
use crate::rubric::{Scorer, examples};
use crate::train::bad_input;

/// It gives the same scores, and has neither the training texts' names, scores and encodings nor the data's file name.
/// CoReL-W cannot score without its own encodings and their scores, so it is refused unless they may be kept.
pub fn export(bytes: &[u8], may_keep_encodings: bool) -> Result<Vec<u8>> {
    Scorer::from_bytes(bytes)?;
    let file = ModelFile::open(bytes)?;
    let mut methods = file.header.criteria.iter().flat_map(|criterion| criterion.shares.keys());
    if !may_keep_encodings && methods.any(|method| Design::of(method).is_some_and(|design| design.has_neighbours)) {
        return Err(bad_input(
            "this CoReL-W model needs an encoding of every word of its training texts, from which their words and scores \
             can be recovered. Train a model with the default method, or, if the students agree, add --keep-encodings",
        ));
    }
    let mut header = file.header.clone();
    header.provenance.remove("data");
    Ok(Writer::copy(&file, examples::PREFIX).finish(&header))
}
