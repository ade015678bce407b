//! How much each of several methods counts, from their held-out estimates (Breiman 1996).

use crate::ops::{add_scaled, dot};

/// How firmly the shares are held to their starting values, as a number of texts.
const CAUTION: f32 = 10.0;
/// A share below this is not worth its method's time and room.
const LEAST: f32 = 0.02;

/// Non-negative least squares, drawn towards giving everything to the first method: with a hundred texts, free shares
/// would follow the noise. They add up to one.
pub fn shares(held_out: &[&[f32]], truths: &[f32]) -> Vec<f32> {
    let centred = |values: &[f32]| {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        values.iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let (columns, mut errors): (Vec<_>, _) = (held_out.iter().map(|values| centred(values)).collect(), centred(truths));
    let pull = CAUTION * dot(&errors, &errors) / errors.len() as f32 + 1e-6;
    let mut shares = vec![0.0; columns.len()];
    for _ in 0..500 {
        for (at, (share, column)) in shares.iter_mut().zip(&columns).enumerate() {
            let slope = dot(column, &errors) + pull * (f32::from(at == 0) - *share);
            let best = (*share + slope / (dot(column, column) + pull)).max(0.0);
            add_scaled(&mut errors, std::mem::replace(share, best) - best, column);
        }
    }
    shares.iter_mut().filter(|share| **share < LEAST).for_each(|share| *share = 0.0);
    let total: f32 = shares.iter().sum();
    let scaled = |(at, share): (usize, f32)| if total > 0.0 { share / total } else { f32::from(at == 0) };
    shares.into_iter().enumerate().map(scaled).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_method_that_predicts_wins_over_the_first_and_a_contrary_one_gets_nothing() {
        let wave = |pace: f32, height: f32| (0..400).map(|at| height * (pace * at as f32).sin()).collect::<Vec<_>>();
        let shares = super::shares(&[&wave(0.37, 1.0), &wave(1.0, 0.8), &wave(1.0, -1.0)], &wave(1.0, 1.0));
        assert!(shares[0] < 0.1 && shares[1] > 0.9 && shares[2] == 0.0, "{shares:?}");
    }
}
