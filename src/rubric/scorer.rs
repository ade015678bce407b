//! The way in: a rubric model's bytes, then text.

use burn::tensor::Device;

use super::embedder::Embedder;
use super::essay::Essay;
use super::examples::Examples;
use super::model::Model;
use crate::error::{Error, Result};
use crate::file::{Criterion, Header, ModelFile};

/// A rubric model, ready to score texts.
pub struct Scorer {
    header: Header,
    embedder: Option<Embedder>,
    model: Model,
    examples: Option<Examples>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Assessment {
    /// One for each criterion, or why there are none.
    pub grades: Result<Vec<Grade>, Unscored>,
    /// The transport problems that the search for neighbours solved.
    pub comparisons: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Grade {
    /// An index into the criterion's levels.
    pub level: usize,
    /// The score before it was cut into a level, in the scale's units.
    pub estimate: f64,
    /// Nearest first. An exported model names none.
    pub nearest: Vec<Evidence>,
}

/// A text that the model learnt from, with its human score.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evidence {
    pub id: String,
    pub level: usize,
}

/// A score would be a guess, and which end of a scale is the bad one is not ours to know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unscored {
    Empty,
    /// Hardly any of its words were in the training texts.
    NoKnownWords,
}

impl Unscored {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::NoKnownWords => "no-known-words",
        }
    }
}

impl Scorer {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::open(bytes, &Device::flex())
    }

    /// The sentence encoder runs on `device`. The rest is quick, and stays on the CPU.
    pub fn open(bytes: &[u8], device: &Device) -> Result<Self> {
        let file = ModelFile::open(bytes)?;
        if file.header.criteria.is_empty() {
            return Err(Error::bad_file("this model gives hints, not rubric scores. Use `peerhint score`"));
        }
        let embedder = file.header.has_encoder().then(|| Embedder::open(&file, device)).transpose()?;
        let model = Model::open(&file, embedder.as_ref().map(Embedder::width))?;
        Ok(Self { examples: Examples::open(&file)?, header: file.header, embedder, model })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn criteria(&self) -> &[Criterion] {
        &self.header.criteria
    }

    /// Whether it was exported for publishing.
    pub fn is_exported(&self) -> bool {
        self.examples.is_none()
    }

    pub fn score(&self, text: &str) -> Result<Assessment> {
        let essay = Essay::read(text, self.embedder.as_ref())?;
        if !self.model.knows(&essay) {
            let reason = if essay.words.is_empty() { Unscored::Empty } else { Unscored::NoKnownWords };
            return Ok(Assessment { grades: Err(reason), comparisons: 0 });
        }
        let estimates = self.model.estimates(&essay)?;
        let examples = self.examples.as_ref().map(|examples| (examples, examples.by_likeness(&essay.encoding(true))));
        let grades = estimates.iter().zip(self.criteria()).enumerate().map(|(at, (estimate, criterion))| Grade {
            level: criterion.level_at(estimate.position),
            estimate: criterion.value_at(estimate.position),
            nearest: examples.iter().flat_map(|(all, alike)| all.evidence(at, &estimate.neighbours, alike)).collect(),
        });
        Ok(Assessment {
            comparisons: estimates.iter().map(|estimate| estimate.solved).sum(),
            grades: Ok(grades.collect()),
        })
    }
}
