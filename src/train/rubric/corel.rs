//! CoReL-W: contrastive representation learning in the Wasserstein space (Jiang et al. 2020).
//!
//! An encoder turns each text into a cloud of points, and learns from triplets to bring texts with the same score nearer
//! to each other than to the rest.

use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::gradient::{Triplet, triplet_loss};
use super::shards::{self, Lesson, Task};
use crate::error::Result;
use crate::file::{Matrix, Precision, Writer};
use crate::ops::{self, add_scaled};
use crate::rubric::neighbours::{Cloud, Metric};
use crate::rubric::network::{MAX_POINTS, Network};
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
            let mut used = batch.concat();
            used.sort_unstable();
            used.dedup();
            let batch: Vec<_> =
                batch.iter().map(|texts| texts.map(|at| used.partition_point(|&text| text < at))).collect();
            let texts: Vec<_> = used.iter().map(|&at| lessons[at].words).collect();
            let mut gain = to_matrix(weights.0[&gain_name].clone()).values;
            let mut gradients = shards::gradients(&weights, &texts, &forward, |states| {
                let norm = BatchNorm::new(states, &gain);
                let clouds: Vec<_> = states.par_iter().map(|states| Cloud::new(norm.apply(states), padded)).collect();
                gain = norm.backward(states, &triplet_loss(&clouds, &batch, &metric, tuning.margin).1);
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
    let parts = [("points", points, width), ("clouds", facts, 3), ("scale", norm.scales, width), ("metric", metric, 4)];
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

/// Batch normalisation (Ioffe and Szegedy 2015) over all the points of a batch. It has no shift, which would move
/// words and padding alike, and it divides by the root of the width, so that the cost between two random points starts at one.
pub(super) struct BatchNorm {
    means: Vec<f32>,
    /// One over the root of the width times the variance.
    units: Vec<f32>,
    scales: Vec<f32>,
}

impl BatchNorm {
    pub fn new(states: &[Matrix], gain: &[f32]) -> Self {
        let (width, rows) = (gain.len(), || states.iter().flat_map(|states| states.values.chunks_exact(gain.len())));
        let (share, mut means, mut variances) = (1.0 / rows().count() as f32, vec![0.0; width], vec![1e-8; width]);
        rows().for_each(|row| add_scaled(&mut means, share, row));
        for row in rows() {
            for ((variance, value), mean) in variances.iter_mut().zip(row).zip(&means) {
                *variance += share * (value - mean) * (value - mean);
            }
        }
        let units: Vec<_> = variances.iter().map(|variance| 1.0 / (variance * width as f32).sqrt()).collect();
        Self { scales: units.iter().zip(gain).map(|(unit, gain)| unit * gain).collect(), means, units }
    }

    pub fn apply(&self, states: &Matrix) -> Matrix {
        let mut points = states.clone();
        for point in points.values.chunks_exact_mut(states.columns) {
            point.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale);
        }
        points
    }

    /// Replaces the states by their gradients, and returns the gain's.
    pub fn backward(&self, states: &mut [Matrix], slopes: &[Matrix]) -> Vec<f32> {
        let (width, count) = (self.means.len(), states.iter().map(Matrix::rows).sum::<usize>());
        let mut gain = vec![0.0; width];
        for (states, slopes) in states.iter().zip(slopes) {
            for (row, slopes) in states.values.chunks_exact(width).zip(slopes.values.chunks_exact(width)) {
                for at in 0..width {
                    gain[at] += row[at] * self.units[at] * slopes[at];
                }
            }
        }
        let tilt = width as f32 / count as f32;
        states.par_iter_mut().zip(slopes).for_each(|(states, slopes)| {
            for (row, slopes) in states.values.chunks_exact_mut(width).zip(slopes.values.chunks_exact(width)) {
                for at in 0..width {
                    let normal = (row[at] - self.means[at]) * self.units[at];
                    row[at] = self.scales[at] * (slopes[at] - normal * gain[at] * tilt);
                }
            }
        });
        gain
    }
}
