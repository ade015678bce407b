//! Three ways to combine trees. Each scales its trees' values so that they simply add up.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Sample;
use super::tree::{Mass, Table, Tree, grow};
use crate::models::trees::Node;
use crate::train::settings::Settings;

fn class(sample: &Sample) -> f64 {
    f64::from(sample.is_positive)
}

/// Breiman's forest: each tree has a bootstrap sample, and each split the root of the number of features to try.
pub fn forest(samples: &[Sample], features: usize, settings: &Settings, rng: &mut ChaCha8Rng) -> Vec<Vec<Node>> {
    let (table, count) = (Table::new(samples, features), settings.count("trees"));
    let tree = |mut rng: ChaCha8Rng| {
        let mut draws = vec![0.0; samples.len()];
        (0..samples.len()).for_each(|_| draws[rng.random_range(0..samples.len())] += 1.0);
        let masses: Vec<_> = samples
            .iter()
            .zip(draws)
            .map(|(sample, draws)| Mass::new(draws * f64::from(sample.weight), class(sample)))
            .collect();
        let mut nodes = grow(&table, &masses, settings.count("depth"), features.isqrt(), &mut rng).nodes;
        nodes.iter_mut().for_each(|node| node.value /= count as f32);
        nodes
    };
    (0..count).map(|_| ChaCha8Rng::from_rng(rng)).collect::<Vec<_>>().into_par_iter().map(tree).collect()
}

/// Friedman's boosting for log loss: each tree fits the errors so far, and each node takes one Newton step.
pub fn gradient_boosting(
    samples: &[Sample],
    features: usize,
    settings: &Settings,
    rng: &mut ChaCha8Rng,
) -> Vec<Vec<Node>> {
    let table = Table::new(samples, features);
    let mass = |class: bool| {
        1e-3 + samples.iter().filter(|sample| sample.is_positive == class).map(|sample| sample.weight).sum::<f32>()
    };
    let prior = (mass(true) / mass(false)).ln();
    let (mut trees, mut logits) =
        (vec![vec![Node { value: prior, ..Node::default() }]], vec![f64::from(prior); samples.len()]);

    for _ in 0..settings.count("trees") {
        let shares: Vec<_> = logits.iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect();
        let masses: Vec<_> = samples
            .iter()
            .zip(&shares)
            .map(|(sample, share)| Mass::new(f64::from(sample.weight), class(sample) - share))
            .collect();
        let Tree { mut nodes, leaves } = grow(&table, &masses, settings.count("depth"), features, rng);

        // Each node's total slope and curvature. Children come after their parent.
        let mut totals = vec![[0.0, 0.0]; nodes.len()];
        for ((&leaf, mass), share) in leaves.iter().zip(&masses).zip(&shares) {
            totals[leaf as usize][0] += mass.sum;
            totals[leaf as usize][1] += mass.weight * share * (1.0 - share);
        }
        for (at, node) in nodes.iter_mut().enumerate().rev() {
            if node.skip > 0 {
                let first = at + node.skip as usize;
                totals[at] = [0, 1].map(|part| totals[first][part] + totals[first + 1][part]);
            }
            node.value = settings.real("rate") * (totals[at][0] / totals[at][1].max(1e-3)) as f32;
        }
        logits.iter_mut().zip(leaves).for_each(|(logit, leaf)| *logit += f64::from(nodes[leaf as usize].value));
        trees.push(nodes);
    }
    trees
}

/// Discrete AdaBoost (SAMME): each tree votes by its accuracy, and the samples that it gets wrong gain weight.
pub fn adaboost(samples: &[Sample], features: usize, settings: &Settings, rng: &mut ChaCha8Rng) -> Vec<Vec<Node>> {
    let table = Table::new(samples, features);
    let (mut trees, mut weights) =
        (Vec::new(), samples.iter().map(|sample| f64::from(sample.weight)).collect::<Vec<_>>());

    for _ in 0..settings.count("trees") {
        let mean = weights.iter().sum::<f64>() / samples.len() as f64;
        weights.iter_mut().for_each(|weight| *weight = (*weight / mean).max(1e-30));
        let masses: Vec<_> =
            samples.iter().zip(&weights).map(|(sample, &weight)| Mass::new(weight, class(sample))).collect();
        let Tree { mut nodes, leaves } = grow(&table, &masses, settings.count("depth"), features, rng);

        let wrong: Vec<_> = (0..samples.len())
            .filter(|&at| (nodes[leaves[at] as usize].value > 0.5) != samples[at].is_positive)
            .collect();
        let error = (wrong.iter().map(|&at| weights[at]).sum::<f64>() / samples.len().max(1) as f64).clamp(1e-6, 0.5);
        let say = f64::from(settings.real("rate")) * ((1.0 - error) / error).ln();
        wrong.iter().for_each(|&at| weights[at] *= say.exp());
        // The votes add up to the log odds. An inner node expects nothing.
        nodes.iter_mut().for_each(|node| {
            node.value = if node.skip > 0 { 0.0 } else { (say as f32).copysign(node.value - 0.5 - f32::EPSILON) }
        });
        trees.push(nodes);
        if wrong.is_empty() || error == 0.5 {
            break;
        }
    }
    trees
}
