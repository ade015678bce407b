//! The tree learner that all three ensembles share. It splits by weighted squared error, which for targets of 0 and 1
//! picks the same splits as Gini impurity.
//!
//! Most values are zero, so it never lists a node's samples: it reads a feature's few non-zero ones, moves those over
//! the threshold to a new node, and finds the rest's totals by subtraction.

use rand::{Rng, RngExt};

use super::Sample;
use crate::models::trees::Node;

/// For each feature, its non-zero values and their samples, highest first.
pub struct Columns(Vec<Vec<(f32, u32)>>);

impl Columns {
    pub fn new(samples: &[Sample], features: usize) -> Self {
        let mut columns = vec![Vec::new(); features];
        for (sample, at) in samples.iter().zip(0..) {
            sample.row.iter().for_each(|&(feature, value)| columns[feature as usize].push((value, at)));
        }
        columns.iter_mut().for_each(|column| column.sort_by(|a: &(f32, u32), b| b.0.total_cmp(&a.0)));
        Self(columns)
    }
}

/// Totals over samples: of weight, and of weight times target.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mass {
    pub weight: f64,
    pub sum: f64,
}

impl Mass {
    pub fn new(weight: f64, target: f64) -> Self {
        Self { weight, sum: weight * target }
    }

    fn plus(self, other: Self, sign: f64) -> Self {
        Self { weight: self.weight + sign * other.weight, sum: self.sum + sign * other.sum }
    }

    fn mean(self) -> f64 {
        if self.weight > 0.0 { self.sum / self.weight } else { 0.0 }
    }
}

pub struct Tree {
    /// Each node's value is the mean of its targets.
    pub nodes: Vec<Node>,
    /// Each sample's leaf. One without weight is in none.
    pub leaves: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Split {
    gain: f64,
    feature: u32,
    threshold: f32,
    above: Mass,
}

const NOWHERE: u32 = u32::MAX;
/// Less weight than this is rounding error.
const EMPTY: f64 = 1e-9;

/// Tries `tries` random features at each node, and more if none of those splits it.
pub fn grow(columns: &Columns, masses: &[Mass], depth: usize, tries: usize, rng: &mut impl Rng) -> Tree {
    let total = masses.iter().fold(Mass::default(), |total, &mass| total.plus(mass, 1.0));
    let mut nodes = vec![Node { value: total.mean() as f32, ..Node::default() }];
    // A node's lower child inherits its group, so that its samples need no visit.
    let mut groups: Vec<u32> = masses.iter().map(|mass| if mass.weight > 0.0 { 0 } else { NOWHERE }).collect();
    // Only targets of 0 and 1 can be seen to be alike from their totals. Others just fail to gain.
    let is_pure = |mass: &Mass| mass.sum == 0.0 || mass.sum == mass.weight;
    let are_classes = masses.iter().all(is_pure);
    let mut node_of_group = vec![0];
    let mut features: Vec<u32> = (0..columns.0.len() as u32).collect();
    let (mut open, mut members) = (vec![(0u32, total, depth)], Vec::new());

    while let Some((group, total, depth)) = open.pop() {
        if depth == 0 || (are_classes && is_pure(&total)) {
            continue;
        }
        let mut best: Option<Split> = None;
        for tried in 0..features.len() {
            if tries < features.len() {
                if tried >= tries && best.is_some() {
                    break;
                }
                let pick = rng.random_range(tried..features.len());
                features.swap(tried, pick);
            }
            // Without a branch: whether a sample is in the node is as good as random.
            let column = &columns.0[features[tried] as usize];
            members.resize(members.len().max(column.len()), (0.0, 0));
            let mut count = 0;
            for &entry in column {
                members[count] = entry;
                count += usize::from(groups[entry.1 as usize] == group);
            }
            improve(&mut best, features[tried], &members[..count], masses, total);
        }
        let Some(Split { feature, threshold, above, .. }) = best else { continue };

        let (at, first, upper) = (node_of_group[group as usize] as usize, nodes.len(), node_of_group.len() as u32);
        for &(_, sample) in columns.0[feature as usize].iter().take_while(|(value, _)| *value > threshold) {
            if groups[sample as usize] == group {
                groups[sample as usize] = upper;
            }
        }
        nodes[at] = Node { feature, threshold, skip: (first - at) as u32, ..nodes[at] };
        node_of_group[group as usize] = first as u32;
        node_of_group.push(first as u32 + 1);
        for (group, mass) in [(group, total.plus(above, -1.0)), (upper, above)] {
            nodes.push(Node { value: mass.mean() as f32, ..Node::default() });
            open.push((group, mass, depth - 1));
        }
    }
    Tree {
        nodes,
        leaves: groups.into_iter().map(|group| node_of_group.get(group as usize).copied().unwrap_or(NOWHERE)).collect(),
    }
}

/// Tries each threshold between a node's values of one feature.
fn improve(best: &mut Option<Split>, feature: u32, members: &[(f32, u32)], masses: &[Mass], total: Mass) {
    let (mut above, mut bar) = (Mass::default(), best.map_or(EMPTY, |best| best.gain));
    for (at, &(value, sample)) in members.iter().enumerate() {
        above = above.plus(masses[sample as usize], 1.0);
        // The fall in squared error is `lean² / spread`, over the node's weight. Dividing only for a new best is faster.
        let (lean, below) = (above.sum * total.weight - total.sum * above.weight, total.weight - above.weight);
        let spread = above.weight * below * total.weight;
        if lean * lean > bar * spread && below > EMPTY {
            let next = members.get(at + 1).map_or(0.0, |member| member.0);
            let threshold = (value + next) / 2.0;
            if threshold < value {
                bar = lean * lean / spread;
                *best = Some(Split { gain: bar, feature, threshold, above });
            }
        }
    }
}
