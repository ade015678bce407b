//! The HAN as a classifier: windows, batches and the sentence cache around the [`Network`].

mod credit;
mod lookup;
pub mod network;

use std::sync::{Arc, Mutex};

use burn::tensor::{Device, Tensor};

use super::cache::Cache;
use super::layers::no_dropout;
use super::store::{Store, Stored};
use super::{Classifier, Detail, Prediction, Predictions, batches, raise};
use crate::error::Result;
use crate::features::{Pieces, Vocabulary};
use crate::file::ModelFile;
use crate::ops::{self, Activation, Segments};
use crate::text::{Comment, Word};
use credit::Credit;
use lookup::{Lookup, TYPING_ROOM};
use network::{Encoded, Network};

/// Pieces in a window. A longer sentence is read as several.
pub const WINDOW: usize = 96;
/// Windows in a passage. A longer comment is read as several, and the strongest counts.
pub const PASSAGE: usize = 32;

struct Han {
    vocabulary: Vocabulary,
    lookup: Lookup,
    network: Network,
    credit: Credit,
    labels: usize,
    batch_rows: usize,
    device: Device,
    cache: Mutex<Cache<Window>>,
}

/// An encoded window.
struct Window {
    /// Its input to the gates of the GRU over sentences.
    gates: Vec<f32>,
    shares: Vec<f32>,
}

/// What the network makes of a run of passages.
#[derive(Default)]
struct Reading {
    /// `[passages, labels]`
    logits: Vec<f32>,
    /// For each window, rows that add up to its logits: in detail, one for each piece and then the bias.
    shares: Vec<f32>,
}

/// A passage's windows, each as rows of the word table.
type Passage<'a> = &'a [&'a [u32]];

pub fn open(file: &ModelFile, device: &Device) -> Result<Box<dyn Classifier>> {
    let (store, entries, labels) = (Stored { file, device }, file.text("vocabulary")?, file.header.labels.len());
    let vocabulary = Vocabulary::new(entries.lines());
    let table = store.table("table", Some(vocabulary.size))?;
    let network = Network::new(&store, table.width(), labels)?;
    let widest = table.width().max(network.words.bigru.gate_width()).max(network.sentences.bigru.gate_width());
    Ok(Box::new(Han {
        batch_rows: ops::batch_rows(widest, device),
        vocabulary,
        network,
        lookup: Lookup::new(table, device),
        credit: Credit::new(file, device)?,
        labels,
        device: device.clone(),
        cache: Mutex::default(),
    }))
}

pub fn pieces(comment: &Comment, vocabulary: &Vocabulary) -> Pieces {
    Pieces::new(comment, |token, ids| vocabulary.split(comment.word(token), ids))
}

impl Han {
    async fn run(&self, comments: &[&Comment], detail: Detail) -> Result<Vec<Prediction>> {
        let pieces: Vec<_> = comments.iter().map(|comment| pieces(comment, &self.vocabulary)).collect();
        let windows: Vec<Vec<_>> =
            pieces.iter().map(|pieces| pieces.windows(WINDOW).map(|(_, range)| &pieces.ids[range]).collect()).collect();
        let passages: Vec<_> = windows.iter().flat_map(|windows| windows.chunks(PASSAGE)).collect();

        // One comment at a time is someone typing. A batch seldom repeats a sentence, and a GPU's time goes on waiting.
        let is_typing = comments.len() == 1 && detail == Detail::Sentences && ops::is_cpu(&self.device);
        let mut reading = Reading::default();
        for batch in batches(&passages, self.batch_rows, |windows| windows.iter().map(|ids| ids.len()).sum()) {
            if is_typing {
                self.read_changed(batch, &mut reading).await?;
            } else {
                self.read(batch, detail, &mut reading).await?;
            }
        }

        let (mut logits, mut shares) = (reading.logits.chunks_exact(self.labels), reading.shares.as_slice());
        let predict = |((comment, pieces), windows): ((&&Comment, &Pieces), &Vec<_>)| {
            let mut prediction = Prediction::blank(comment, self.labels, detail);
            let mut strongest = prediction.comment.clone();
            for passage in logits.by_ref().take(windows.len().div_ceil(PASSAGE)) {
                raise(&mut prediction.comment, passage.iter().copied());
            }
            for (sentence, range) in pieces.windows(WINDOW) {
                let rows = if detail == Detail::Sentences { range.len() + 1 } else { 1 };
                let shares = shares.split_off(..rows * self.labels).expect("each window was read");
                if detail == Detail::Sentences {
                    prediction.add_window(sentence, &pieces.tokens[range], shares);
                } else {
                    raise(&mut strongest, shares.iter().copied());
                }
            }
            prediction
                .sentences
                .chunks_exact(self.labels)
                .for_each(|logits| raise(&mut strongest, logits.iter().copied()));
            // The strongest sentence has half the say, so that one criticism is not drowned by praise.
            for (logit, strongest) in prediction.comment.iter_mut().zip(strongest) {
                *logit = (*logit + strongest) / 2.0;
            }
            prediction
        };
        Ok(comments.iter().zip(&pieces).zip(&windows).map(predict).collect())
    }

    /// Both levels in one pass, with one read from the device.
    async fn read(&self, passages: &[Passage<'_>], detail: Detail, reading: &mut Reading) -> Result<()> {
        let (encoded, windows) = self.encode(&passages.concat(), usize::MAX).await?;
        let logits = self.judge(&self.network.sentences.bigru.project(&encoded.vectors), passages);
        if detail == Detail::Comment {
            let by_window = self.network.sentence_head.forward(&encoded.vectors, Activation::Identity);
            let [logits, by_window] = ops::read_all([logits, by_window]).await?;
            reading.logits.extend(logits);
            reading.shares.extend(by_window);
        } else {
            let [logits, readings, attention] =
                ops::read_all([logits, self.credit.readings(&encoded.states), encoded.attention]).await?;
            reading.logits.extend(logits);
            windows.iter().for_each(|rows| self.credit.share(&readings, &attention, rows, &mut reading.shares));
        }
        Ok(())
    }

    /// Encodes only the windows that are not in the cache.
    async fn read_changed(&self, passages: &[Passage<'_>], reading: &mut Reading) -> Result<()> {
        // Another thread's hold on the cache is no reason to wait for it.
        let cache = || self.cache.try_lock().ok();
        let windows = passages.concat();
        reading.shares.reserve(self.labels * windows.iter().map(|ids| ids.len() + 1).sum::<usize>());
        let cached: Vec<_> = windows.iter().map(|ids| cache()?.get(ids)).collect();
        let changed: Vec<_> =
            windows.iter().zip(&cached).filter(|(_, cached)| cached.is_none()).map(|(ids, _)| *ids).collect();
        let fresh = if changed.is_empty() { Vec::new() } else { self.windows(&changed).await? };
        if let Some(mut cache) = cache() {
            changed.iter().zip(&fresh).for_each(|(ids, window)| cache.insert(ids, window.clone()));
        }
        let (mut fresh, width) = (fresh.into_iter(), self.network.sentences.bigru.gate_width());
        let mut gates = Vec::with_capacity(windows.len() * width);
        for window in cached.into_iter().filter_map(|cached| cached.or_else(|| fresh.next())) {
            gates.extend_from_slice(&window.gates);
            reading.shares.extend_from_slice(&window.shares);
        }
        reading.logits.extend(ops::read(self.judge(&ops::matrix(gates, width, &self.device), passages)).await?);
        Ok(())
    }

    async fn windows(&self, windows: &[&[u32]]) -> Result<Vec<Arc<Window>>> {
        let (bigru, (encoded, windows)) = (&self.network.sentences.bigru, self.encode(windows, TYPING_ROOM).await?);
        let outputs = [bigru.project(&encoded.vectors), self.credit.readings(&encoded.states), encoded.attention];
        let [gates, readings, attention] = ops::read_all(outputs).await?;
        let window = |(rows, gates): (_, &[f32])| {
            let mut shares = Vec::new();
            self.credit.share(&readings, &attention, rows, &mut shares);
            Arc::new(Window { gates: gates.to_vec(), shares })
        };
        Ok(windows.iter().zip(gates.chunks_exact(bigru.gate_width())).map(window).collect())
    }

    async fn encode(&self, windows: &[&[u32]], room: usize) -> Result<(Encoded, Segments)> {
        let segments = Segments::from_lengths(windows.iter().map(|ids| ids.len()));
        let gates = self.lookup.gates(windows.concat(), &self.network.words.bigru, room).await?;
        Ok((self.network.words.encode(&gates, &segments), segments))
    }

    /// `[passages, labels]`
    fn judge(&self, gates: &Tensor<2>, passages: &[Passage]) -> Tensor<2> {
        let segments = Segments::from_lengths(passages.iter().map(|windows| windows.len()));
        self.network.judge(gates, &segments, &mut no_dropout)
    }
}

impl Classifier for Han {
    fn predict<'a>(&'a self, comments: &'a [&'a Comment], detail: Detail) -> Predictions<'a> {
        Box::pin(self.run(comments, detail))
    }

    fn knows(&self, word: Word) -> bool {
        self.vocabulary.knows(word)
    }
}
