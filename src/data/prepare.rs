//! The steps by which Xiao et al. (2020) turn tags into a training set.

use std::collections::hash_map::Entry;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::{Example, Examples, Votes};
use crate::text::Comment;

impl Examples {
    /// Drops the tags on which taggers disagree. Their comments stay, as untagged.
    pub fn keep_unanimous(&mut self) {
        for tag in self.rows.iter_mut().flat_map(|row| &mut row.tags) {
            tag.take_if(|votes| votes.label.is_none() || votes.yes.min(votes.no) > 0);
        }
    }

    /// Merges rows with the same words into the first of them, and pools their votes. A bare label is one vote.
    pub fn deduplicate(&mut self) {
        let counts = |votes: Votes| match (votes.yes, votes.no, votes.label) {
            (0, 0, Some(label)) => (u32::from(label), u32::from(!label)),
            (yes, no, _) => (yes, no),
        };
        let (mut places, mut rows) = (FxHashMap::default(), Vec::<Example>::new());
        for row in self.rows.drain(..) {
            let wording =
                Comment::parse(&row.text).map(|comment| comment.wording()).ok().filter(|wording| !wording.is_empty());
            match places.entry(wording.unwrap_or_else(|| row.text.clone())) {
                Entry::Vacant(place) => {
                    place.insert(rows.len());
                    rows.push(row);
                }
                Entry::Occupied(place) => {
                    for (kept, more) in rows[*place.get()].tags.iter_mut().zip(row.tags) {
                        *kept = match (kept.map(counts), more.map(counts)) {
                            (Some(a), Some(b)) => Votes::from_counts(a.0.saturating_add(b.0), a.1.saturating_add(b.1)),
                            _ => kept.or(more),
                        };
                    }
                }
            }
        }
        self.rows = rows;
    }

    /// Drops rows of a label's commoner class until the classes are level. The seed decides which.
    /// A label with one class is left for the trainer to refuse.
    pub fn down_sample(&mut self, label: usize, seed: u64) {
        let of_class = |class: bool| -> Vec<_> {
            (0..self.rows.len())
                .filter(|&row| self.rows[row].tags[label].is_some_and(|votes| votes.label == Some(class)))
                .collect()
        };
        let mut classes = [of_class(false), of_class(true)];
        classes.sort_by_key(Vec::len);
        let [rarer, mut commoner] = classes;
        if rarer.is_empty() {
            return;
        }
        commoner.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed));
        let mut kept = vec![true; self.rows.len()];
        commoner[rarer.len()..].iter().for_each(|&row| kept[row] = false);
        let mut kept = kept.into_iter();
        self.rows.retain(|_| kept.next() == Some(true));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn examples(rows: &[(&str, bool)]) -> Examples {
        let row = |&(text, label): &(&str, bool)| Example {
            text: text.into(),
            tags: vec![Some(Votes { yes: 0, no: 0, label: Some(label) })],
        };
        Examples { labels: vec!["problem".into()], rows: rows.iter().map(row).collect() }
    }

    #[test]
    fn duplicates_pool_their_votes_and_disputes_can_be_dropped() {
        let mut examples = examples(&[("No title.", true), ("Fine", false), ("no  TITLE", true), ("fine!", true)]);
        examples.deduplicate();
        assert_eq!(
            examples.rows.iter().map(|row| row.tags[0]).collect::<Vec<_>>(),
            [Votes::from_counts(2, 0), Votes::from_counts(1, 1)]
        );
        examples.keep_unanimous();
        assert_eq!(examples.rows.iter().map(|row| row.tags[0].is_some()).collect::<Vec<_>>(), [true, false]);
    }

    #[test]
    fn down_sampling_levels_the_classes() {
        let mut examples =
            examples(&[("a", false), ("b", true), ("c", false), ("d", false), ("e", true), ("f", false)]);
        examples.down_sample(0, 1);
        let yes = examples.rows.iter().filter(|row| row.tags[0].unwrap().label == Some(true)).count();
        assert_eq!((examples.rows.len(), yes), (4, 2));
    }
}
