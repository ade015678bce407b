//! Each reviewer against the others who reviewed the same work. Weak work has more problems to name, so a plain
//! share rewards whoever drew it.

use std::collections::BTreeMap;

use super::builder::Report;
use super::names::Facet;
use super::stats::{Interval, Share};

/// Covers only the work that somebody else commented on too.
#[derive(Debug, Clone, Copy, Default)]
pub struct Standing {
    pub own: Share,
    /// The hits that the reviewer's comments would have had at the others' share on each piece of work.
    pub expected: f64,
    /// The sum, over pieces of work, of the reviewer's comments squared over the others' comments.
    spread: f64,
}

impl Standing {
    /// The others' share is a weighted mean, and so has the precision of fewer comments than went into it.
    pub fn others(&self) -> Share {
        let size = self.own.size * self.own.size / self.spread;
        Share { hits: size * self.expected / self.own.size, size }
    }

    /// The reviewer's share minus the others'.
    pub fn gap(&self) -> Option<Interval> {
        Some(self.own.wilson()?.minus(self.others().wilson()?))
    }
}

impl Report {
    /// By reviewer id, on the model's focus label. A piece of work is one reviewee in one round.
    pub(super) fn standings(&self) -> Vec<Standing> {
        let focus = self.model.focus();
        let mut works: BTreeMap<_, BTreeMap<usize, Share>> = BTreeMap::new();
        for comment in self.comments.iter().filter(|comment| comment.is_judged()) {
            if let (Some(reviewer), Some(reviewee)) = (comment.id(Facet::Reviewer), comment.id(Facet::Reviewee)) {
                let work = works.entry((reviewee, comment.id(Facet::Round))).or_default();
                work.entry(reviewer).or_default().count(comment.labels.contains(&focus));
            }
        }
        let mut standings = vec![Standing::default(); self.class.names(Facet::Reviewer).list.len()];
        for work in works.values().filter(|work| work.len() > 1) {
            let all = Share::sum(work.values().copied());
            for (&reviewer, &own) in work {
                let (standing, others) = (&mut standings[reviewer], all.size - own.size);
                standing.own = Share::sum([standing.own, own]);
                standing.expected += own.size * (all.hits - own.hits) / others;
                standing.spread += own.size * own.size / others;
            }
        }
        standings
    }
}
