//! Tagged comments to a model file. The same data, options and number of threads give the same bytes.

mod calibrate;
mod distil;
mod lessons;
mod methods;
mod neural;
mod pretrained;
mod settings;
mod variations;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use burn::tensor::read_sync;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::Detector;
use crate::data::Examples;
use crate::error::{Error, ErrorKind, Result};
use crate::evaluate::Outcome;
use crate::file::{FORMAT, Header, Label, MAX_LABELS, ModelFile, Writer};
use crate::models::Detail;
use lessons::Lesson;
pub use lessons::is_english;
pub use methods::{METHODS, Method};
pub use pretrained::DEFAULT_ENCODER;
pub use settings::Setting;
use settings::Settings;

const FOLDS: u32 = 5;

#[derive(Default)]
pub struct Options<'a> {
    pub method: &'a str,
    pub seed: u64,
    /// Changes to the method's [`Setting`]s.
    pub settings: &'a [(String, f64)],
    /// Word vectors: a GloVe text file or a hub repository. By default they are reduced from the encoder's table.
    pub vectors: Option<&'a str>,
    /// A BERT-family model: a hub name or a folder. By default [`DEFAULT_ENCODER`].
    pub encoder: Option<&'a str>,
    /// Models whose mean probabilities become soft targets.
    pub teachers: &'a [Detector],
    /// Text for the teachers to label.
    pub unlabelled: &'a [String],
    /// A HAN's file, to adapt instead of starting afresh.
    pub base: Option<&'a [u8]>,
    /// Where a long run saves its state, and how often. It resumes from a matching state that it finds there.
    pub checkpoint: Option<(PathBuf, Duration)>,
    /// Notes for the model file's header.
    pub provenance: BTreeMap<String, String>,
}

/// Hears how the work goes.
pub trait Progress: Sync {
    /// Part `done`, from 0 to 1, of a stage is finished.
    fn advance(&self, stage: &str, done: f64);
    fn note(&self, message: &str);
}

/// Hears nothing.
impl Progress for () {
    fn advance(&self, _: &str, _: f64) {}
    fn note(&self, _: &str) {}
}

pub struct Trained {
    pub file: Vec<u8>,
    pub labels: Vec<String>,
    /// Rows of the examples, each with a model's results from weights that were not fitted on it.
    pub held_out: Vec<Outcome>,
}

/// What a method needs to fit one model.
struct Job<'a> {
    options: &'a Options<'a>,
    settings: &'a Settings,
    base: Option<&'a ModelFile<'a>>,
    header: &'a Header,
    training: Vec<&'a Lesson>,
    /// For early stopping. It may be empty.
    validation: Vec<&'a Lesson>,
    progress: &'a dyn Progress,
}

/// A method's weights, and the numbers for the header's `config`.
struct Fitted {
    writer: Writer,
    config: BTreeMap<String, f64>,
}

impl Fitted {
    fn file(&self, header: &Header) -> Vec<u8> {
        self.writer.finish(&Header { config: self.config.clone(), ..header.clone() })
    }
}

fn bad_input(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::BadInput, message)
}

/// A generator for one purpose within a run. Nothing draws from a shared one, so threads and resuming change nothing.
fn rng(seed: u64, purpose: [u64; 3]) -> ChaCha8Rng {
    let words = [seed, purpose[0], purpose[1], purpose[2]].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(std::array::from_fn(|at| words[at / 8][at % 8]))
}

pub fn train(examples: &Examples, options: &Options, progress: &dyn Progress) -> Result<Trained> {
    let method = Method::named(options.method)?;
    let base = options.base.map(ModelFile::open).transpose()?;
    if base.as_ref().is_some_and(|base| base.header.method != "han" || method.name != "han") {
        return Err(bad_input("only a han model can be adapted, and only with the han method"));
    }
    let settings = Settings::new(method, base.is_some(), options.settings)?;
    let mut header = header(examples, options, &settings, base.as_ref())?;
    let labels: Vec<_> = header.labels.iter().map(|label| label.name.clone()).collect();

    let mut lessons = lessons::from_examples(examples, &labels, base.as_ref(), options.seed)?;
    header.english = base.as_ref().map_or_else(|| is_english(examples), |base| base.header.english);
    // A quick method is cross-validated and then learns from every row. A slow one sets one part aside.
    let is_small = lessons.len() < 2000;
    let is_quick = method.is_quick || (base.is_some() && is_small);
    let parts = if is_quick || is_small { FOLDS } else { 2 * FOLDS };
    distil::teach(&mut lessons, &labels, options, &settings, progress)?;

    let fit = |part: Option<u32>| {
        let (held, training): (Vec<_>, _) =
            lessons.iter().partition(|lesson| lesson.part(parts).is_some_and(|own| Some(own) == part));
        let held: Vec<_> = held.into_iter().filter(|lesson| lesson.row.is_some()).collect();
        let (training, held) = if Vec::is_empty(&training) { (held, Vec::new()) } else { (training, held) };
        let validation = if is_quick { Vec::new() } else { held.clone() };
        let job =
            Job { options, settings: &settings, base: base.as_ref(), header: &header, training, validation, progress };
        let fitted = (method.fit)(&job)?;
        logits(&fitted.file(&header), &held).map(|logits| (fitted, logits))
    };
    let (fitted, mut held_out) = fit((!is_quick).then_some(0))?;
    for part in (0..parts).filter(|_| is_quick) {
        held_out.extend(fit(Some(part))?.1);
    }

    for (at, label) in header.labels.iter_mut().enumerate() {
        let column = examples.labels.iter().position(|name| *name == label.name);
        let truth = |row: usize| examples.rows[row].tags[column?]?.label;
        calibrate::calibrate(
            label,
            &held_out.iter().filter_map(|(row, logits)| Some((logits[at], truth(*row)?))).collect::<Vec<_>>(),
        );
    }
    let outcome = |(row, logits): (usize, Vec<f32>)| Outcome {
        row,
        results: header.labels.iter().zip(logits).map(|(label, logit)| label.judge(logit, None)).collect(),
    };
    Ok(Trained { file: fitted.file(&header), labels, held_out: held_out.into_iter().map(outcome).collect() })
}

/// The header before calibration. An adapted model keeps its labels, and gains any new ones.
fn header(examples: &Examples, options: &Options, settings: &Settings, base: Option<&ModelFile>) -> Result<Header> {
    let mut labels: Vec<_> = base
        .iter()
        .flat_map(|base| &base.header.labels)
        .map(|label| Label { scale: 1.0, offset: 0.0, ..label.clone() })
        .collect();
    for name in &examples.labels {
        if labels.iter().all(|label| label.name != *name) {
            labels.push(calibrate::uncalibrated(name));
        }
    }
    if !(1..=MAX_LABELS).contains(&labels.len()) {
        return Err(bad_input(format!("a model has 1 to {MAX_LABELS} labels, not {}", labels.len())));
    }
    let mut provenance = options.provenance.clone();
    provenance.extend(
        [
            ("trainer", format!("peerhint {}", env!("CARGO_PKG_VERSION"))),
            ("rows", examples.rows.len().to_string()),
            ("seed", options.seed.to_string()),
            ("settings", settings.to_string()),
        ]
        .map(|(key, value)| (key.to_owned(), value)),
    );
    let method = options.method.to_owned();
    Ok(Header { format: FORMAT, method, labels, english: false, config: BTreeMap::new(), provenance, checksum: 0 })
}

/// Each lesson's row and logits, from the quantised weights that will ship.
fn logits(file: &[u8], lessons: &[&Lesson]) -> Result<Vec<(usize, Vec<f32>)>> {
    let detector = Detector::from_bytes(file)?;
    let chunks = lessons.par_chunks(64).map(|lessons| {
        let texts: Vec<_> = lessons.iter().map(|lesson| lesson.text.as_str()).collect();
        let logits = read_sync(
            detector.run(&texts, Detail::Comment, |_, _, prediction| prediction.map(|found| found.comment.clone())),
        )?;
        Ok(lessons.iter().zip(logits).filter_map(|(lesson, logits)| lesson.row.zip(logits)).collect::<Vec<_>>())
    });
    Ok(chunks.collect::<Result<Vec<_>>>()?.concat())
}
