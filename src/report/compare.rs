//! Groups, such as sections with and without hints, each against the first.

use super::builder::Report;
use super::names::Facet;
use super::stats::{Clustered, Interval, Share};

pub struct Contrast {
    pub group: usize,
    pub total: Share,
    /// `None` when the export names no reviewers.
    pub reviewers: Option<usize>,
    pub share: Option<Interval>,
    /// This group's share minus the first group's.
    pub difference: Option<Interval>,
}

impl Report {
    /// One label in each group, in the order of the groups' names.
    pub(super) fn contrasts(&self, label: usize) -> Vec<Contrast> {
        let groups = self.class.names(Facet::Group).sorted();
        // Comments with no reviewer could all be one person's, so they share the last cluster.
        let unnamed = self.class.names(Facet::Reviewer).list.len();
        let mut clusters = vec![vec![Share::default(); unnamed + 1]; groups.len()];
        for comment in self.comments.iter().filter(|comment| comment.is_judged()) {
            if let Some(group) = comment.id(Facet::Group) {
                clusters[group][comment.id(Facet::Reviewer).unwrap_or(unnamed)].count(comment.labels.contains(&label));
            }
        }
        let shares: Vec<_> = clusters.iter().map(|clusters| Clustered::new(clusters)).collect();
        let contrast = |&group: &usize| {
            let (own, first) = (&shares[group], &shares[groups[0]]);
            let (reviewers, share, difference) = if self.class.has(Facet::Reviewer) {
                (Some(own.clusters), own.interval(), own.minus(first))
            } else {
                let share = own.total.wilson();
                (None, share, share.zip(first.total.wilson()).map(|(own, first)| own.minus(first)))
            };
            Contrast {
                group,
                total: own.total,
                reviewers,
                share,
                difference: difference.filter(|_| group != groups[0]),
            }
        };
        groups.iter().map(contrast).collect()
    }
}
