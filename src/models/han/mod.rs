//! The HAN as a classifier: windows, batches and the sentence cache around the [`Network`].

mod credit;
pub mod network;

use std::sync::{Arc, Mutex};

use burn::tensor::{Device, Tensor};

use super::cache::Cache;
use super::layers::{Weights, no_dropout, width};
use super::{Classifier, Detail, Prediction, Predictions, batches, column_sums, raise};
use crate::error::Result;
use crate::features::{Pieces, Vocabulary};
use crate::file::ModelFile;
use crate::ops::{self, Segments};
use crate::text::Comment;
use credit::Credit;
use network::Network;

/// Pieces in a window. A longer sentence is read as several.
pub const WINDOW: usize = 96;
/// Windows in a passage. A longer comment is read as several, and the strongest counts.
pub const PASSAGE: usize = 32;
/// Rows in one pass through a level, which bounds its memory.
const BATCH: usize = 2048;

struct Han {
    vocabulary: Vocabulary,
    table: Tensor<2>,
    network: Network,
    credit: Credit,
    labels: usize,
    cache: Mutex<Cache<Window>>,
}

/// An encoded window.
struct Window {
    vector: Vec<f32>,
    /// What each piece, and then the bias, adds to the window's logits.
    shares: Vec<f32>,
}

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let (weights, entries, labels) = (Weights::load(file, device)?, file.text("vocabulary")?, file.header.labels.len());
    let table = weights.get("table", entries.lines().count(), None)?;
    let network = Network::new(&weights, width(&table), labels)?;
    Ok(Box::new(Han {
        vocabulary: Vocabulary::new(entries.lines()),
        table,
        network,
        credit: Credit::new(file, device)?,
        labels,
        cache: Mutex::default(),
    }))
}

pub fn pieces(comment: &Comment, vocabulary: &Vocabulary) -> Pieces {
    Pieces::new(comment, |token, ids| vocabulary.split(comment.form(token), ids))
}

impl Han {
    async fn run(&self, comments: &[&Comment], detail: Detail) -> Result<Vec<Prediction>> {
        let pieces: Vec<_> = comments.iter().map(|comment| pieces(comment, &self.vocabulary)).collect();
        let ids: Vec<_> =
            pieces.iter().flat_map(|pieces| pieces.windows(WINDOW).map(|(_, range)| &pieces.ids[range])).collect();
        // One comment at a time is someone typing. A batch seldom repeats a sentence.
        let windows = if comments.len() == 1 { self.encode_changed(&ids).await? } else { self.encode(&ids).await? };

        let mut rest = windows.as_slice();
        let by_comment: Vec<_> =
            pieces.iter().flat_map(|pieces| rest.split_off(..pieces.windows(WINDOW).count())).collect();
        let logits =
            self.judge(&by_comment.iter().flat_map(|windows| windows.chunks(PASSAGE)).collect::<Vec<_>>()).await?;

        let mut passages = logits.chunks_exact(self.labels);
        let predict = |((comment, pieces), windows): ((&&Comment, &Pieces), &[Arc<Window>])| {
            let mut prediction = Prediction::blank(comment, self.labels, detail);
            let mut strongest = prediction.comment.clone();
            for passage in passages.by_ref().take(windows.len().div_ceil(PASSAGE)) {
                raise(&mut prediction.comment, passage.iter().copied());
            }
            for ((sentence, range), window) in pieces.windows(WINDOW).zip(windows) {
                raise(&mut strongest, column_sums(&window.shares, self.labels));
                if detail == Detail::Sentences {
                    prediction.add_window(sentence, pieces.tokens[range].iter().copied(), &window.shares);
                }
            }
            // The strongest sentence has half the say, so that one criticism is not drowned by praise.
            prediction
                .comment
                .iter_mut()
                .zip(strongest)
                .for_each(|(logit, strongest)| *logit = (*logit + strongest) / 2.0);
            prediction
        };
        Ok(comments.iter().zip(&pieces).zip(by_comment).map(predict).collect())
    }

    async fn encode(&self, windows: &[&[u32]]) -> Result<Vec<Arc<Window>>> {
        let mut encoded = Vec::with_capacity(windows.len());
        for batch in batches(windows, BATCH, |ids| ids.len()) {
            let segments = Segments::from_lengths(batch.iter().map(|ids| ids.len()));
            let output = self.network.encode(ops::gather(&self.table, batch.concat()), &segments, &mut no_dropout);
            let (vectors, attention) = (ops::read(output.vectors).await?, ops::read(output.attention).await?);
            let (readings, columns) = (ops::read(self.credit.readings(&output.states)).await?, self.credit.columns);
            encoded.extend(segments.iter().zip(vectors.chunks_exact(self.network.sentence_width())).map(
                |(rows, vector)| {
                    Arc::new(Window {
                        vector: vector.to_vec(),
                        shares: self.credit.shares(&readings[rows.start * columns..], &attention[rows]),
                    })
                },
            ));
        }
        Ok(encoded)
    }

    /// Encodes only the windows that are not in the cache.
    async fn encode_changed(&self, windows: &[&[u32]]) -> Result<Vec<Arc<Window>>> {
        // Another thread's hold on the cache is no reason to wait for it.
        let cache = || self.cache.try_lock().ok();
        let cached: Vec<_> = windows.iter().map(|ids| cache()?.get(ids)).collect();
        let changed: Vec<_> =
            windows.iter().zip(&cached).filter(|(_, cached)| cached.is_none()).map(|(ids, _)| *ids).collect();
        let fresh = self.encode(&changed).await?;
        if let Some(mut cache) = cache() {
            changed.iter().zip(&fresh).for_each(|(ids, window)| cache.insert(ids, window.clone()));
        }
        let mut fresh = fresh.into_iter();
        Ok(cached.into_iter().filter_map(|cached| cached.or_else(|| fresh.next())).collect())
    }

    /// `[passages, labels]`
    async fn judge(&self, passages: &[&[Arc<Window>]]) -> Result<Vec<f32>> {
        let mut logits = Vec::new();
        for batch in batches(passages, BATCH, |windows| windows.len()) {
            let vectors: Vec<&[f32]> = batch.iter().copied().flatten().map(|window| &window.vector[..]).collect();
            let vectors = ops::matrix(vectors.concat(), self.network.sentence_width(), &self.table.device());
            let segments = Segments::from_lengths(batch.iter().map(|windows| windows.len()));
            logits.extend(ops::read(self.network.judge(vectors, &segments, &mut no_dropout)).await?);
        }
        Ok(logits)
    }
}

impl Classifier for Han {
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a> {
        Box::pin(self.run(comments, detail))
    }

    fn knows(&self, word: &str) -> bool {
        self.vocabulary.knows(word)
    }
}
