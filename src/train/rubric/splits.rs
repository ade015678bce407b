//! Which texts a model learns from, and which it is then tried on. Copies of one text stay on the same side.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::train::rng;

/// Indexes of texts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Split {
    pub training: Vec<usize>,
    pub test: Vec<usize>,
}

impl Split {
    /// With the texts for which `is_tested` says neither left out.
    pub fn new(count: usize, is_tested: impl Fn(usize) -> Option<bool>) -> Self {
        let side = |tested: bool| (0..count).filter(|&text| is_tested(text) == Some(tested)).collect();
        Self { training: side(false), test: side(true) }
    }
}

/// The texts in random order, in groups with the same `origins`.
fn groups(origins: &[usize], rng: &mut ChaCha8Rng) -> Vec<Vec<usize>> {
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    for (text, origin) in origins.iter().enumerate() {
        let place = *places.entry(origin).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(text);
    }
    groups.shuffle(rng);
    groups
}

/// `count` random draws of about so many training and test texts.
pub fn draws(origins: &[usize], count: usize, [training, test]: [usize; 2], seed: u64) -> Vec<Split> {
    let draw = |at: usize| {
        let mut split = Split::default();
        for group in groups(origins, &mut rng(seed, [7, at as u64, 0])) {
            if split.training.len() < training {
                split.training.extend(group);
            } else if split.test.len() < test {
                split.test.extend(group);
            }
        }
        split
    };
    (0..count).map(draw).collect()
}

/// Each text's fold. Each level is dealt out evenly.
pub(super) fn folds(origins: &[usize], levels: &[Option<usize>], count: usize, rng: &mut ChaCha8Rng) -> Vec<usize> {
    let (mut groups, mut folds) = (groups(origins, rng), vec![0; origins.len()]);
    groups.sort_by_key(|group| levels[group[0]]);
    for (at, group) in groups.iter().enumerate() {
        group.iter().for_each(|&text| folds[text] = at % count);
    }
    folds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_stay_on_one_side() {
        let origins: Vec<_> = (0..40).map(|text| text % 25).collect();
        for Split { training, test } in draws(&origins, 10, [20, 10], 1) {
            assert!((20..22).contains(&training.len()) && (10..12).contains(&test.len()));
            assert!(test.iter().all(|&a| training.iter().all(|&b| origins[a] != origins[b])));
        }
        let folds = folds(&origins, &[None; 40], 5, &mut rng(1, [0; 3]));
        assert_eq!(folds[..15], folds[25..]);
    }
}
