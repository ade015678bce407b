use super::*;

#[track_caller]
fn assert_near(found: Option<Interval>, expected: [f64; 3]) {
    let Interval { value, low, high } = found.expect("an interval");
    let is_near = [value, low, high].iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-4);
    assert!(is_near, "{found:?} is not {expected:?}");
}

fn wilson(hits: usize, size: usize) -> Interval {
    Share::new(hits, size).wilson().unwrap()
}

fn clustered(clusters: &[(usize, usize)]) -> Clustered {
    Clustered::new(&clusters.iter().map(|&(hits, size)| Share::new(hits, size)).collect::<Vec<_>>())
}

/// With no hits the top is z² / (n + z²) = 3.8415 / 6.8415. The others are from SciPy's `proportion_ci("wilson")`.
#[test]
fn wilson_intervals_match_reference_values() {
    assert_near(Share::new(0, 3).wilson(), [0.0, 0.0, 0.5615]);
    assert_near(Share::new(3, 3).wilson(), [1.0, 0.4385, 1.0]);
    assert_near(Share::new(1, 2).wilson(), [0.5, 0.0945, 0.9055]);
    assert_near(Share::new(81, 263).wilson(), [0.3080, 0.2553, 0.3662]);
    assert_eq!(Share::new(0, 0).wilson(), None);
}

/// 56/70 is 0.8 (0.6918 to 0.8770) and 48/80 is 0.6 (0.4905 to 0.7004), so the difference reaches down by
/// √(0.1082² + 0.1004²) and up by √(0.0770² + 0.1095²).
#[test]
fn a_difference_combines_the_facing_sides_of_two_intervals() {
    assert_near(Some(wilson(56, 70).minus(wilson(48, 80))), [0.2, 0.0524, 0.3339]);
    assert_near(Some(wilson(0, 10).minus(wilson(0, 20))), [0.0, -0.1611, 0.2775]);
}

/// From SciPy's `t.ppf(0.975, n)`.
#[test]
fn student_percentiles_match_reference_values() {
    for (freedom, expected) in [(1, 12.7062), (4, 2.7764), (8, 2.3060), (9, 2.2622), (20, 2.0860), (100, 1.9840)] {
        assert!((student(freedom) - expected).abs() < 5e-4, "{freedom}: {}", student(freedom));
    }
}

/// Equal clusters reduce to a t interval on their shares. 0.3, 0.4, 0.5, 0.6 and 0.7 have a variance of 0.025, so the
/// margin is 2.7764 × √(0.025 / 5) = 0.1963.
#[test]
fn equal_clusters_give_the_t_interval_of_their_shares() {
    let share = clustered(&[(30, 100), (40, 100), (50, 100), (0, 0), (60, 100), (70, 100)]);
    assert_eq!(share.clusters, 5);
    assert_near(share.interval(), [0.5, 0.3037, 0.6963]);
}

/// The CR2 sandwich for a regression of the 140 comments on their group, worked with full matrices in NumPy, gives a
/// standard error of 0.24851. The first two reviewers are in both groups.
#[test]
fn a_clustered_difference_matches_the_matrix_form() {
    let with = clustered(&[(18, 20), (5, 10), (9, 30), (12, 20), (0, 0), (0, 0)]);
    let without = clustered(&[(1, 10), (10, 20), (0, 0), (0, 0), (2, 20), (9, 10)]);
    assert_near(with.minus(&without), [0.1833, -0.6075, 0.9742]);
}

#[test]
fn reviewers_who_all_agree_do_not_make_a_share_certain() {
    let none = clustered(&[(0, 1), (0, 1), (0, 1)]);
    assert_near(none.interval(), [0.0, 0.0, 0.5615]);
    assert_near(none.minus(&none), [0.0, -0.5615, 0.5615]);
}

#[test]
fn one_reviewer_gives_no_clustered_interval() {
    let (one, two) = (clustered(&[(5, 10), (0, 0)]), clustered(&[(5, 10), (2, 10)]));
    assert_eq!((one.interval(), two.minus(&one), one.minus(&two)), (None, None, None));
    assert_eq!(clustered(&[(0, 0), (0, 0)]).interval(), None);
}

/// Two sections of 12 unequal reviewers are drawn from one population, so a real difference is never there.
#[test]
fn clustered_intervals_hold_their_level_where_plain_ones_do_not() {
    use std::hash::{DefaultHasher, Hasher};
    let mut state = DefaultHasher::new();
    let mut uniform = || {
        state.write_u8(0);
        state.finish() as f64 / u64::MAX as f64
    };
    let (mut robust_alarms, mut plain_alarms) = (0, 0);
    for _ in 0..1000 {
        let mut sections = [[Share::default(); 24]; 2];
        for reviewer in 0..24 {
            let habit = uniform();
            (0..5 + 3 * (reviewer % 12)).for_each(|_| sections[reviewer / 12][reviewer].count(uniform() < habit));
        }
        let [first, second] = sections.map(|section| Clustered::new(&section));
        robust_alarms += usize::from(first.minus(&second).unwrap().excludes_zero());
        let plain = first.total.wilson().unwrap().minus(second.total.wilson().unwrap());
        plain_alarms += usize::from(plain.excludes_zero());
    }
    assert!((20..=70).contains(&robust_alarms), "{robust_alarms} false alarms in 1,000");
    assert!(plain_alarms > 300, "{plain_alarms} false alarms in 1,000");
}

#[test]
fn the_median_of_an_even_count_is_between_the_middle_two() {
    assert_eq!([vec![], vec![3.0, 1.0, 9.0], vec![4.0, 1.0, 2.0, 9.0]].map(median), [None, Some(3.0), Some(3.0)]);
}
