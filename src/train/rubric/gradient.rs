//! The triplet loss on Wasserstein distances, and its gradient in the clouds' points.
//!
//! At Sinkhorn's fixed point the cost's gradient in the cost matrix is the plan, so nothing is differentiated through
//! the iterations: each point is drawn towards where the plan sends it.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::file::Matrix;
use crate::ops::{Packed, View, add_scaled};
use crate::rubric::neighbours::{Cloud, Metric};

/// Triplets whose gradients are held at a time.
const ROUND: usize = 24;

/// Indexes of an anchor, a text with its score, and a text with another.
pub type Triplet = [usize; 3];

struct Points<'a> {
    cloud: &'a Cloud,
    packed: OnceLock<Packed>,
}

impl Points<'_> {
    /// The gradient in `self`'s points of the cost of a `plan` that moves them to `target`.
    fn pull(&self, target: &Self, plan: View) -> Vec<f32> {
        let Cloud { mean, centred, masses, .. } = self.cloud;
        let mut slopes = target.packed.get_or_init(|| Packed::rounded(target.cloud.view())).product(plan);
        let mut offset = mean.clone();
        add_scaled(&mut offset, -1.0, &target.cloud.mean);
        let points = centred.values.chunks_exact(mean.len()).zip(masses);
        for (slopes, (point, mass)) in slopes.chunks_exact_mut(mean.len()).zip(points) {
            for ((slope, point), offset) in slopes.iter_mut().zip(point).zip(&offset) {
                *slope = mass * (point + offset) - *slope;
            }
        }
        slopes
    }
}

/// The mean over the triplets of `max(near - far + margin, 0)`, and its gradient in each cloud's points.
pub fn triplet_loss(clouds: &[Cloud], triplets: &[Triplet], metric: &Metric, margin: f32) -> (f32, Vec<Matrix>) {
    let points: Vec<_> = clouds.iter().map(|cloud| Points { cloud, packed: OnceLock::new() }).collect();
    let zeros =
        |cloud: &Cloud| Matrix { values: vec![0.0; cloud.centred.values.len()], columns: cloud.centred.columns };
    let (mut total, mut slopes): (_, Vec<_>) = (0.0, clouds.iter().map(zeros).collect());
    let (share, mut own_costs) = (1.0 / triplets.len() as f32, vec![0.0; clouds.len()]);

    let violation = |&[anchor, same, other]: &Triplet| {
        let [near, far] = [same, other].map(|to| metric.transport(&clouds[anchor], &clouds[to]));
        let distance = |to: usize, transport| metric.distance(&clouds[anchor], &clouds[to], transport);
        let loss = distance(same, &near) - distance(other, &far) + margin;
        (loss > 0.0).then(|| {
            let pulls = [(same, near, share), (other, far, -share)].map(|(to, transport, sign)| {
                let (plan, mut transposed) = (transport.into_plan(), Vec::new());
                let plan = View::new(&plan, clouds[to].centred.rows());
                let back = points[to].pull(&points[anchor], plan.transposed().copy_to(&mut transposed, plan.rows));
                ([(anchor, points[anchor].pull(&points[to], plan)), (to, back)], sign)
            });
            (loss, pulls)
        })
    };
    for round in triplets.chunks(ROUND) {
        let (losses, pulls): (Vec<f32>, Vec<_>) = round.par_iter().filter_map(violation).unzip();
        total += share * losses.iter().sum::<f32>();
        slopes.par_iter_mut().zip(&mut own_costs).enumerate().for_each(|(cloud, (slopes, own_cost))| {
            for (both, sign) in pulls.iter().flatten() {
                for (_, pull) in both.iter().filter(|(own, _)| *own == cloud) {
                    add_scaled(&mut slopes.values, *sign, pull);
                }
                // The anchor's own cost is in both distances, and cancels.
                *own_cost -= if both[1].0 == cloud && metric.is_debiased { *sign } else { 0.0 };
            }
        });
    }
    slopes.par_iter_mut().zip(&points).zip(own_costs).filter(|(_, weight)| *weight != 0.0).for_each(
        |((slopes, points), weight)| {
            let plan = metric.transport(points.cloud, points.cloud).into_plan();
            add_scaled(&mut slopes.values, weight, &points.pull(points, View::new(&plan, points.cloud.centred.rows())));
        },
    );
    (total, slopes)
}
