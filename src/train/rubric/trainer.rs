//! One set of scored texts, read once, and the models that are fitted to parts of it.

use std::sync::atomic::{AtomicUsize, Ordering};

use burn::tensor::Device;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fit::Fit;
use super::splits::Split;
use super::stems::Stems;
use super::{MAX_TEXTS, Method, Options, SETTINGS, Writing};
use crate::error::Result;
use crate::file::{Header, Label, MAX_LABELS, Matrix, ModelFile, Precision, Writer};
use crate::rubric::embedder::Embedder;
use crate::rubric::essay::Essay;
use crate::rubric::model::Model;
use crate::rubric::space::Kind;
use crate::train::lessons::MIN_COMMENTS;
use crate::train::pretrained::{DEFAULT_ENCODER, Pretrained};
use crate::train::settings::Settings;
use crate::train::{Fitted, Progress, bad_input, calibrate, neural};

/// The most pieces of a sentence that are read at once.
const WINDOW: usize = 128;

pub struct Trainer<'a> {
    pub(super) writing: &'a Writing,
    pub(super) options: &'a Options<'a>,
    pub(super) settings: Settings,
    pub(super) essays: Vec<Essay>,
    pub(super) stems: Option<Stems>,
    /// The encoder's part of a file, and its width.
    encoder: Option<(Fitted, usize)>,
    origins: Vec<usize>,
    progress: &'a dyn Progress,
}

/// What a model that never saw a text made of it, on one criterion.
#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    pub text: usize,
    pub level: usize,
    /// In the scale's units.
    pub estimate: f64,
}

impl<'a> Trainer<'a> {
    /// Reads the texts as far as these `methods` need.
    pub fn new(
        writing: &'a Writing,
        methods: &[&'static Method],
        options: &'a Options<'a>,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        if writing.texts.len() > MAX_TEXTS || !(1..=MAX_LABELS).contains(&writing.criteria.len()) {
            return Err(bad_input(format!("a run takes up to {MAX_TEXTS} texts, and 1 to {MAX_LABELS} criteria")));
        }
        let settings = Settings::of("a rubric method", SETTINGS.iter(), false, options.settings)?;
        let members = methods.iter().map(|method| method.members(options.stack)).collect::<Result<Vec<_>>>()?.concat();
        let is_neural = members.iter().any(|method| method.recipe.is_none());
        if !is_neural && (options.vectors.is_some() || !options.settings.is_empty()) {
            return Err(bad_input("--vectors and --set are for CoReL-W and the LSTMs, and this run has none of them"));
        }
        if !options.stack.is_empty() && !methods.iter().any(|method| method.is_auto()) {
            return Err(bad_input("--stack is for the auto method"));
        }
        let needs_encoder = members.iter().any(|method| method.reads(Kind::Meaning));
        let (encoder, embedder) = needs_encoder.then(|| encoder(options, progress)).transpose()?.unzip();

        let done = AtomicUsize::new(0);
        let read = |text: &super::Text| {
            progress.advance("reading", done.fetch_add(1, Ordering::Relaxed) as f64 / writing.texts.len() as f64);
            Essay::read(&text.text, embedder.as_ref())
        };
        let essays = writing.texts.par_iter().map(read).collect::<Result<Vec<_>>>()?;
        if let Some((text, _)) = writing.texts.iter().zip(&essays).find(|(_, essay)| essay.words.is_empty()) {
            return Err(bad_input(format!("the text {:?} has no words", text.id)));
        }
        let mut firsts = FxHashMap::default();
        Ok(Self {
            origins: essays
                .iter()
                .enumerate()
                .map(|(at, essay)| *firsts.entry(essay.comment.wording()).or_insert(at))
                .collect(),
            stems: is_neural.then(|| Stems::load(&essays, options, progress)).transpose()?,
            encoder: encoder.zip(embedder.map(|embedder| embedder.width())),
            writing,
            options,
            settings,
            essays,
            progress,
        })
    }

    /// For each text, the first one with the same words.
    pub fn origins(&self) -> &[usize] {
        &self.origins
    }

    /// A model file, learnt from all the texts.
    pub fn train(&self, method: &'static Method) -> Result<Vec<u8>> {
        if self.origins.iter().enumerate().filter(|(at, origin)| at == *origin).count() < MIN_COMMENTS {
            return Err(bad_input(format!("a model needs at least {MIN_COMMENTS} different texts")));
        }
        self.progress.advance("training", 0.0);
        let all: Vec<_> = (0..self.essays.len()).collect();
        let fit = self.fit(method, &all)?;
        let (mut writer, mut header) = fit.run()?;
        if let Some((encoder, _)) = self.encoder.as_ref().filter(|_| fit.embedding.is_some()) {
            writer.append(encoder.writer.clone());
            header.config = encoder.config.clone();
        }
        let notes = [
            ("trainer", format!("peerhint {}", env!("CARGO_PKG_VERSION"))),
            ("texts", all.len().to_string()),
            ("seed", self.options.seed.to_string()),
        ];
        header.provenance.extend(self.options.provenance.clone());
        header.provenance.extend(notes.map(|(key, value)| (key.to_owned(), value)));

        let texts = &self.writing.texts;
        let ids: serde_json::Value = texts.iter().map(|text| text.id.as_str()).collect();
        writer.text("examples.ids", &ids.to_string());
        let values =
            texts.iter().flat_map(|text| &text.levels).map(|level| level.map_or(-1.0, |at| at as f32)).collect();
        writer.matrix("examples.levels", &Matrix { values, columns: header.criteria.len() }, Precision::F32);
        let values: Vec<_> = self.essays.iter().flat_map(|essay| essay.encoding(fit.embedding.is_some())).collect();
        writer.matrix("examples.encodings", &Matrix { columns: values.len() / all.len(), values }, Precision::Int8);
        Ok(writer.finish(&header))
    }

    /// For each criterion and split, the outcomes of its test texts that have a score on that criterion.
    pub fn try_out(&self, method: &'static Method, splits: &[Split]) -> Result<Vec<Vec<Vec<Outcome>>>> {
        let done = AtomicUsize::new(0);
        let run = |split: &Split| {
            self.progress.advance(method.name, done.load(Ordering::Relaxed) as f64 / splits.len() as f64);
            let fit = self.fit(method, &split.training)?;
            let (writer, header) = fit.run()?;
            // Through a file, so that the figures are those of the weights that would be saved.
            let model = Model::open(&ModelFile::open(&writer.finish(&header))?, fit.embedding)?;
            let estimates = split.test.par_iter().map(|&text| model.estimates(&self.essays[text]));
            let estimates = estimates.collect::<Result<Vec<_>>>()?;
            done.fetch_add(1, Ordering::Relaxed);
            let by_criterion = header.criteria.iter().enumerate().map(|(at, criterion)| {
                let scored = split
                    .test
                    .iter()
                    .zip(&estimates)
                    .filter(|(text, _)| self.writing.texts[**text].levels[at].is_some());
                let outcome = |text: usize, at: f32| Outcome {
                    text,
                    level: criterion.level_at(at),
                    estimate: criterion.value_at(at),
                };
                scored.map(|(&text, estimates)| outcome(text, estimates[at].position)).collect()
            });
            Ok(by_criterion.collect())
        };
        // A neural method uses every core itself, and needs far more memory.
        let together = if method.members(self.options.stack)?.iter().all(|member| member.recipe.is_some()) {
            splits.len()
        } else {
            1
        };
        let mut outcomes = vec![Vec::new(); self.writing.criteria.len()];
        for splits in splits.chunks(together.max(1)) {
            for split in splits.par_iter().map(run).collect::<Result<Vec<Vec<_>>>>()? {
                outcomes.iter_mut().zip(split).for_each(|(all, own)| all.push(own));
            }
        }
        Ok(outcomes)
    }

    fn fit<'b>(&'b self, method: &'static Method, texts: &'b [usize]) -> Result<Fit<'b>> {
        let members = method.members(self.options.stack)?;
        let reads_embeddings = members.iter().any(|member| member.reads(Kind::Meaning));
        let embedding = self.encoder.as_ref().filter(|_| reads_embeddings).map(|(_, width)| *width);
        Ok(Fit { trainer: self, method, members, texts, embedding })
    }
}

/// The encoder's part of a file, and the same read back, so that training sees the quantised weights.
fn encoder(options: &Options, progress: &dyn Progress) -> Result<(Fitted, Embedder)> {
    let (pretrained, mut writer) =
        (Pretrained::open(options.encoder.unwrap_or(DEFAULT_ENCODER), progress)?, Writer::default());
    neural::write(pretrained.weights(WINDOW)?, &mut writer);
    let fitted = pretrained.describe(writer)?;
    let labels: Vec<Label> = vec![calibrate::uncalibrated("unused")];
    let bytes = fitted.file(&Header { labels, ..Header::new("encoder") });
    let embedder = Embedder::open(&ModelFile::open(&bytes)?, &options.device.clone().unwrap_or_else(Device::flex))?;
    Ok((fitted, embedder))
}
