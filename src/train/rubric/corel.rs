//! CoReL-W: contrastive representation learning in the Wasserstein space (Jiang et al. 2020).
//!
//! An encoder turns each text into a cloud of points, and learns from triplets to bring texts with the same score nearer
//! to each other than to the rest.

use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::batch_norm::BatchNorm;
use super::gradient::{Triplet, triplet_loss};
use super::shards::{self, Lesson, Task};
use crate::error::Result;
use crate::file::{Matrix, Precision, Writer};
use crate::ops;
use crate::rubric::neighbours::{Cloud, Metric};
use crate::rubric::network::{MAX_POINTS, Network, distinct};
use crate::train::neural::{self, Adam, Weights, to_matrix};
use crate::train::rng;
use crate::train::settings::Settings;

/// What the paper leaves open. Distances are in units of the mean cost between two random points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tuning {
    pub epsilon: f32,
    pub margin: f32,
    pub is_debiased: bool,
    /// Whether every word has the same mass in every text, so that length shows. If not, a text's words share one unit.
    pub is_padded: bool,
}

/// Epsilon, margin, debias and padding.
const CANDIDATES: [[f32; 4]; 4] =
    [[1.0, 0.3, 1.0, 1.0], [0.1, 0.3, 1.0, 1.0], [1.0, 0.03, 1.0, 1.0], [1.0, 0.3, 1.0, 0.0]];

impl Tuning {
    /// Those that inner validation chooses among, with whatever the user has set held fixed.
    pub fn candidates(settings: &Settings) -> Vec<Self> {
        let mut candidates = Vec::new();
        for [epsilon, margin, debias, padding] in CANDIDATES {
            let value =
                |name: &str, default: f32| if settings.is_changed(name) { settings.real(name) } else { default };
            let [epsilon, margin] = [value("epsilon", epsilon), value("margin", margin)];
            let [is_debiased, is_padded] = [value("debias", debias), value("padding", padding)].map(|flag| flag == 1.0);
            let candidate = Self { epsilon, margin, is_debiased, is_padded };
            if !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        candidates
    }
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [debias, padding] = [self.is_debiased, self.is_padded].map(u8::from);
        write!(f, "epsilon={} margin={} debias={debias} padding={padding}", self.epsilon, self.margin)
    }
}

pub fn fit(task: Task, lessons: &[Lesson], tuning: Tuning) -> Result<Writer> {
    let ((start, width), gain_name) = (task.start(), format!("{}.gain", task.name));
    let (mut weights, mut adam, metric) =
        (start.weights, Adam::default(), Metric::new(tuning.epsilon, tuning.is_debiased));
    weights.0.insert(gain_name.clone(), ops::matrix(vec![1.0; width], width, &task.table.device()));
    let forward = |weights: &Weights, texts: &[&[u32]]| {
        Ok(Network::new(weights, task.name, task.architecture, task.table)?.points(task.table, texts))
    };

    let longest = lessons.iter().map(|lesson| lesson.words.len().min(MAX_POINTS)).max();
    let padded = longest.filter(|_| tuning.is_padded).unwrap_or(0);
    let mut rng = rng(task.seed, [6, 0, 0]);
    let mut triplets = draw_triplets(lessons, task.settings.count("triplets"), &mut rng);
    for _ in 0..task.settings.count("epochs") {
        triplets.shuffle(&mut rng);
        for batch in triplets.chunks(task.settings.count("batch")) {
            // Each text is encoded once, however many triplets it is in.
            let (used, places) = distinct(batch.as_flattened());
            let texts: Vec<_> = used.iter().map(|&at| lessons[at].words).collect();
            let mut gain = to_matrix(weights.0[&gain_name].clone()).values;
            let mut gradients = shards::gradients(&weights, &texts, &forward, |states| {
                let norm = BatchNorm::new(states, &gain);
                let clouds: Vec<_> = states.par_iter().map(|states| Cloud::new(norm.apply(states), padded)).collect();
                gain = norm.backward(states, &triplet_loss(&clouds, places.as_chunks().0, &metric, tuning.margin).1);
            })?;
            gradients.push((gain_name.clone(), gain));
            shards::step(&mut adam, &mut weights, gradients, task.settings.real("rate"))?;
        }
    }

    let encode = |lessons: &[Lesson]| {
        let (points, segments) = forward(&weights, &lessons.iter().map(|lesson| lesson.words).collect::<Vec<_>>())?;
        Ok(shards::by_text(&points, &segments))
    };
    let states: Vec<_> =
        lessons.par_chunks(16).map(encode).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let norm = BatchNorm::new(&states, &to_matrix(weights.0[&gain_name].clone()).values);
    weights.0.remove(&gain_name);

    let (mut points, mut facts, mut writer) = (Vec::new(), Vec::new(), Writer::default());
    for (states, lesson) in states.into_iter().zip(lessons) {
        let cloud = norm.apply(&states);
        // A cloud has no order, so the file need not give away that of the words.
        let mut rows: Vec<_> = cloud.values.chunks_exact(width).collect();
        rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points.extend(rows.concat());
        facts.extend([cloud.rows() as f32, lesson.position, lesson.example as f32]);
    }
    let metric = vec![tuning.epsilon, f32::from(tuning.is_debiased), task.settings.real("neighbours"), padded as f32];
    let parts = [("points", points, width), ("clouds", facts, 3), ("gain", norm.scales, width), ("metric", metric, 4)];
    for (part, values, columns) in parts {
        let precision = if part == "points" { Precision::Int8 } else { Precision::F32 };
        writer.matrix(&format!("{}.{part}", task.name), &Matrix { values, columns }, precision);
    }
    neural::write(weights, &mut writer);
    Ok(writer)
}

/// For each text, others with its score, and others at a level that is drawn in proportion to its distance from that
/// score. A text that is alone at its level is never an anchor, but can be the third of a triplet.
pub(super) fn draw_triplets(lessons: &[Lesson], each: usize, rng: &mut ChaCha8Rng) -> Vec<Triplet> {
    let mut order: Vec<_> = (0..lessons.len()).collect();
    order.sort_by(|&a, &b| lessons[a].position.total_cmp(&lessons[b].position));
    let levels: Vec<_> = order.chunk_by(|&a, &b| lessons[a].position == lessons[b].position).collect();
    let mut triplets = Vec::new();
    for level in levels.iter().filter(|level| level.len() > 1) {
        let gap = |other: &&[usize]| (lessons[other[0]].position - lessons[level[0]].position).abs();
        for &anchor in level.iter().flat_map(|anchor| std::iter::repeat_n(anchor, each)) {
            let same = level.sample(rng, 2).find(|&&text| text != anchor);
            let other = levels.choose_weighted(rng, gap).ok().and_then(|level| level.choose(rng));
            triplets.extend(same.zip(other).map(|(&same, &other)| [anchor, same, other]));
        }
    }
    triplets
}
