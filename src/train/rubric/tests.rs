//! CoReL-W's parts against exact cases, POT, finite differences and a full search.

use burn::tensor::Device;
use rand::RngExt;

use super::batch_norm::BatchNorm;
use super::corel::draw_triplets;
use super::gradient::triplet_loss;
use super::shards::Lesson;
use crate::file::Matrix;
use crate::ops;
use crate::rubric::neighbours::{Cloud, Metric};
use crate::rubric::network::{MAX_POINTS, Network};
use crate::rubric::sinkhorn::Sinkhorn;
use crate::train::neural::to_matrix;
use crate::train::rng;

fn converged(epsilon: f32, is_debiased: bool) -> Metric {
    Metric { sinkhorn: Sinkhorn { epsilon, tolerance: 1e-5, steps: 20_000 }, is_debiased }
}

fn distance(metric: &Metric, [a, b]: [&Matrix; 2], padded: usize) -> f32 {
    let [a, b] = [a, b].map(|points| Cloud::new(points.clone(), padded));
    metric.distance(&a, &b, &metric.transport(&a, &b))
}

/// As `scripts/reference/transport.py` makes them.
fn points(count: usize, phase: f64, shift: f32) -> Matrix {
    Matrix {
        values: (0..3 * count).map(|at| (phase + (at * at) as f64 * 0.37).sin() as f32 + shift).collect(),
        columns: 3,
    }
}

fn line(values: &[f32]) -> Matrix {
    Matrix { values: values.to_vec(), columns: 1 }
}

#[test]
fn small_cases_cost_what_they_should() {
    // On a line the best plan keeps the order. The cost of a move is half its square.
    let cases: [(&[f32], &[f32], usize, f32); 5] = [
        (&[1.0], &[4.0], 0, 4.5),
        (&[0.0, 2.0], &[1.0], 0, 0.5),
        (&[0.0, 2.0], &[5.0, 1.0], 0, 2.5),
        (&[0.0, 1.0, 3.0], &[3.0, 0.0, 1.0], 0, 0.0),
        // Padded to four, these are 0 0 0 2 and 0 0 2 2.
        (&[2.0], &[2.0, 2.0], 4, 0.5),
    ];
    for (a, b, padded, expected) in cases {
        let found = distance(&converged(0.002, true), [&line(a), &line(b)], padded);
        assert!((found - expected).abs() < 5e-3, "{a:?} {b:?}: {found}");
    }
}

#[test]
fn distances_match_pot() {
    let (a, b) = (points(5, 0.0, 0.0), points(7, 1.0, 0.25));
    // The last row is the exact cost. There exp(-cost / epsilon) is zero in any float, so only a stable solver gets it.
    let cases =
        [(1.0, 1.74171, 0.93942), (0.1, 1.30508, 1.14677), (0.01, 1.20208, 1.18433), (0.0005, 1.18958, 1.18958)];
    for (epsilon, plain, debiased) in cases {
        for (is_debiased, expected) in [(false, plain), (true, debiased)] {
            let found = distance(&converged(epsilon, is_debiased), [&a, &b], 0);
            assert!((found - expected).abs() < 1.5e-3, "{epsilon} {is_debiased}: {found}");
        }
    }
}

#[test]
fn the_loss_through_batch_normalisation_has_the_gradient_that_finite_differences_give() {
    const STEP: f32 = 0.04;
    let triplets = [[0, 1, 2], [1, 0, 3], [2, 3, 0]];
    for (is_debiased, padded) in [(false, 0), (true, 0), (true, 6)] {
        let metric = converged(0.5, is_debiased);
        // The last matrix is the gain.
        let run = |inputs: &[Matrix]| {
            let (mut states, norm) = (inputs[..4].to_vec(), BatchNorm::new(&inputs[..4], &inputs[4].values));
            let clouds: Vec<_> = states.iter().map(|states| Cloud::new(norm.apply(states), padded)).collect();
            let (loss, slopes) = triplet_loss(&clouds, &triplets, &metric, 5.0);
            let gain = norm.backward(&mut states, &slopes);
            (loss, states.into_iter().map(|states| states.values).chain([gain]).collect::<Vec<_>>())
        };
        let inputs =
            [points(3, 0.0, 0.0), points(5, 1.0, 0.5), points(4, 2.0, -0.4), points(6, 3.0, 0.2), points(1, 4.0, 2.5)];
        let (mut error, mut size) = (0.0, 0.0);
        for (input, slopes) in run(&inputs).1.iter().enumerate() {
            for (at, slope) in slopes.iter().enumerate() {
                let [lower, higher] = [-STEP, STEP].map(|step| {
                    let mut moved = inputs.clone();
                    moved[input].values[at] += step;
                    run(&moved).0
                });
                error += ((higher - lower) / (2.0 * STEP) - slope).powi(2);
                size += slope * slope;
            }
        }
        assert!(size > 0.1 && (error / size).sqrt() < 0.03, "{is_debiased} {padded}: {error} of {size}");
    }
}

#[test]
fn pruning_finds_the_neighbours_of_a_full_search_among_a_thousand() {
    let mut rng = rng(1, [0; 3]);
    let mut texts = |count: usize| -> Vec<Matrix> {
        let text = |_| {
            let (words, shift) = (rng.random_range(5..30), rng.random_range(-1.0..1.0));
            Matrix { values: (0..8 * words).map(|_| shift + rng.random_range(-1.0..1.0f32)).collect(), columns: 8 }
        };
        (0..count).map(text).collect()
    };
    let (known, queries) = (texts(1000), texts(5));
    for (metric, padded) in [(Metric::new(1.0, true), 30), (Metric::new(0.1, true), 0), (Metric::new(1.0, false), 0)] {
        let clouds: Vec<_> = known.iter().map(|points| Cloud::new(points.clone(), padded)).collect();
        for query in queries.iter().map(|points| Cloud::new(points.clone(), padded)) {
            let distance = |cloud: &Cloud| metric.distance(cloud, &query, &metric.transport(cloud, &query));
            let mut all: Vec<_> = clouds.iter().map(distance).zip(0..).collect();
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (nearest, solved) = metric.nearest(&query, &clouds, 7);
            assert_eq!(nearest, all[..7].iter().map(|&(_, at)| at).collect::<Vec<usize>>());
            assert!(solved < 600, "{metric:?}: {solved}");
        }
    }
}

#[test]
fn negatives_are_drawn_in_proportion_to_the_gap() {
    // The last level has one text, and the one before it many, which must not matter.
    let positions = [0.0, 0.0, 0.25, 0.25, 0.25, 0.25, 0.75];
    let lessons = positions.map(|position| Lesson { words: &[], position, example: 0, fold: 0 });
    let triplets = draw_triplets(&lessons, 2000, &mut rng(1, [0; 3]));
    assert_eq!(triplets.len(), 6 * 2000);
    assert!(triplets.iter().all(|&[a, b, c]| a != b && positions[a] == positions[b] && positions[a] != positions[c]));
    let far = triplets.iter().filter(|&&[anchor, _, other]| anchor < 2 && other == 6).count();
    assert!((2880..3120).contains(&far), "{far} of 4000");
}

#[test]
fn the_convolution_pads_each_text_with_zeros_and_a_long_text_is_read_whole() {
    let matrix = |values: &[f32], columns| ops::matrix(values.to_vec(), columns, &Device::flex());
    let (table, network) =
        (matrix(&[0.0, 1.0, 2.0, 3.0], 1), Network::Convolution(Box::new(matrix(&[100.0, 10.0, 1.0], 3))));
    assert_eq!(to_matrix(network.points(&table, &[&[1, 2, 3], &[2]]).0).values, [12.0, 123.0, 230.0, 20.0]);

    let long = [vec![0; 3 * MAX_POINTS - 1], vec![3]].concat();
    let points = to_matrix(network.points(&table, &[&long]).0).values;
    assert_eq!((points.len(), points[MAX_POINTS - 1].round()), (MAX_POINTS, 11.0));
}
