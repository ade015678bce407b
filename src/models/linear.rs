//! A linear model on TF-IDF features: the SVMs, logistic regression and naive Bayes.

use burn::tensor::{Device, Tensor};

use super::Classifier;
use super::bag::{Bag, Scorer};
use super::store::{Store, Stored};
use crate::error::Result;
use crate::features::Term;
use crate::file::{Matrix, ModelFile};
use crate::ops::{self, Activation, Segments};

struct Linear {
    /// `[features, labels]`
    weight: Tensor<2>,
    bias: Tensor<2>,
    /// A copy in memory, to share a sentence's logit among its words.
    weight_rows: Matrix,
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let (store, labels) = (Stored { file, device }, file.header.labels.len());
    Bag::open(file, |features| {
        store.check("weight", features, labels)?;
        let weight_rows = file.matrix("weight")?;
        let weight = ops::matrix(weight_rows.values.clone(), labels, device);
        Ok(Linear { weight, bias: store.get("bias", 1, labels)?, weight_rows })
    })
}

impl Scorer for Linear {
    async fn logits(&self, terms: &[Term], texts: &Segments) -> Result<Vec<f32>> {
        // A last term that no text owns keeps the tensors from being empty when no word is known.
        let rows = ops::gather(&self.weight, terms.iter().map(|term| term.feature).chain([0]));
        let values = ops::matrix(terms.iter().map(|term| term.value).chain([0.0]).collect(), 1, &self.weight.device());
        ops::read(ops::activate(ops::weighted_sum(&rows, &values, texts), &self.bias, Activation::Identity)).await
    }

    fn explain(&self, terms: &[Term], mut report: impl FnMut(&Term, usize, f32)) {
        for term in terms {
            for (label, weight) in self.weight_rows.row(term.feature as usize).iter().enumerate() {
                report(term, label, term.value * weight);
            }
        }
    }
}
