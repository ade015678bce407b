//! Ensembles of decision trees on TF-IDF features. Walking a tree is all branches, so it runs on the CPU in either engine.

use burn::tensor::Device;

use super::Classifier;
use super::bag::{Bag, Scorer};
use crate::error::{Error, Result};
use crate::features::Term;
use crate::file::ModelFile;
use crate::ops::Segments;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Node {
    pub feature: u32,
    pub threshold: f32,
    /// How far on its first child is, or zero for a leaf. A value over the threshold goes to the node after that one.
    pub skip: u32,
    /// A leaf's part of the score, and what an inner node expects that to be.
    pub value: f32,
}

struct Trees {
    /// Each tree's label and nodes. Every `skip` leads to two later nodes of its tree.
    trees: Vec<(usize, Vec<Node>)>,
    features: usize,
    labels: usize,
    /// The leaves add up to a probability, and not to a logit.
    are_shares: bool,
}

pub fn open(file: &ModelFile, _: &Device) -> Result<Box<dyn Classifier>> {
    let (index, nodes, labels) = (file.matrix("trees")?, file.matrix("nodes")?, file.header.labels.len());
    Bag::open(file, |features| {
        let node = |&[feature, threshold, skip, value]: &[f32; 4]| Node {
            feature: feature as u32,
            threshold,
            skip: skip as u32,
            value,
        };
        let mut rest = nodes.values.as_chunks().0;
        let tree = |&[label, size]: &[f32; 2]| {
            let nodes: Vec<_> = rest.split_off(..size as usize)?.iter().map(node).collect();
            let is_sound = |(at, node): (usize, &Node)| {
                (node.feature as usize) < features && (node.skip == 0 || at + node.skip as usize + 1 < nodes.len())
            };
            (!nodes.is_empty() && (label as usize) < labels && nodes.iter().enumerate().all(is_sound))
                .then_some((label as usize, nodes))
        };
        let trees = index.values.as_chunks().0.iter().map(tree).collect::<Option<_>>();
        let trees = trees.ok_or_else(|| Error::damaged_model("one of its trees is malformed"))?;
        Ok(Trees { trees, features, labels, are_shares: file.header.method == "random-forest" })
    })
}

/// Goes from the root to a leaf, and returns its value.
fn walk(nodes: &[Node], value_of: impl Fn(u32) -> f32, mut step: impl FnMut(&Node, &Node)) -> f32 {
    let mut at = 0;
    while nodes[at].skip > 0 {
        let node = &nodes[at];
        at += node.skip as usize + usize::from(value_of(node.feature) > node.threshold);
        step(node, &nodes[at]);
    }
    nodes[at].value
}

impl Scorer for Trees {
    async fn logits(&self, terms: &[Term], texts: &Segments) -> Result<Vec<f32>> {
        let (mut scores, mut values) = (vec![0.0f32; texts.count() * self.labels], vec![0.0; self.features]);
        for (range, scores) in texts.iter().zip(scores.chunks_exact_mut(self.labels)) {
            terms[range.clone()].iter().for_each(|term| values[term.feature as usize] += term.value);
            for (label, nodes) in &self.trees {
                scores[*label] += walk(nodes, |feature| values[feature as usize], |_, _| {});
            }
            terms[range].iter().for_each(|term| values[term.feature as usize] = 0.0);
        }
        let logit = |share: f32| (share.max(1e-3) / (1.0 - share).max(1e-3)).ln();
        Ok(if self.are_shares { scores.into_iter().map(logit).collect() } else { scores })
    }

    /// Each step down a tree credits the change in expected value to the term that it tested, if the text has it.
    fn explain(&self, terms: &[Term], mut report: impl FnMut(&Term, usize, f32)) {
        let mut terms = terms.to_vec();
        terms.sort_unstable_by_key(|term| term.feature);
        let of = |feature: u32| {
            terms[terms.partition_point(|term| term.feature < feature)..]
                .iter()
                .take_while(move |term| term.feature == feature)
        };
        for (label, nodes) in &self.trees {
            walk(
                nodes,
                |feature| of(feature).map(|term| term.value).sum(),
                |node, next| {
                    of(node.feature).for_each(|term| report(term, *label, next.value - node.value));
                },
            );
        }
    }
}
