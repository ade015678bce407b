//! Any model on TF-IDF features. It scores a comment whole, and each sentence as a text of its own.

use super::{Classifier, Detail, Prediction, Predictions};
use crate::error::Result;
use crate::features::{Term, TfIdf};
use crate::file::ModelFile;
use crate::ops::Segments;
use crate::text::{Comment, Word};

pub trait Scorer: Send + Sync {
    /// `[texts, labels]`.
    fn logits(&self, terms: &[Term], texts: &Segments) -> impl Future<Output = Result<Vec<f32>>>;
    /// Reports how much each of a text's terms adds to each label.
    fn explain(&self, terms: &[Term], report: impl FnMut(&Term, usize, f32));
}

pub struct Bag<S> {
    tfidf: TfIdf,
    scorer: S,
    labels: usize,
}

impl<S: Scorer + 'static> Bag<S> {
    /// `scorer` gets the number of features.
    pub fn open(file: &ModelFile, scorer: impl FnOnce(usize) -> Result<S>) -> Result<Box<dyn Classifier>> {
        let idf = file.matrix("idf")?.values;
        let (scorer, labels) = (scorer(idf.len())?, file.header.labels.len());
        Ok(Box::new(Self { tfidf: TfIdf::new(file.text("terms")?, idf)?, scorer, labels }))
    }

    async fn run(&self, comments: &[&Comment], detail: Detail) -> Result<Vec<Prediction>> {
        let mut terms = Vec::with_capacity(2 * comments.iter().map(|comment| comment.word_count()).sum::<usize>());
        let (mut lengths, mut tally) = (Vec::with_capacity(comments.len()), self.tfidf.tally());
        for comment in comments {
            let sentences = if detail == Detail::Sentences { comment.sentences() } else { &[] };
            for tokens in std::iter::once(0..comment.tokens().len()).chain(sentences.iter().cloned()) {
                let before = terms.len();
                self.tfidf.transform(comment, tokens, &mut tally, &mut terms);
                lengths.push(terms.len() - before);
            }
        }
        let (texts, labels) = (Segments::from_lengths(lengths), self.labels);
        let logits = self.scorer.logits(&terms, &texts).await?;

        let mut texts = texts.iter().zip(logits.chunks_exact(labels));
        let predict = |comment: &&Comment| {
            let mut prediction = Prediction::blank(comment, labels, detail);
            let outputs =
                std::iter::once(&mut prediction.comment[..]).chain(prediction.sentences.chunks_exact_mut(labels));
            for (index, (output, (range, logits))) in outputs.zip(&mut texts).enumerate() {
                output.copy_from_slice(logits);
                if index > 0 {
                    // Half goes to the term's first token, and half to its last.
                    self.scorer.explain(&terms[range], |term, label, share| {
                        term.tokens
                            .iter()
                            .for_each(|&token| prediction.tokens[token as usize * labels + label] += share / 2.0);
                    });
                }
            }
            prediction
        };
        Ok(comments.iter().map(predict).collect())
    }
}

impl<S: Scorer + 'static> Classifier for Bag<S> {
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a> {
        Box::pin(self.run(comments, detail))
    }

    fn knows(&self, word: Word) -> bool {
        self.tfidf.knows(word)
    }
}
