//! A linear model on TF-IDF features, such as the SVM.

use burn::tensor::{Device, Tensor};

use super::layers::{Weights, width};
use super::{Classifier, Detail, Prediction, Predictions};
use crate::error::Result;
use crate::features::{Term, TfIdf};
use crate::file::ModelFile;
use crate::ops::{self, Activation, Segments};
use crate::text::Comment;

struct Linear {
    tfidf: TfIdf,
    /// `[features, labels]`
    weight: Tensor<2>,
    bias: Tensor<2>,
    /// A copy in memory, to share a sentence's logit among its words.
    weight_rows: Vec<f32>,
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let (weights, labels) = (Weights::load(file, device)?, file.header.labels.len());
    let idf = file.matrix("idf")?.values;
    Ok(Box::new(Linear {
        weight: weights.get("weight", idf.len(), labels)?,
        bias: weights.get("bias", 1, labels)?,
        weight_rows: file.matrix("weight")?.values,
        tfidf: TfIdf::new(file.text("terms")?, idf)?,
    }))
}

impl Linear {
    async fn logits(&self, terms: &[Term], texts: &Segments) -> Result<Vec<f32>> {
        // A last term that no text owns keeps the tensors from being empty when no word is known.
        let rows = ops::gather(&self.weight, terms.iter().map(|term| term.feature).chain([0]));
        let values = ops::matrix(terms.iter().map(|term| term.value).chain([0.0]).collect(), 1, &self.weight.device());
        ops::read(ops::activate(ops::weighted_sum(&rows, &values, texts), &self.bias, Activation::Identity)).await
    }

    async fn run(&self, comments: &[&Comment], detail: Detail) -> Result<Vec<Prediction>> {
        // Each comment is scored whole, and then, if wanted, sentence by sentence.
        let (mut terms, mut lengths) = (Vec::new(), Vec::new());
        for comment in comments {
            let sentences = if detail == Detail::Sentences { comment.sentences() } else { &[] };
            for tokens in std::iter::once(0..comment.tokens().len()).chain(sentences.iter().cloned()) {
                let before = terms.len();
                self.tfidf.transform(comment, tokens, &mut terms);
                lengths.push(terms.len() - before);
            }
        }
        let (texts, labels) = (Segments::from_lengths(lengths), width(&self.weight));
        let logits = self.logits(&terms, &texts).await?;

        let mut texts = texts.iter().zip(logits.chunks_exact(labels));
        let predict = |comment: &&Comment| {
            let mut prediction = Prediction::blank(comment, labels, detail);
            let outputs =
                std::iter::once(&mut prediction.comment[..]).chain(prediction.sentences.chunks_exact_mut(labels));
            for (index, (output, (range, logits))) in outputs.zip(&mut texts).enumerate() {
                output.copy_from_slice(logits);
                if index > 0 {
                    terms[range].iter().for_each(|term| self.share(term, labels, &mut prediction.tokens));
                }
            }
            prediction
        };
        Ok(comments.iter().map(predict).collect())
    }

    /// Gives half of what a term adds to its first token, and half to its last.
    fn share(&self, term: &Term, labels: usize, tokens: &mut [f32]) {
        let weights = &self.weight_rows[term.feature as usize * labels..][..labels];
        for token in term.tokens {
            tokens[token as usize * labels..]
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, weight)| *sum += 0.5 * term.value * weight);
        }
    }
}

impl Classifier for Linear {
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a> {
        Box::pin(self.run(comments, detail))
    }

    fn knows(&self, word: &str) -> bool {
        self.tfidf.knows(word)
    }
}
