//! The norms file: how a class reviews, in aggregates only.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const FORMAT: &str = "peerhint-norms";
const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Norms {
    format: String,
    version: u32,
    pub reviews: usize,
    pub comments: usize,
    /// The median, over reviews, of the share of a review's comments that name a problem.
    pub problem_share: f64,
    /// Likewise for comments that suggest a fix.
    pub suggestion_share: f64,
}

impl Norms {
    pub fn new(reviews: usize, comments: usize, problem_share: f64, suggestion_share: f64) -> Self {
        Self { format: FORMAT.to_owned(), version: VERSION, reviews, comments, problem_share, suggestion_share }
    }

    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stamp {
            format: String,
            version: u32,
        }
        let unusable = |cause: &str| Error::bad_file(format!("{cause}. Write the norms file with `peerhint report`"));
        let stamp = serde_json::from_str::<Stamp>(json).ok().filter(|stamp| stamp.format == FORMAT);
        let version = stamp.ok_or_else(|| unusable("this is not a peerhint norms file"))?.version;
        if version > VERSION {
            return Err(Error::bad_file(format!("the norms file has the newer version {version}. Upgrade peerhint")));
        }
        let norms: Self = serde_json::from_str(json).map_err(|cause| unusable(&cause.to_string()))?;
        if ![norms.problem_share, norms.suggestion_share].iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(unusable("a share in the norms file is not between 0 and 1"));
        }
        Ok(norms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = r#"{"format":"peerhint-norms","version":1,"reviews":12,"comments":90,"problemShare":0.5,"suggestionShare":0.25}"#;

    #[test]
    fn opens_version_1() {
        assert_eq!(Norms::from_json(VERSION_1).unwrap(), Norms::new(12, 90, 0.5, 0.25));
    }

    #[test]
    fn names_the_fault_in_a_bad_file() {
        for (json, cause) in [
            ("<html>".to_owned(), "not a peerhint norms file"),
            (VERSION_1.replace(":1,", ":2,"), "newer version 2"),
            (VERSION_1.replace("0.5", "50"), "between 0 and 1"),
            (VERSION_1.replace("reviews", "rows"), "missing field `reviews`"),
        ] {
            assert!(Norms::from_json(&json).unwrap_err().to_string().contains(cause), "{json}");
        }
    }
}
