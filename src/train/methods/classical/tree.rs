//! The tree learner that all three ensembles share. It splits by weighted squared error, which for targets of 0 and 1
//! picks the same splits as Gini impurity.
//!
//! Most values are zero, so a split reads only a feature's non-zero ones, moves those over the threshold to a new node,
//! and finds the rest's totals by subtraction.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Sample;
use crate::models::trees::Node;

/// The samples, both by row and by column.
pub struct Table<'a> {
    samples: &'a [Sample<'a>],
    /// For each feature, its non-zero values and their samples, highest first.
    columns: Vec<Vec<Entry>>,
}

/// A value and its sample.
type Entry = (f32, u32);

impl<'a> Table<'a> {
    pub fn new(samples: &'a [Sample], features: usize) -> Self {
        let mut columns = vec![Vec::new(); features];
        for (sample, at) in samples.iter().zip(0..) {
            sample.row.iter().for_each(|&(feature, value)| columns[feature as usize].push((value, at)));
        }
        columns.iter_mut().for_each(|column| column.sort_by(|a: &Entry, b| b.0.total_cmp(&a.0)));
        Self { samples, columns }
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

/// A node that may yet be split. Its lower child inherits its group, so that those samples need no visit.
struct Open {
    node: usize,
    group: u32,
    total: Mass,
    depth: usize,
    /// How many samples it has, and a list that holds them among some that have moved on.
    count: usize,
    listed: Vec<u32>,
}

/// Tries `tries` random features at each node, and more if none of those splits it.
pub fn grow(table: &Table, masses: &[Mass], depth: usize, tries: usize, rng: &mut impl Rng) -> Tree {
    // Only targets of 0 and 1 can be seen to be alike from their totals. Others just fail to gain.
    let is_pure = |mass: &Mass| mass.sum == 0.0 || mass.sum == mass.weight;
    let are_classes = masses.iter().all(is_pure);
    let total = masses.iter().fold(Mass::default(), |total, &mass| total.plus(mass, 1.0));
    let groups = masses.iter().map(|mass| if mass.weight > 0.0 { 0 } else { NOWHERE }).collect();
    let features = (0..table.columns.len() as u32).collect();
    let mut search = Search {
        table,
        masses,
        tries,
        groups,
        features,
        is_drawn: vec![false; table.columns.len()],
        members: Vec::new(),
    };

    let listed: Vec<_> = (0..masses.len() as u32).filter(|&at| masses[at as usize].weight > 0.0).collect();
    let mut open = vec![Open { node: 0, group: 0, total, depth, count: listed.len(), listed }];
    let (mut nodes, mut node_of_group) = (vec![Node { value: total.mean() as f32, ..Node::default() }], vec![0]);
    while let Some(mut parent) = open.pop() {
        if parent.depth == 0 || (are_classes && is_pure(&parent.total)) {
            continue;
        }
        let Some(Split { feature, threshold, above, .. }) = search.best(&mut parent, rng) else { continue };

        let (first, upper) = (nodes.len(), node_of_group.len() as u32);
        let over = table.columns[feature as usize].iter().take_while(|(value, _)| *value > threshold);
        let moved: Vec<_> =
            over.map(|entry| entry.1).filter(|&sample| search.groups[sample as usize] == parent.group).collect();
        moved.iter().for_each(|&sample| search.groups[sample as usize] = upper);
        nodes[parent.node] = Node { feature, threshold, skip: (first - parent.node) as u32, ..nodes[parent.node] };
        node_of_group[parent.group as usize] = first as u32;
        node_of_group.push(first as u32 + 1);

        let (depth, count) = (parent.depth - 1, moved.len());
        let lower =
            Open { node: first, total: parent.total.plus(above, -1.0), depth, count: parent.count - count, ..parent };
        for child in [lower, Open { node: first + 1, group: upper, total: above, depth, count, listed: moved }] {
            nodes.push(Node { value: child.total.mean() as f32, ..Node::default() });
            open.push(child);
        }
    }
    let leaf = |group: u32| node_of_group.get(group as usize).copied().unwrap_or(NOWHERE);
    Tree { nodes, leaves: search.groups.into_iter().map(leaf).collect() }
}

struct Search<'a> {
    table: &'a Table<'a>,
    masses: &'a [Mass],
    tries: usize,
    /// Each sample's group.
    groups: Vec<u32>,
    /// In any order. Those drawn for a node come first.
    features: Vec<u32>,
    is_drawn: Vec<bool>,
    members: Vec<Entry>,
}

impl Search<'_> {
    fn draw(&mut self, place: usize, rng: &mut impl Rng) -> u32 {
        if self.tries < self.features.len() {
            let pick = rng.random_range(place..self.features.len());
            self.features.swap(place, pick);
        }
        self.features[place]
    }

    /// Reads the drawn features' columns or the node's rows, whichever hold fewer values.
    fn best(&mut self, node: &mut Open, rng: &mut impl Rng) -> Option<Split> {
        let is_small = node.count * self.features.len() < self.tries * self.masses.len();
        if is_small && self.tries < self.features.len() { self.by_rows(node, rng) } else { self.by_columns(node, rng) }
    }

    fn by_columns(&mut self, node: &Open, rng: &mut impl Rng) -> Option<Split> {
        let mut best = None;
        for place in 0..self.features.len() {
            if place >= self.tries && best.is_some() {
                break;
            }
            let feature = self.draw(place, rng);
            let column = &self.table.columns[feature as usize];
            self.members.resize(self.members.len().max(column.len()), (0.0, 0));
            // Without a branch: whether a sample is in the node is as good as random.
            let mut count = 0;
            for &entry in column {
                self.members[count] = entry;
                count += usize::from(self.groups[entry.1 as usize] == node.group);
            }
            improve(&mut best, feature, &self.members[..count], self.masses, node.total);
        }
        best
    }

    fn by_rows(&mut self, node: &mut Open, rng: &mut impl Rng) -> Option<Split> {
        node.listed.retain(|&sample| self.groups[sample as usize] == node.group);
        let table = self.table;
        let cells = || {
            node.listed.iter().flat_map(|&at| {
                table.samples[at as usize].row.iter().map(move |&(feature, value)| (feature, (value, at)))
            })
        };
        for place in 0..self.tries {
            let feature = self.draw(place, rng);
            self.is_drawn[feature as usize] = true;
        }
        let mut drawn: Vec<_> = cells().filter(|(feature, _)| self.is_drawn[*feature as usize]).collect();
        self.features[..self.tries].iter().for_each(|&feature| self.is_drawn[feature as usize] = false);

        self.best_among(&mut drawn, node).or_else(|| {
            // One more of the features that the node's samples have, until one splits it.
            let mut others: Vec<_> = cells().collect();
            loop {
                let feature = others.choose(rng)?.0;
                if let Some(split) =
                    self.best_among(&mut others.extract_if(.., |cell| cell.0 == feature).collect::<Vec<_>>(), node)
                {
                    return Some(split);
                }
            }
        })
    }

    fn best_among(&mut self, cells: &mut [(u32, Entry)], node: &Open) -> Option<Split> {
        cells.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.0.total_cmp(&a.1.0)));
        let mut best = None;
        for same in cells.chunk_by(|a, b| a.0 == b.0) {
            self.members.clear();
            self.members.extend(same.iter().map(|(_, entry)| entry));
            improve(&mut best, same[0].0, &self.members, self.masses, node.total);
        }
        best
    }
}

/// Tries each threshold between a node's values of one feature.
fn improve(best: &mut Option<Split>, feature: u32, members: &[Entry], masses: &[Mass], total: Mass) {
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
