//! A neural member on one criterion: its inner validation, its held-out estimates and its final fit.

use burn::tensor::Device;
use rayon::prelude::*;

use super::corel::{self, Tuning};
use super::fit::Learnt;
use super::linear::FOLDS;
use super::shards::{Lesson, Task};
use super::{Trainer, pooled};
use crate::error::Result;
use crate::evaluate::ordinal::{Pair, kappas};
use crate::file::{Criterion, Header, ModelFile, Writer};
use crate::models::store::Stored;
use crate::rubric::lexicon::Lexicon;
use crate::rubric::member::{Design, Member};
use crate::rubric::network::MAX_POINTS;
use crate::train::bad_input;

/// CoReL-W's file holds a vector for every word of every text, for each criterion. This limits the numbers in those.
const MAX_COREL_NUMBERS: usize = 400_000_000;
/// Inner validation tries its candidates on no more texts than this.
const MAX_TUNING_TEXTS: usize = 200;

pub struct Neural<'a> {
    pub trainer: &'a Trainer<'a>,
    pub name: &'a str,
    pub design: Design,
    pub lexicon: &'a Lexicon,
    pub header: &'a Header,
    pub criterion: &'a Criterion,
}

impl Neural<'_> {
    pub fn learn(&self, lessons: &[Lesson], is_stacked: bool) -> Result<Learnt> {
        let points: usize = lessons.iter().map(|lesson| lesson.words.len().min(MAX_POINTS)).sum();
        let numbers = points * self.trainer.settings.count("width") * self.header.criteria.len();
        if self.design.has_neighbours && numbers > MAX_COREL_NUMBERS {
            return Err(bad_input(
                "a CoReL-W model of these texts would be over 400 MB. Use fewer criteria, a lower width or another method",
            ));
        }
        let tuning = self.design.has_neighbours.then(|| self.tune(lessons)).transpose()?;
        let mut held_out = vec![0.5; if is_stacked { lessons.len() } else { 0 }];
        for fold in (0..FOLDS).filter(|_| is_stacked) {
            let (held, training): (Vec<_>, Vec<_>) = lessons.iter().partition(|lesson| lesson.fold == fold);
            let places = held_out.iter_mut().zip(lessons).filter(|(_, lesson)| lesson.fold == fold);
            places.zip(self.try_out(&training, &held, tuning)?).for_each(|((place, _), estimate)| *place = estimate);
        }
        let writer = self.fit(lessons, tuning)?;
        Ok(Learnt { writer, held_out, tuning: tuning.map(|tuning| tuning.to_string()), ..Learnt::default() })
    }

    fn fit(&self, lessons: &[Lesson], tuning: Option<Tuning>) -> Result<Writer> {
        let Trainer { settings, options, .. } = self.trainer;
        let architecture = self.design.architecture;
        let task = Task { name: self.name, architecture, table: &self.lexicon.table, settings, seed: options.seed };
        tuning.map_or_else(|| pooled::fit(task, lessons), |tuning| corel::fit(task, lessons, tuning))
    }

    /// Nothing, if either side is empty.
    fn try_out(&self, training: &[Lesson], held: &[Lesson], tuning: Option<Tuning>) -> Result<Vec<f32>> {
        if training.is_empty() || held.is_empty() {
            return Ok(Vec::new());
        }
        let bytes = self.fit(training, tuning)?.finish(self.header);
        let store = Stored { file: &ModelFile::open(&bytes)?, device: &Device::flex() };
        let member = Member::open(&store, self.name, self.design, self.lexicon)?;
        held.par_iter().map(|lesson| Ok(member.estimate(self.lexicon, lesson.words)?.position)).collect()
    }

    /// The candidate with the best kappa on two folds of the seven, having learnt from the rest. The first wins a tie.
    fn tune(&self, lessons: &[Lesson]) -> Result<Tuning> {
        let candidates = Tuning::candidates(&self.trainer.settings);
        let sample = lessons.iter().step_by(lessons.len().div_ceil(MAX_TUNING_TEXTS));
        let (held, training): (Vec<Lesson>, Vec<_>) = sample.partition(|lesson| lesson.fold % 4 == 1);
        let mut best = (f64::MIN, candidates[0]);
        for &candidate in candidates.iter().filter(|_| candidates.len() > 1) {
            let pair = |(estimate, lesson): (f32, &Lesson)| Pair {
                text: 0,
                levels: [lesson.position, estimate].map(|position| self.criterion.level_at(position)),
            };
            let pairs: Vec<_> =
                self.try_out(&training, &held, Some(candidate))?.into_iter().zip(&held).map(pair).collect();
            if let Some([_, kappa]) =
                kappas(&self.criterion.levels, &pairs, &[1.0]).filter(|[_, kappa]| *kappa > best.0)
            {
                best = (kappa, candidate);
            }
        }
        Ok(best.1)
    }
}
