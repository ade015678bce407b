//! The paper's experiment: several methods, cross-validated on the same folds.

mod folds;
mod page;

use std::time::Instant;

pub use page::{box_plot, medians, page};
use serde::{Deserialize, Serialize};

use super::lessons::Lesson;
use super::pretrained::{DEFAULT_ENCODER, Pretrained, WordVectors};
use super::settings::Settings;
use super::trainer::HeldOut;
use super::{Method, Options, Pace, Progress, Trainer, bad_input};
use crate::Detector;
use crate::data::Examples;
use crate::error::Result;
use crate::evaluate::{Metrics, StrongestTerms};
use crate::file::ModelFile;
use crate::{LabelResult, Verdict};

const INNER_FOLDS: usize = 5;
/// A network stops early on one part in this many of its training folds.
const STOPPING_PARTS: u32 = 10;
/// Comments of each test fold that are timed.
const TIMED: usize = 128;

/// A method, and the values to try for some of its settings. With several combinations, inner folds choose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub method: String,
    pub folds: usize,
    pub grid: Vec<(String, Vec<f64>)>,
}

/// One method's results on one test fold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FoldResult {
    pub method: String,
    /// From 1.
    pub fold: usize,
    pub folds: usize,
    pub rows: usize,
    pub f1: f64,
    pub accuracy: f64,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub auc: Option<f64>,
    pub train_seconds: f64,
    pub model_bytes: usize,
    /// From text to probability, on one thread.
    pub comments_per_second: f64,
    pub settings: String,
}

/// Comments with one label, all tagged.
pub struct Experiment<'a> {
    examples: Examples,
    options: Options<'a>,
    progress: &'a dyn Progress,
}

impl<'a> Experiment<'a> {
    /// Keeps the rows that have a tag for the examples' first label.
    pub fn new(mut examples: Examples, options: Options<'a>, progress: &'a dyn Progress) -> Self {
        examples.labels.truncate(1);
        examples.rows.iter_mut().for_each(|row| row.tags.truncate(1));
        examples.rows.retain(|row| row.tags.iter().flatten().any(|votes| votes.label.is_some()));
        Self { examples, options, progress }
    }

    pub fn examples(&self) -> &Examples {
        &self.examples
    }

    /// Fails now for whatever is wrong with an entrant, and not after hours of other entrants' work.
    pub fn check(&self, entrant: &Entrant) -> Result<()> {
        let (options, candidates) =
            (Options { method: &entrant.method, ..self.options.clone() }, entrant.candidates()?);
        let trainer = Trainer::new(&self.examples, &options, self.progress)?;
        let folds = self.split(&trainer.lessons.iter().collect::<Vec<_>>(), entrant.folds)?;
        if candidates.len() > 1 {
            let inner = self.split(&folds::leave_out(&folds, 0).0, INNER_FOLDS);
            inner.map_err(|cause| bad_input(format!("the grid search within each fold {cause}")))?;
        }
        if trainer.method.reads_word_vectors() {
            WordVectors::load(&options, &|_| false, 2, self.progress)?;
        } else if trainer.method.is_pretrained() {
            Pretrained::open(options.encoder.unwrap_or(DEFAULT_ENCODER), self.progress)?;
        }
        Ok(())
    }

    /// Runs the `wanted` folds, numbered from 1, and hands over each result as it comes.
    pub fn run<E: From<crate::Error>>(
        &self,
        entrant: &Entrant,
        wanted: &[usize],
        mut done: impl FnMut(FoldResult) -> Result<(), E>,
    ) -> Result<(), E> {
        let (options, candidates) =
            (Options { method: &entrant.method, ..self.options.clone() }, entrant.candidates()?);
        let trainer = Trainer::new(&self.examples, &options, self.progress)?;
        let folds = self.split(&trainer.lessons.iter().collect::<Vec<_>>(), entrant.folds)?;
        for &fold in wanted {
            let (training, test) = folds::leave_out(&folds, fold - 1);
            let settings = self.choose(&trainer, &candidates, &training)?;
            let started = Instant::now();
            let (file, held_out) = fit(&trainer, settings, training, test)?;
            let train_seconds = started.elapsed().as_secs_f64();

            let (detector, texts) = (
                Detector::from_bytes(&file)?,
                test.iter().take(TIMED).map(|lesson| lesson.text.as_str()).collect::<Vec<_>>(),
            );
            let started = Instant::now();
            detector.score_all(&texts)?;
            let comments_per_second = (texts.len() as f64 / started.elapsed().as_secs_f64()).round();

            let Metrics { rows, accuracy, precision, recall, f1, auc, .. } = self.measure(&held_out)?;
            done(FoldResult {
                method: entrant.method.clone(),
                fold,
                folds: entrant.folds,
                rows,
                f1: f1.unwrap_or(0.0),
                accuracy,
                precision,
                recall,
                auc,
                train_seconds,
                model_bytes: file.len(),
                comments_per_second,
                settings: settings.to_string(),
            })?;
        }
        Ok(())
    }

    /// For a linear method, the strongest terms of a model fitted to every row, with the settings chosen in the same way.
    pub fn strongest_terms(&self, entrant: &Entrant) -> Result<Option<StrongestTerms>> {
        let options = Options { method: &entrant.method, ..self.options.clone() };
        let trainer = Trainer::new(&self.examples, &options, self.progress)?;
        if trainer.method.is_pretrained() || trainer.method.pace != Pace::Quick {
            return Ok(None);
        }
        let (lessons, candidates) = (trainer.lessons.iter().collect::<Vec<_>>(), entrant.candidates()?);
        let (file, _) = fit(&trainer, self.choose(&trainer, &candidates, &lessons)?, lessons, &[])?;
        Ok(StrongestTerms::of(&ModelFile::open(&file)?, 0))
    }

    /// The candidate with the best mean F1 over inner folds of the training comments.
    fn choose<'s>(&self, trainer: &Trainer, candidates: &'s [Settings], lessons: &[&Lesson]) -> Result<&'s Settings> {
        let mut best = (f64::MIN, &candidates[0]);
        for settings in candidates.iter().filter(|_| candidates.len() > 1) {
            let (folds, mut total) = (self.split(lessons, INNER_FOLDS)?, 0.0);
            for fold in 0..INNER_FOLDS {
                let (training, test) = folds::leave_out(&folds, fold);
                total += self.measure(&fit(trainer, settings, training, test)?.1)?.f1.unwrap_or(0.0);
            }
            if total > best.0 {
                best = (total, settings);
            }
        }
        Ok(best.1)
    }

    fn class(&self, row: Option<usize>) -> bool {
        row.and_then(|row| self.examples.rows[row].tags[0]?.label) == Some(true)
    }

    fn split<'l>(&self, lessons: &[&'l Lesson], count: usize) -> Result<Vec<Vec<&'l Lesson>>> {
        folds::stratified(lessons, |lesson| self.class(lesson.row), count)
    }

    /// Uncalibrated, as in the paper: a positive logit is a yes.
    fn measure(&self, held_out: &HeldOut) -> Result<Metrics> {
        let result =
            |logit: f32| LabelResult { probability: 0.5 + 0.5 * logit / (1.0 + logit.abs()), verdict: Verdict::Unsure };
        let rows = held_out.iter().map(|(row, logits)| (result(logits[0]), self.class(Some(*row))));
        Metrics::new(&rows.collect::<Vec<_>>()).ok_or_else(|| bad_input("a fold has no comments"))
    }
}

/// A model's file, and its logits for the test comments. Early stopping takes its part from the training ones.
fn fit(trainer: &Trainer, settings: &Settings, training: Vec<&Lesson>, test: &[&Lesson]) -> Result<(Vec<u8>, HeldOut)> {
    // The folds deal comments out in order of origin, so its remainder is independent of them.
    let stops = |lesson: &&Lesson| trainer.method.pace == Pace::Epochs && lesson.part(STOPPING_PARTS) == Some(0);
    let (validation, training) =
        if training.iter().all(stops) { (Vec::new(), training) } else { training.into_iter().partition(stops) };
    let (fitted, held_out) = trainer.fit(settings, training, validation, test)?;
    Ok((fitted.file(&trainer.header), held_out))
}

impl Entrant {
    /// Every combination of the grid's values.
    fn candidates(&self) -> Result<Vec<Settings>> {
        let mut combinations = vec![Vec::new()];
        for (name, values) in self.grid.iter().filter(|(_, values)| !values.is_empty()) {
            let extend =
                |earlier: Vec<_>| values.iter().map(move |&value| [&earlier[..], &[(name.clone(), value)]].concat());
            combinations = combinations.into_iter().flat_map(extend).collect();
        }
        combinations.iter().map(|changes| Settings::new(Method::named(&self.method)?, false, changes)).collect()
    }
}
