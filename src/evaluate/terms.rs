//! What a linear model has learnt.

use serde::Serialize;

use crate::file::ModelFile;

const COUNT: usize = 10;

/// The ten terms with the largest weights of each sign, strongest first.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StrongestTerms {
    pub positive: Vec<(String, f32)>,
    pub negative: Vec<(String, f32)>,
}

impl StrongestTerms {
    /// `None` for a model that is not linear in its terms.
    pub fn of(file: &ModelFile, label: usize) -> Option<Self> {
        let (terms, weights) = (file.text("terms").ok()?, file.matrix("weight").ok()?);
        let column = weights.values.iter().skip(label).step_by(weights.columns).copied();
        let mut terms: Vec<_> = terms.lines().zip(column).filter(|(term, _)| !term.is_empty()).collect();
        terms.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let side = |sign: f32| {
            terms
                .iter()
                .filter(|(_, weight)| sign * weight > 0.0)
                .take(COUNT)
                .map(|&(term, weight)| (term.to_owned(), weight))
                .collect()
        };
        Some(Self { positive: side(1.0), negative: side(-1.0) })
    }
}
