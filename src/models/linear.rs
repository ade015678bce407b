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
    /// On the CPU only.
    host_bias: Option<Vec<f32>>,
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let (store, labels) = (Stored { file, device }, file.header.labels.len());
    Bag::open(file, |features| {
        store.check("weight", features, labels)?;
        let weight_rows = file.matrix("weight")?;
        let weight = ops::matrix(weight_rows.values.clone(), labels, device);
        let (bias, host_bias) = (store.get("bias", 1, labels)?, file.matrix("bias")?.values);
        Ok(Linear { weight, bias, weight_rows, host_bias: ops::is_cpu(device).then_some(host_bias) })
    })
}

impl Scorer for Linear {
    async fn logits(&self, terms: &[Term], texts: &Segments) -> Result<Vec<f32>> {
        if let Some(bias) = &self.host_bias {
            // Each term is a few multiplications, so on the CPU making tensors of them would be most of the work.
            let mut logits = bias.repeat(texts.count());
            for (range, logits) in texts.iter().zip(logits.chunks_exact_mut(bias.len())) {
                for (label, logit) in logits.iter_mut().enumerate() {
                    *logit += terms[range.clone()].iter().map(|term| self.share(term, label)).sum::<f32>();
                }
            }
            return Ok(logits);
        }
        // A last term that no text owns keeps the tensors from being empty when no word is known.
        let rows = ops::gather(&self.weight, terms.iter().map(|term| term.feature).chain([0]));
        let values = ops::matrix(terms.iter().map(|term| term.value).chain([0.0]).collect(), 1, &self.weight.device());
        ops::read(ops::activate(ops::weighted_sum(&rows, &values, texts), &self.bias, Activation::Identity)).await
    }

    fn explain(&self, terms: &[Term], mut report: impl FnMut(&Term, usize, f32)) {
        for term in terms {
            (0..self.weight_rows.columns).for_each(|label| report(term, label, self.share(term, label)));
        }
    }
}

impl Linear {
    fn share(&self, term: &Term, label: usize) -> f32 {
        term.value * self.weight_rows.values[term.feature as usize * self.weight_rows.columns + label]
    }
}
