//! Ridge and support-vector regression on sparse features, by coordinate descent in the dual (Ho and Lin 2012).
//!
//! Every fold of the cross-validation, and the final fit, is solved for every penalty at once, each in a lane of its own.
//! That costs little more than one fit, since the time goes on fetching weights. It grows in step with the texts.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::ops::{add_scaled, vectorized};
use crate::rubric::space::{Kind, Space};

pub const FOLDS: usize = 7;
const PENALTIES: [f32; 4] = [1.0, 3.0, 9.0, 27.0];
/// For each penalty: each fold, and then the fit to all texts.
const LANES: usize = PENALTIES.len() * (FOLDS + 1);
const MAX_PASSES: usize = 30;

type Lanes = [f32; LANES];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    Squared,
    /// The absolute error beyond a tenth of the scores' standard deviation.
    Insensitive,
}

pub struct Recipe {
    pub loss: Loss,
    /// Each kind of feature is scaled to this total variance.
    pub kinds: &'static [(Kind, f32)],
}

pub struct Sample<'a> {
    pub features: &'a [(u32, f32)],
    pub position: f32,
    pub fold: usize,
}

pub struct Plane {
    /// For each feature of the space, and then the bias.
    pub weights: Vec<f32>,
    /// Each sample's estimate by the fit that left its fold out.
    pub held_out: Vec<f32>,
}

/// The samples' features as the solver sees them. Centring n-grams would make them dense, so it is left implicit.
struct Design {
    rows: Vec<Vec<(u32, f32)>>,
    scales: Vec<f32>,
    means: Vec<f32>,
    /// The first feature that is an n-gram.
    sparse: usize,
}

impl Design {
    fn new(recipe: &Recipe, space: &Space, samples: &[Sample]) -> Self {
        let mut moments = vec![[0.0; 2]; space.size()];
        for &(feature, value) in samples.iter().flat_map(|sample| sample.features) {
            let ([mean, square], value) = (&mut moments[feature as usize], f64::from(value));
            *mean += value / samples.len() as f64;
            *square += value * value / samples.len() as f64;
        }
        let variance = |feature: usize| (moments[feature][1] - moments[feature][0].powi(2)) as f32;
        let (mut scales, sparse) = (vec![0.0; space.size()], space.range(Kind::WordGrams).start);
        for &(kind, share) in recipe.kinds {
            // The floors keep features that hardly vary from being blown up into noise.
            let (range, floor) =
                (space.range(kind), if kind as usize >= Kind::WordGrams as usize { 1.0 } else { 1e-3 });
            let total: f32 = range.clone().map(variance).sum();
            for feature in range.clone() {
                // The lengths are in different units, so each is scaled by itself.
                let variance = if kind == Kind::Lengths { variance(feature) * range.len() as f32 } else { total };
                scales[feature] = (share / variance.max(floor)).sqrt();
            }
        }
        let means: Vec<_> = moments.iter().map(|[mean, _]| *mean as f32).collect();
        let cell = |&(feature, value): &(u32, f32)| {
            let at = feature as usize;
            (scales[at] > 0.0).then(|| (feature, scales[at] * if at < sparse { value - means[at] } else { value }))
        };
        let rows = samples.iter().map(|sample| sample.features.iter().filter_map(cell).collect()).collect();
        Self { rows, scales, means, sparse }
    }

    /// What is still to be subtracted from a feature of every row.
    fn centre(&self, feature: usize) -> f32 {
        if feature < self.sparse { 0.0 } else { self.means[feature] * self.scales[feature] }
    }
}

/// The weights are `sums - total · centre`.
struct Solver<'a> {
    design: &'a Design,
    /// Each row's product with the centre, and the centre's own.
    leans: Vec<f32>,
    centre_square: f32,
    /// The rows, their ones and their leans, each summed with the dual variables as weights.
    sums: Vec<Lanes>,
    total: Lanes,
    lean: Lanes,
}

impl<'a> Solver<'a> {
    fn new(design: &'a Design) -> Self {
        let lean = |row: &Vec<(u32, f32)>| row.iter().map(|&(at, value)| value * design.centre(at as usize)).sum();
        Self {
            design,
            leans: design.rows.iter().map(lean).collect(),
            centre_square: (0..design.scales.len()).map(|feature| design.centre(feature).powi(2)).sum(),
            sums: vec![[0.0; LANES]; design.scales.len()],
            total: [0.0; LANES],
            lean: [0.0; LANES],
        }
    }

    fn squared_length(&self, row: usize) -> f32 {
        let raw: f32 = self.design.rows[row].iter().map(|(_, value)| value * value).sum();
        (raw - 2.0 * self.leans[row] + self.centre_square).max(1e-3)
    }

    fn predict(&self, row: usize) -> Lanes {
        let mut out = self.lean.map(|lean| -lean);
        add_scaled(&mut out, self.centre_square - self.leans[row], &self.total);
        vectorized!(for &(feature, value) in &self.design.rows[row] {
            add_scaled(&mut out, value, &self.sums[feature as usize]);
        });
        out
    }

    fn add(&mut self, row: usize, change: &Lanes) {
        add_scaled(&mut self.total, 1.0, change);
        add_scaled(&mut self.lean, self.leans[row], change);
        vectorized!(for &(feature, value) in &self.design.rows[row] {
            add_scaled(&mut self.sums[feature as usize], value, change);
        });
    }
}

pub fn fit(recipe: &Recipe, space: &Space, samples: &[Sample], rng: &mut ChaCha8Rng) -> Plane {
    let design = Design::new(recipe, space, samples);
    let learns = |lane: usize, sample: &Sample| lane % (FOLDS + 1) != sample.fold;
    let intercepts: Lanes = std::array::from_fn(|lane| {
        let positions = samples.iter().filter(|sample| learns(lane, sample)).map(|sample| sample.position);
        positions.clone().sum::<f32>() / positions.count().max(1) as f32
    });
    let squares = samples.iter().map(|sample| (sample.position - intercepts[FOLDS]).powi(2));
    let spread = (squares.sum::<f32>() / samples.len() as f32).sqrt();

    let mut solver = Solver::new(&design);
    let mut duals = vec![[0.0f32; LANES]; samples.len()];
    let mut order: Vec<_> = (0..samples.len()).map(|row| (row, solver.squared_length(row))).collect();
    for _ in 0..MAX_PASSES {
        order.shuffle(rng);
        let mut moved = 0.0;
        for &(row, length) in &order {
            let (predicted, dual) = (solver.predict(row), &mut duals[row]);
            let change: Lanes = std::array::from_fn(|lane| {
                let penalty = PENALTIES[lane / (FOLDS + 1)];
                let error = samples[row].position - intercepts[lane] - predicted[lane] + length * dual[lane];
                let best = match recipe.loss {
                    _ if !learns(lane, &samples[row]) => 0.0,
                    Loss::Squared => error / (length + penalty),
                    Loss::Insensitive => {
                        ((error.abs() - 0.1 * spread) / length).clamp(0.0, spread / penalty).copysign(error)
                    }
                };
                best - std::mem::replace(&mut dual[lane], best)
            });
            moved += change.iter().map(|change| change.abs()).sum::<f32>() / (LANES * samples.len()) as f32;
            solver.add(row, &change);
        }
        if moved <= 1e-4 * spread {
            break;
        }
    }

    let estimates: Vec<_> = (0..samples.len()).map(|row| solver.predict(row)).collect();
    let held_out = |first: usize| {
        let lanes = samples.iter().map(move |sample| first + sample.fold);
        estimates.iter().zip(lanes).map(|(estimates, lane)| intercepts[lane] + estimates[lane])
    };
    let error = |first| held_out(first).zip(samples).map(|(at, sample)| (at - sample.position).powi(2)).sum::<f32>();
    let first = (0..LANES).step_by(FOLDS + 1).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0);
    let lane = first + FOLDS;
    let weight = |at: usize| design.scales[at] * (solver.sums[at][lane] - solver.total[lane] * design.centre(at));
    let mut weights: Vec<_> = (0..space.size()).map(weight).collect();
    weights.push(intercepts[lane] - weights.iter().zip(&design.means).map(|(weight, mean)| weight * mean).sum::<f32>());
    Plane { weights, held_out: held_out(first).collect() }
}
