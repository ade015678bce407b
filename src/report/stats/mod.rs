//! 95% intervals for shares and their differences.

use serde::Serialize;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// An estimate and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Newcombe's interval for the difference of two independent shares, from their Wilson intervals.
    pub(super) fn minus(self, other: Self) -> Self {
        // Not `hypot`, whose last digit differs between platforms.
        let combine = |a: f64, b: f64| (a * a + b * b).sqrt();
        let value = self.value - other.value;
        Self {
            value,
            low: value - combine(self.value - self.low, other.high - other.value),
            high: value + combine(self.high - self.value, other.value - other.low),
        }
    }

    /// Stretched to reach `margin` on each side, as far as `floor` and 1.
    pub(super) fn at_least(self, margin: f64, floor: f64) -> Self {
        let Self { value, low, high } = self;
        Self { value, low: low.min(value - margin).max(floor), high: high.max(value + margin).min(1.0) }
    }

    pub(super) fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// So many out of so many. Neither need be whole: a weighted share has an effective size.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Share {
    pub hits: f64,
    pub size: f64,
}

impl Share {
    pub fn new(hits: usize, size: usize) -> Self {
        Self { hits: hits as f64, size: size as f64 }
    }

    pub fn count(&mut self, is_hit: bool) {
        self.hits += f64::from(is_hit);
        self.size += 1.0;
    }

    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let add = |sum: Self, part: Self| Self { hits: sum.hits + part.hits, size: sum.size + part.size };
        parts.into_iter().fold(Self::default(), add)
    }

    /// Wilson's score interval, which stays honest at 0 of 3. `None` with nothing to count.
    pub fn wilson(self) -> Option<Interval> {
        let Self { hits, size } = self;
        (size > 0.0).then(|| {
            let value = hits / size;
            let centre = (hits + Z * Z / 2.0) / (size + Z * Z);
            let margin = Z * (hits * (1.0 - value).max(0.0) + Z * Z / 4.0).sqrt() / (size + Z * Z);
            Interval { value, low: (centre - margin).max(0.0).min(value), high: (centre + margin).min(1.0).max(value) }
        })
    }
}

/// A share whose comments come in clusters, one for each reviewer. Comments of one reviewer resemble each other, so
/// they hold less evidence than their number suggests.
pub struct Clustered {
    pub total: Share,
    /// The clusters that have a comment.
    pub clusters: usize,
    /// How far each cluster moves the share, with the CR2 correction for being part of that share.
    pulls: Vec<f64>,
}

impl Clustered {
    pub fn new(clusters: &[Share]) -> Self {
        let total = Share::sum(clusters.iter().copied());
        let pull = |&Share { hits, size }: &Share| {
            (hits - size * total.hits / total.size) / total.size / (1.0 - size / total.size).sqrt()
        };
        let pulls = clusters.iter().map(pull).collect();
        Self { total, clusters: clusters.iter().filter(|cluster| cluster.size > 0.0).count(), pulls }
    }

    /// Cluster-robust, and never narrower than Wilson's: reviewers who all count zero do not make zero certain.
    /// `None` with fewer than two clusters, whose spread cannot be measured.
    pub fn interval(&self) -> Option<Interval> {
        Some(self.total.wilson()?.at_least(margin(self.clusters, self.pulls.iter().copied())?, 0.0))
    }

    /// Likewise for a difference. Both list the same clusters in the same order, as a reviewer can be in both groups.
    pub fn minus(&self, other: &Self) -> Option<Interval> {
        let pulls = self.pulls.iter().zip(&other.pulls).map(|(own, other)| own - other);
        let margin = margin(self.clusters.min(other.clusters), pulls)?;
        Some(self.total.wilson()?.minus(other.total.wilson()?).at_least(margin, -1.0))
    }
}

fn margin(clusters: usize, pulls: impl Iterator<Item = f64>) -> Option<f64> {
    (clusters >= 2).then(|| student(clusters - 1) * pulls.map(|pull| pull * pull).sum::<f64>().sqrt())
}

/// The 97.5th percentile of Student's t: a table, and then the Cornish-Fisher series, which is by then within 0.0005.
fn student(freedom: usize) -> f64 {
    const TABLE: [f64; 8] = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060];
    TABLE.get(freedom - 1).copied().unwrap_or_else(|| {
        let (n, z2) = (freedom as f64, Z * Z);
        let first = (z2 + 1.0) / 4.0;
        let second = ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0;
        let third = (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0;
        Z * (1.0 + (first + (second + third / n) / n) / n)
    })
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    (!values.is_empty()).then(|| crate::numbers::quantile(&values, 0.5))
}

#[cfg(test)]
mod tests;
