//! All of a rubric model's methods, added up to an estimate for each criterion.

use burn::tensor::Device;

use super::essay::Essay;
use super::lexicon::{BLANK, Lexicon};
use super::member::{Design, Estimate, Member};
use super::space::Space;
use crate::error::{Error, Result};
use crate::file::{Matrix, ModelFile};
use crate::models::store::{Store, Stored};

pub struct Model {
    space: Space,
    /// A row for each criterion: a weight for each feature, and then the bias.
    linear: Matrix,
    lexicon: Option<Lexicon>,
    /// For each criterion, its neural methods and their shares.
    members: Vec<Vec<(Member, f32)>>,
    has_linear_method: bool,
}

/// What the names of a member's matrices start with.
pub fn member_name(criterion: usize, method: &str) -> String {
    format!("criterion{criterion}.{method}")
}

impl Model {
    /// `embedding` is the width of the essays' embeddings, if they have any.
    pub fn open(file: &ModelFile, embedding: Option<usize>) -> Result<Self> {
        let (store, criteria) = (Stored { file, device: &Device::flex() }, &file.header.criteria);
        let (space, lexicon) = (Space::open(&store, embedding)?, Lexicon::open(&store)?);
        store.check("linear", criteria.len(), space.size() + 1)?;
        let (mut members, mut has_linear_method) = (Vec::new(), false);
        for (at, criterion) in criteria.iter().enumerate() {
            let mut own = Vec::new();
            for (method, &share) in &criterion.shares {
                match (Design::of(method), &lexicon) {
                    (None, _) => has_linear_method = true,
                    (Some(design), Some(lexicon)) => {
                        own.push((Member::open(&store, &member_name(at, method), design, lexicon)?, share))
                    }
                    (Some(_), None) => return Err(Error::damaged_model("it has no word vectors")),
                }
            }
            members.push(own);
        }
        Ok(Self { space, linear: file.matrix("linear")?, lexicon, members, has_linear_method })
    }

    /// Whether the model has anything to go on.
    pub fn knows(&self, essay: &Essay) -> bool {
        let has_stems = |lexicon: &Lexicon| lexicon.rows(&essay.comment) != [BLANK];
        self.space.knows(essay) && (self.has_linear_method || self.lexicon.as_ref().is_some_and(has_stems))
    }

    pub fn estimates(&self, essay: &Essay) -> Result<Vec<Estimate>> {
        let features = self.space.features(essay);
        let words = self.lexicon.as_ref().map(|lexicon| (lexicon, lexicon.rows(&essay.comment)));
        let estimate = |(weights, members): (&[f32], &Vec<(Member, f32)>)| {
            let terms = features.iter().map(|&(feature, value)| weights[feature as usize] * value);
            let position = terms.sum::<f32>() + weights[self.space.size()];
            let mut total = Estimate { position, neighbours: Vec::new(), solved: 0 };
            for ((member, share), (lexicon, words)) in members.iter().zip(words.iter().cycle()) {
                let own = member.estimate(lexicon, words)?;
                total.position += share * own.position;
                total.solved += own.solved;
                // Neighbours are the evidence only when they decide the score.
                if *share > 0.5 {
                    total.neighbours = own.neighbours;
                }
            }
            total.position.is_finite().then_some(total).ok_or_else(|| Error::damaged_model("it gives no finite result"))
        };
        self.linear.values.chunks_exact(self.linear.columns).zip(&self.members).map(estimate).collect()
    }
}
