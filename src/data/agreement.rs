//! How far taggers agree with one another, and which of them stand apart.

use serde::Serialize;

use super::{Rating, Tags};

/// A tagger stands apart who differs from the others this many times as often as taggers do on the whole...
const TIMES_AS_OFTEN: f64 = 1.5;
/// ...on so many comments that chance would do it less often than this.
const SIGNIFICANCE: f64 = 0.01;

/// The agreement on one label.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Agreement {
    #[serde(skip)]
    pub label: String,
    /// Krippendorff's alpha. None unless the shared comments have both a yes and a no among their tags.
    pub alpha: Option<f64>,
    /// The chance that two taggers of one comment gave the same tag.
    pub observed: Option<f64>,
    pub comments: usize,
    /// The comments with two or more taggers, which are the only ones that say anything about agreement.
    pub shared_comments: usize,
    pub tags: usize,
    pub taggers: usize,
    /// How often a tag differs from the majority of the other tags on its comment.
    pub disagreement: Option<f64>,
    /// Those who differ most come first.
    pub outliers: Vec<Outlier>,
    pub alpha_without_outliers: Option<f64>,
}

/// A tagger who often disagrees with the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outlier {
    pub tagger: String,
    /// Their tags on comments where the other taggers have a majority.
    pub compared: u32,
    pub differing: u32,
}

impl Outlier {
    pub fn share(&self) -> f64 {
        f64::from(self.differing) / f64::from(self.compared)
    }
}

impl Tags {
    /// The agreement on each label.
    pub fn agreement(&self) -> Vec<Agreement> {
        (0..self.labels.len()).map(|label| self.agreement_on(label)).collect()
    }

    fn agreement_on(&self, label: usize) -> Agreement {
        let ratings: Vec<_> = self.ratings.iter().copied().filter(|rating| rating.label == label).collect();
        let mut taggers = vec![Tally::default(); self.taggers.len()];
        for comment in by_comment(&ratings) {
            let all = votes(comment);
            for rating in comment {
                let (with, against) = (all[usize::from(rating.yes)] - 1, all[usize::from(!rating.yes)]);
                let tally = &mut taggers[rating.tagger];
                tally.tags += 1;
                tally.compared += u32::from(with != against);
                tally.differing += u32::from(with < against);
            }
        }
        let total = |count: fn(&Tally) -> u32| f64::from(taggers.iter().map(count).sum::<u32>());
        let disagreement = ratio(total(|tally| tally.differing), total(|tally| tally.compared));
        let is_outlier: Vec<_> =
            taggers.iter().map(|tally| disagreement.is_some_and(|usual| tally.stands_apart(usual))).collect();
        let mut outliers: Vec<_> = (0..taggers.len())
            .filter(|&tagger| is_outlier[tagger])
            .map(|tagger| {
                let Tally { compared, differing, .. } = taggers[tagger];
                Outlier { tagger: self.taggers[tagger].clone(), compared, differing }
            })
            .collect();
        outliers.sort_by(|a, b| b.share().total_cmp(&a.share()).then_with(|| a.tagger.cmp(&b.tagger)));

        let rest: Vec<_> = ratings.iter().copied().filter(|rating| !is_outlier[rating.tagger]).collect();
        let pairs = Coincidences::of(by_comment(&ratings).map(votes));
        Agreement {
            label: self.labels[label].clone(),
            alpha: pairs.alpha(),
            observed: pairs.observed(),
            comments: by_comment(&ratings).count(),
            shared_comments: by_comment(&ratings).filter(|comment| comment.len() > 1).count(),
            tags: ratings.len(),
            taggers: taggers.iter().filter(|tally| tally.tags > 0).count(),
            disagreement,
            outliers,
            alpha_without_outliers: Coincidences::of(by_comment(&rest).map(votes)).alpha(),
        }
    }
}

fn by_comment(ratings: &[Rating]) -> impl Iterator<Item = &[Rating]> {
    ratings.chunk_by(|a, b| a.text == b.text)
}

/// The numbers of no and of yes.
fn votes(comment: &[Rating]) -> [usize; 2] {
    [false, true].map(|yes| comment.iter().filter(|rating| rating.yes == yes).count())
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

#[derive(Clone, Copy, Default)]
struct Tally {
    tags: u32,
    compared: u32,
    differing: u32,
}

impl Tally {
    fn stands_apart(self, usual: f64) -> bool {
        self.differing > 0
            && f64::from(self.differing) >= TIMES_AS_OFTEN * usual * f64::from(self.compared)
            && binomial_tail(self.differing, self.compared, usual) < SIGNIFICANCE
    }
}

/// The chance of `hits` or more in `tries`, for a `chance` strictly between 0 and 1.
fn binomial_tail(hits: u32, tries: u32, chance: f64) -> f64 {
    // In logarithms, since the first terms underflow for a tagger of thousands of comments.
    let (mut log_term, mut below) = (f64::from(tries) * (1.0 - chance).ln(), 0.0);
    for count in 0..hits {
        below += log_term.exp();
        log_term += (f64::from(tries - count) / f64::from(count + 1) * chance / (1.0 - chance)).ln();
    }
    1.0 - below
}

/// What nominal alpha needs of Krippendorff's coincidence matrix, for `N` categories.
struct Coincidences<const N: usize> {
    /// The sum of the cells off the diagonal.
    differing: f64,
    /// The margins: how many values of each category have another value to be paired with.
    totals: [usize; N],
}

impl<const N: usize> Coincidences<N> {
    /// A unit is its count of values in each category, so a missing rating is simply not counted.
    fn of(units: impl IntoIterator<Item = [usize; N]>) -> Self {
        let mut matrix = Self { differing: 0.0, totals: [0; N] };
        for unit in units.into_iter().filter(|unit| unit.iter().sum::<usize>() > 1) {
            matrix.differing += differing_pairs(unit);
            matrix.totals.iter_mut().zip(unit).for_each(|(total, count)| *total += count);
        }
        matrix
    }

    fn alpha(&self) -> Option<f64> {
        Some(1.0 - ratio(self.differing, differing_pairs(self.totals))?)
    }

    fn observed(&self) -> Option<f64> {
        Some(1.0 - ratio(self.differing, self.totals.iter().sum::<usize>() as f64)?)
    }
}

/// The ordered pairs of different values, weighted so that each value counts once however many partners it has.
fn differing_pairs<const N: usize>(counts: [usize; N]) -> f64 {
    let values = counts.iter().sum::<usize>() as f64;
    counts.iter().map(|&count| count as f64 * (values - count as f64)).sum::<f64>() / (values - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each observer's values as digits, with a point for a missing one.
    fn alpha(observers: &[&str]) -> Option<f64> {
        let count = |unit: usize, digit| observers.iter().filter(|values| values.as_bytes()[unit] == digit).count();
        Coincidences::of((0..observers[0].len()).map(|unit| b"012345".map(|digit| count(unit, digit)))).alpha()
    }

    /// The worked example in the documentation of the Python package `krippendorff`, which gives 0.691358.
    #[test]
    fn alpha_matches_the_worked_example_with_three_coders() {
        let found = alpha(&[".....34121133.3", "1.213343.......", "..21344.21133.4"]).unwrap();
        assert!((found - 0.691358).abs() < 1e-6, "{found}");
    }

    /// Krippendorff's example of four observers with missing data, for which he gives 0.743.
    #[test]
    fn alpha_matches_the_worked_example_with_four_observers() {
        let found = alpha(&["123321412...", "1233224125.3", ".3332342251.", "12332441251."]).unwrap();
        assert!((found - 0.743).abs() < 5e-4, "{found}");
    }

    #[test]
    fn alpha_is_undefined_without_pairs_or_without_variation() {
        assert_eq!(alpha(&["1.", ".0"]), None);
        assert_eq!(alpha(&["110", "11."]), None);
        assert_eq!(alpha(&["10", "10"]), Some(1.0));
    }

    /// Eight or more heads in ten tosses come in 45 + 10 + 1 ways, and half of an odd number of tosses is never tied.
    #[test]
    fn binomial_tails_match_counting() {
        assert!((binomial_tail(8, 10, 0.5) - 56.0 / 1024.0).abs() < 1e-12);
        assert!((binomial_tail(5001, 10_001, 0.5) - 0.5).abs() < 1e-6);
    }
}
