//! Multinomial naive Bayes. With two classes its log odds are linear in the features.

use super::{Plane, Sample};

pub fn solve(samples: &[Sample], features: usize, alpha: f32) -> Plane {
    let [no, yes] = [false, true].map(|class| {
        // The bias counts the class's samples. One that has none gets a small prior, not a logarithm of zero.
        let mut counts = Plane { weights: vec![alpha; features], bias: 1e-3 };
        samples
            .iter()
            .filter(|sample| sample.is_positive == class)
            .for_each(|sample| counts.add(sample.weight, sample.row, 1.0));
        // Feature 0 stands for no term.
        let total = counts.weights[1..].iter().sum::<f32>().max(alpha);
        Plane { weights: counts.weights.iter().map(|count| (count / total).ln()).collect(), bias: counts.bias.ln() }
    });
    Plane { weights: yes.weights.iter().zip(&no.weights).map(|(yes, no)| yes - no).collect(), bias: yes.bias - no.bias }
}
