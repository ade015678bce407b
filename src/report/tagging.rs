//! An instructor's own tags: which comments to ask about, and how often the model agrees with the answers.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::builder::Report;
use super::downloads::spreadsheet;
use super::names::Facet;
use super::stats::{Interval, Share};
use crate::analysis::Verdict;

/// A comment to tag. It carries no verdict, which would sway the tagger.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Sampled<'a> {
    pub text: &'a str,
    pub question: Option<&'a str>,
}

/// A comment's tags, by label. It is known by its text, so tags outlast the report that they were made on.
#[derive(Debug, Clone, Deserialize)]
pub struct Tagged {
    pub text: String,
    pub tags: BTreeMap<String, bool>,
}

impl Tagged {
    /// The file that `peerhint train` reads: 1, 0, or nothing where the label was not asked.
    pub fn csv(all: &[Self]) -> String {
        let mut labels: Vec<_> = all.iter().flat_map(|tagged| tagged.tags.keys()).collect();
        labels.sort();
        labels.dedup();
        let header = std::iter::once("text".to_owned()).chain(labels.iter().map(|&label| label.clone())).collect();
        let rows = all.iter().filter(|tagged| !tagged.tags.is_empty()).map(|Self { text, tags }| {
            let cell = |&label: &&String| tags.get(label).map(|&yes| u8::from(yes).to_string()).unwrap_or_default();
            std::iter::once(text.clone()).chain(labels.iter().map(cell)).collect()
        });
        spreadsheet(std::iter::once(header).chain(rows))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Agreement {
    pub label: String,
    pub tagged: usize,
    pub unsure: usize,
    pub agreed: usize,
    /// The tagger said yes and the model no.
    pub missed: usize,
    /// The model said yes and the tagger no.
    pub extra: usize,
    /// Of the verdicts that are not unsure.
    pub share: Option<Interval>,
}

impl Report {
    /// Up to `size` distinct comments in a random order, so that a tagger who stops early still has a random sample.
    /// Bare answers and text that the model cannot read are left out, as the report counts neither.
    pub fn sample(&self, seed: u64, size: usize) -> Vec<Sampled<'_>> {
        let mut pool: Vec<_> = self.comments.iter().filter(|comment| comment.is_prose()).collect();
        pool.sort_by_cached_key(|comment| {
            let mut hasher = DefaultHasher::new();
            hasher.write_u64(seed);
            hasher.write(comment.entry.text.as_bytes());
            hasher.finish()
        });
        pool.dedup_by_key(|comment| &comment.entry.text);
        let questions = &self.class.names(Facet::Question).list;
        let sampled = pool.into_iter().take(size).map(|comment| Sampled {
            text: &comment.entry.text,
            question: comment.id(Facet::Question).map(|id| questions[id].as_str()),
        });
        sampled.collect()
    }

    /// For each of the model's labels that has tags. Tags on comments that are not in this report do not count.
    pub fn agreement(&self, all: &[Tagged]) -> Vec<Agreement> {
        let mut unseen: FxHashMap<_, _> = all.iter().map(|tagged| (tagged.text.as_str(), &tagged.tags)).collect();
        let labels = self.model.labels.iter();
        let mut labels: Vec<_> = labels.map(|label| Agreement { label: label.clone(), ..Default::default() }).collect();
        for comment in &self.comments {
            let Some(tags) = unseen.remove(comment.entry.text.as_str()) else { continue };
            for (counts, verdict) in labels.iter_mut().zip(&comment.finding.verdicts) {
                let Some(yes) = tags.get(&counts.label) else { continue };
                counts.tagged += 1;
                match (verdict, yes) {
                    (Verdict::Unsure, _) => counts.unsure += 1,
                    (Verdict::No, true) => counts.missed += 1,
                    (Verdict::Yes, false) => counts.extra += 1,
                    _ => counts.agreed += 1,
                }
            }
        }
        labels.retain(|counts| counts.tagged > 0);
        for counts in &mut labels {
            counts.share = Share::new(counts.agreed, counts.tagged - counts.unsure).wilson();
        }
        labels
    }
}
