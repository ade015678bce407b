//! One method on one set of comments: what stays the same from fold to fold.

use std::collections::BTreeMap;

use burn::tensor::read_sync;
use rayon::prelude::*;

use super::lessons::{self, Lesson, is_english};
use super::settings::Settings;
use super::{Method, Options, Progress, bad_input, calibrate, distil};
use crate::Detector;
use crate::data::Examples;
use crate::error::Result;
use crate::file::{Header, Label, MAX_LABELS, ModelFile, Writer};
use crate::models::Detail;

pub struct Trainer<'a> {
    pub method: &'static Method,
    pub settings: Settings,
    /// Before calibration.
    pub header: Header,
    pub lessons: Vec<Lesson>,
    options: &'a Options<'a>,
    base: Option<ModelFile<'a>>,
    progress: &'a dyn Progress,
}

/// What a method needs to fit one model.
pub struct Job<'a> {
    pub options: &'a Options<'a>,
    pub settings: &'a Settings,
    pub base: Option<&'a ModelFile<'a>>,
    pub header: &'a Header,
    pub training: Vec<&'a Lesson>,
    /// For early stopping. It may be empty.
    pub validation: Vec<&'a Lesson>,
    /// Comments to be judged afterwards. Nothing may be fitted to them.
    pub held: &'a [&'a Lesson],
    pub progress: &'a dyn Progress,
}

/// A method's weights, and the numbers for the header's `config`.
#[derive(Clone)]
pub struct Fitted {
    pub writer: Writer,
    pub config: BTreeMap<String, f64>,
    /// The logits of the job's held comments, if the method has a quicker way to them than opening the file.
    pub held_logits: Option<Vec<Vec<f32>>>,
}

impl From<Writer> for Fitted {
    fn from(writer: Writer) -> Self {
        Self { writer, config: BTreeMap::new(), held_logits: None }
    }
}

impl Fitted {
    pub fn file(&self, header: &Header) -> Vec<u8> {
        self.writer.finish(&Header { config: self.config.clone(), ..header.clone() })
    }
}

/// Rows of the examples, each with its logits.
pub type HeldOut = Vec<(usize, Vec<f32>)>;

impl<'a> Trainer<'a> {
    pub fn new(examples: &Examples, options: &'a Options<'a>, progress: &'a dyn Progress) -> Result<Self> {
        let method = Method::named(options.method)?;
        let base = options.base.map(ModelFile::open).transpose()?;
        if base.as_ref().is_some_and(|base| base.header.method != "han" || method.name != "han") {
            return Err(bad_input("only a han model can be adapted, and only with the han method"));
        }
        let settings = Settings::new(method, base.is_some(), options.settings)?;
        let header = header(examples, options, &settings, base.as_ref())?;
        let labels: Vec<_> = header.labels.iter().map(|label| label.name.clone()).collect();
        let mut lessons = lessons::from_examples(examples, &labels, base.as_ref(), options.seed)?;
        distil::teach(&mut lessons, &labels, options, &settings, progress)?;
        Ok(Self { method, settings, header, lessons, options, base, progress })
    }

    /// Fits a model, and judges the `held` comments with the quantised weights that would ship.
    pub fn fit(
        &self,
        settings: &Settings,
        training: Vec<&Lesson>,
        validation: Vec<&Lesson>,
        held: &[&Lesson],
    ) -> Result<(Fitted, HeldOut)> {
        // With so few comments that one part holds them all, nothing can be held out.
        if training.is_empty() {
            return self.fit(settings, self.lessons.iter().collect(), Vec::new(), &[]);
        }
        let Self { options, header, progress, .. } = self;
        let mut fitted = (self.method.fit)(&Job {
            options,
            settings,
            base: self.base.as_ref(),
            header,
            training,
            validation,
            held,
            progress: *progress,
        })?;
        let logits = match fitted.held_logits.take() {
            Some(logits) => logits,
            None => logits(&Detector::open(&fitted.file(header), &options.device())?, held)?,
        };
        Ok((fitted, held.iter().zip(logits).filter_map(|(lesson, logits)| Some((lesson.row?, logits))).collect()))
    }
}

/// An adapted model keeps its labels, and gains any new ones.
fn header(examples: &Examples, options: &Options, settings: &Settings, base: Option<&ModelFile>) -> Result<Header> {
    let inherited = base.iter().flat_map(|base| &base.header.labels);
    let mut labels: Vec<_> = inherited.map(|label| Label { scale: 1.0, offset: 0.0, ..label.clone() }).collect();
    for name in &examples.labels {
        if labels.iter().all(|label| label.name != *name) {
            labels.push(calibrate::uncalibrated(name));
        }
    }
    if !(1..=MAX_LABELS).contains(&labels.len()) {
        return Err(bad_input(format!("a model has 1 to {MAX_LABELS} labels, not {}", labels.len())));
    }
    let notes = [
        ("trainer", format!("peerhint {}", env!("CARGO_PKG_VERSION"))),
        ("rows", examples.rows.len().to_string()),
        ("seed", options.seed.to_string()),
        ("settings", settings.to_string()),
    ];
    let provenance =
        options.provenance.clone().into_iter().chain(notes.map(|(key, value)| (key.to_owned(), value))).collect();
    let english = base.map_or_else(|| is_english(examples), |base| base.header.english);
    Ok(Header { labels, english, provenance, ..Header::new(options.method) })
}

fn logits(detector: &Detector, lessons: &[&Lesson]) -> Result<Vec<Vec<f32>>> {
    let chunks = lessons.par_chunks(64).map(|lessons| {
        let comments: Vec<_> = lessons.iter().map(|lesson| &lesson.comment).collect();
        read_sync(detector.predict(&comments, Detail::Comment))
    });
    Ok(chunks.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(|prediction| prediction.comment).collect())
}
