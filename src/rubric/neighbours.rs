//! Texts as clouds of points, the Wasserstein distance between them, and the search for the nearest.

use std::sync::OnceLock;

use super::sinkhorn::{Sinkhorn, Transport};
use crate::file::Matrix;
use crate::ops::{Packed, View, add_scaled, dot, sum_of};

/// With half the squared distance as the cost of a move, the transport between two clouds is half the squared distance
/// between their means, plus the transport between the centred clouds.
pub struct Cloud {
    pub mean: Vec<f32>,
    pub centred: Matrix,
    pub masses: Vec<f32>,
    /// Half the centred points' mean squared length.
    spread: f32,
    transposed: OnceLock<Packed>,
    /// The cost of moving it onto itself, which entropy makes more than zero. A cloud serves one [`Metric`].
    own_cost: OnceLock<f32>,
}

impl Cloud {
    /// There must be a point. With fewer than `padded`, each has one over that as its mass, and a last point at the
    /// origin has the rest: as if the text were padded with zeros to that length.
    pub fn new(mut points: Matrix, padded: usize) -> Self {
        let (count, columns) = (points.rows(), points.columns);
        let mut masses = vec![1.0 / count.max(padded) as f32; count];
        if count < padded {
            masses.push((padded - count) as f32 / padded as f32);
            points.values.resize((count + 1) * columns, 0.0);
        }
        let (mut mean, mut spread) = (vec![0.0; columns], 0.0);
        points.values.chunks_exact(columns).zip(&masses).for_each(|(point, &mass)| add_scaled(&mut mean, mass, point));
        for (point, mass) in points.values.chunks_exact_mut(columns).zip(&masses) {
            add_scaled(point, -1.0, &mean);
            spread += 0.5 * mass * dot(point, point);
        }
        Self { mean, centred: points, masses, spread, transposed: OnceLock::new(), own_cost: OnceLock::new() }
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.centred.values, self.centred.columns)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Metric {
    pub sinkhorn: Sinkhorn,
    /// Whether to subtract the clouds' own costs, which gives the Sinkhorn divergence of Feydy et al. (2019).
    pub is_debiased: bool,
}

impl Metric {
    pub fn new(epsilon: f32, is_debiased: bool) -> Self {
        Self { sinkhorn: Sinkhorn { epsilon, tolerance: 0.01, steps: 100 }, is_debiased }
    }

    /// Between the centred clouds.
    pub fn transport(&self, a: &Cloud, b: &Cloud) -> Transport {
        let likeness = b.transposed.get_or_init(|| Packed::rounded(b.view().transposed())).product(a.view());
        let mut transport = self.sinkhorn.solve(View::new(&likeness, b.masses.len()), [&a.masses, &b.masses]);
        transport.cost += a.spread + b.spread;
        transport
    }

    fn own_costs(&self, a: &Cloud, b: &Cloud) -> f32 {
        let own = |cloud: &Cloud| *cloud.own_cost.get_or_init(|| self.transport(cloud, cloud).cost);
        0.5 * (own(a) + own(b))
    }

    /// No [`distance`](Self::distance) is less, because the centred clouds' divergence is never negative.
    pub fn lower_bound(&self, a: &Cloud, b: &Cloud) -> f32 {
        let between_means = 0.5 * sum_of(&a.mean, &b.mean, |a, b| (a - b) * (a - b));
        if self.is_debiased { between_means } else { between_means + self.own_costs(a, b) }
    }

    /// `transport` is that of the same two clouds.
    pub fn distance(&self, a: &Cloud, b: &Cloud, transport: &Transport) -> f32 {
        self.lower_bound(a, b) + (transport.cost - self.own_costs(a, b)).max(0.0)
    }

    /// The `count` nearest of `clouds`, nearest first and earliest among equals, and how many distances it took.
    pub fn nearest(&self, query: &Cloud, clouds: &[Cloud], count: usize) -> (Vec<usize>, usize) {
        let by_distance = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let mut bounds: Vec<_> = clouds.iter().map(|cloud| self.lower_bound(query, cloud)).zip(0..).collect();
        bounds.sort_unstable_by(by_distance);
        let (mut best, mut solved) = (Vec::<(f32, usize)>::new(), 0);
        for (bound, at) in bounds {
            if best.get(count - 1).is_some_and(|&(distance, _)| bound > distance) {
                break;
            }
            best.push((self.distance(&clouds[at], query, &self.transport(&clouds[at], query)), at));
            best.sort_unstable_by(by_distance);
            best.truncate(count);
            solved += 1;
        }
        (best.into_iter().map(|(_, at)| at).collect(), solved)
    }
}
