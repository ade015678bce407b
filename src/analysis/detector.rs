//! The way in: a model file's bytes, then text.

use burn::tensor::Device;

use super::{Analysis, Reason, Score, language, verdicts};
use crate::error::{Error, Result};
use crate::features::batches;
use crate::file::{Header, ModelFile};
use crate::models::{self, Classifier, Detail, Prediction};
use crate::text::Comment;

/// Bytes of text that are parsed at a time, so that a batch of any size works in bounded memory.
const CHUNK: usize = 1 << 16;

/// A model, ready to judge comments.
pub struct Detector {
    header: Header,
    labels: Vec<String>,
    classifier: Box<dyn Classifier>,
}

impl Detector {
    /// Opens a model file on a burn device.
    pub fn open(bytes: &[u8], device: &Device) -> Result<Self> {
        let file = ModelFile::open(bytes)?;
        let classifier = models::open(&file, device)?;
        let labels = file.header.labels.iter().map(|label| label.name.clone()).collect();
        Ok(Self { header: file.header, labels, classifier })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Judges each comment, its sentences and its words.
    pub async fn analyze_all_async(&self, texts: &[&str]) -> Result<Vec<Analysis>> {
        self.run(texts, Detail::Sentences, |text, comment, prediction| {
            verdicts::analysis(&self.header.labels, text, comment, prediction, self.reason(comment))
        })
        .await
    }

    /// Judges each comment as a whole, which is faster.
    pub async fn score_all_async(&self, texts: &[&str]) -> Result<Vec<Score>> {
        self.run(texts, Detail::Comment, |_, comment, prediction| {
            verdicts::score(&self.header.labels, prediction, self.reason(comment))
        })
        .await
    }

    fn reason(&self, comment: &Comment) -> Option<Reason> {
        self.header.english.then(|| language::screen(comment, &|word| self.classifier.knows(word))).flatten()
    }

    /// Every comment must have words.
    pub(crate) async fn predict(&self, comments: &[&Comment], detail: Detail) -> Result<Vec<Prediction>> {
        let predictions =
            if comments.is_empty() { Vec::new() } else { self.classifier.predict(comments, detail).await? };
        if predictions.iter().flat_map(|prediction| &prediction.comment).any(|logit| !logit.is_finite()) {
            return Err(Error::damaged_model("its weights give no finite result"));
        }
        Ok(predictions)
    }

    /// `finish` gets no prediction for a comment without words.
    async fn run<T>(
        &self,
        texts: &[&str],
        detail: Detail,
        finish: impl Fn(&str, &Comment, Option<&Prediction>) -> T,
    ) -> Result<Vec<T>> {
        let has_words = |comment: &&Comment| !comment.sentences().is_empty();
        let mut results = Vec::with_capacity(texts.len());
        for texts in batches(texts, CHUNK, |text| text.len() + 16) {
            let comments = texts.iter().map(|text| Comment::parse(text)).collect::<Result<Vec<_>>>()?;
            let worded: Vec<_> = comments.iter().filter(has_words).collect();
            let predictions = self.predict(&worded, detail).await?;
            let mut predictions = predictions.iter();
            for (text, comment) in texts.iter().zip(&comments) {
                results.push(finish(text, comment, has_words(&comment).then(|| predictions.next()).flatten()));
            }
        }
        Ok(results)
    }
}
