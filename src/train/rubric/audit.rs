//! The re-coding step of Jiang et al. (2020): finding the human scores that deserve a second look.

use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::splits::{self, Split};
use super::{Method, Outcome, Trainer, Writing};
use crate::error::Result;
use crate::train::rng;

const FOLDS: usize = 5;

/// One human score, beside the predictions of models that never saw its text.
#[derive(Debug, Clone)]
pub struct Finding {
    pub text: usize,
    pub criterion: usize,
    pub level: usize,
    /// The median prediction.
    pub predicted: usize,
    /// The mean estimate, in the scale's units.
    pub estimate: f64,
    /// How many predictions were above the score, and how many below.
    pub above: usize,
    pub below: usize,
    /// Whether all of them fell on the same side of it.
    pub is_flagged: bool,
    /// How far the estimate is from the score, as a share of the scale.
    gap: f64,
}

/// Every score, the most doubtful first: those that are flagged, and then by the gap.
pub fn findings(trainer: &Trainer, method: &'static Method, repeats: usize) -> Result<Vec<Finding>> {
    let writing = trainer.writing;
    let levels: Vec<_> = writing.texts.iter().map(|text| text.levels[0]).collect();
    let mut all = Vec::new();
    for repeat in 0..repeats {
        let folds =
            splits::folds(trainer.origins(), &levels, FOLDS, &mut rng(trainer.options.seed, [11, repeat as u64, 0]));
        all.extend((0..FOLDS).map(|fold| Split::new(levels.len(), |text| Some(folds[text] == fold))));
    }
    all.retain(|split| !split.test.is_empty());

    let mut findings = Vec::new();
    for (at, (criterion, outcomes)) in writing.criteria.iter().zip(trainer.try_out(method, &all)?).enumerate() {
        let mut outcomes: Vec<Outcome> = outcomes.concat();
        outcomes.sort_by_key(|outcome| (outcome.text, outcome.level));
        for own in outcomes.chunk_by(|a, b| a.text == b.text) {
            let (text, predicted) = (own[0].text, own[own.len() / 2].level);
            let Some(level) = writing.texts[text].levels[at] else { continue };
            let estimate = own.iter().map(|outcome| outcome.estimate).sum::<f64>() / own.len() as f64;
            let above = own.iter().filter(|outcome| outcome.level > level).count();
            let below = own.iter().filter(|outcome| outcome.level < level).count();
            let gap = (estimate - criterion.levels[level].value).abs() / criterion.range().1;
            let is_flagged = above.max(below) == own.len();
            findings.push(Finding { text, criterion: at, level, predicted, estimate, above, below, is_flagged, gap });
        }
    }
    findings.sort_by(|a, b| b.is_flagged.cmp(&a.is_flagged).then(b.gap.total_cmp(&a.gap)));
    Ok(findings)
}

/// A text on the blind sheet.
#[derive(Debug, Clone)]
pub struct Entry {
    pub text: usize,
    /// Random, so that it gives nothing away.
    pub code: String,
    pub is_control: bool,
}

/// Up to so many of the most doubtful texts and so many controls, shuffled. Controls are drawn from the texts on which
/// the model always agreed, and if those are too few, from the least doubtful of the rest.
pub fn blind_sheet(writing: &Writing, findings: &[Finding], [doubtful, controls]: [usize; 2], seed: u64) -> Vec<Entry> {
    // Drawn from the findings too, so that no two audits have the same codes or the same order of groups.
    let mut hasher = crc32fast::Hasher::new();
    for Finding { text, level, predicted, .. } in findings {
        hasher.update(format!("{level} {predicted} {}", writing.texts[*text].text).as_bytes());
    }
    let sizes = (doubtful as u64).rotate_left(32) ^ controls as u64;
    let (mut rng, mut seen) = (rng(seed, [12, hasher.finalize().into(), sizes]), FxHashSet::default());
    let disputed: FxHashSet<_> = findings.iter().filter(|it| it.above + it.below > 0).map(|it| it.text).collect();
    // A text is as doubtful as its most doubtful score.
    let texts: Vec<_> = findings.iter().filter(|finding| seen.insert(finding.text)).collect();
    let (flagged, rest) = texts.split_at(texts.iter().take(doubtful).take_while(|text| text.is_flagged).count());
    let (mut agreed, others): (Vec<&Finding>, Vec<_>) =
        rest.iter().rev().partition(|text| !disputed.contains(&text.text));
    agreed.shuffle(&mut rng);
    let controls = agreed.into_iter().chain(others).take(controls).map(|finding| (finding.text, true));
    let mut chosen: Vec<_> = flagged.iter().map(|finding| (finding.text, false)).chain(controls).collect();
    chosen.shuffle(&mut rng);
    // Codes rise down the sheet by random steps, so that those of another audit are noticed.
    let mut number = rng.random_range(100_000..500_000);
    let entry = |(text, is_control)| {
        number += rng.random_range(1..10);
        Entry { text, code: format!("T{number}"), is_control }
    };
    chosen.into_iter().map(entry).collect()
}
