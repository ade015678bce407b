//! Linear models on sentence embeddings, by linfa.

use burn::tensor::Device;
use linfa::Dataset;
use linfa::traits::Fit;
use ndarray::{Array1, Array2, Ix1};
use rayon::prelude::*;

use super::States;
use crate::error::Result;
use crate::ops;
use crate::train::methods::classical::{Plane, Row, Sample, hinge};
use crate::train::neural::Weights;
use crate::train::{Job, bad_input, rng};

/// linfa-svm keeps a value for every pair of samples, so beyond this many our own solver takes over.
const LINFA_SVM_SAMPLES: usize = 2000;

type Solver = fn(&[Sample], usize, &Job) -> Result<Plane>;

/// Fits on standardised embeddings, and folds the standardising into the weights.
pub fn fit(job: &Job, states: &States, solve: Solver) -> Result<Weights> {
    // A long comment is read in passages, but a tag does not say which one earned it. They are averaged here.
    let embedding = |lesson| {
        let passages = states.passages(lesson);
        (0..states.width).map(move |column| {
            passages.iter().map(|rows| states.row(rows.start)[column]).sum::<f32>() / passages.len() as f32
        })
    };
    let values = job.training.iter().flat_map(|lesson| embedding(lesson)).collect();
    let embeddings =
        Array2::from_shape_vec((job.training.len(), states.width), values).expect("each comment gave a row");
    let means = embeddings.sum_axis(ndarray::Axis(0)) / job.training.len() as f32;
    let spreads = embeddings.std_axis(ndarray::Axis(0), 0.0) + 1e-3;
    let rows: Vec<Row> = ((embeddings - &means) / &spreads)
        .rows()
        .into_iter()
        .map(|row| (0..).zip(row.iter().copied()).collect())
        .collect();

    let plane = |label: usize| {
        let samples = Sample::all(&rows, &job.training, label);
        let positives = samples.iter().filter(|sample| sample.is_positive).count();
        // A fold can leave a rare label with one class, which linfa refuses.
        if positives == 0 || positives == samples.len() {
            return Ok(Plane { bias: if positives == 0 { -3.0 } else { 3.0 }, ..Plane::flat(states.width) });
        }
        let Plane { weights, bias } = solve(&samples, states.width, job)?;
        let weights = Array1::from(weights) / &spreads;
        Ok(Plane { bias: bias - weights.dot(&means), weights: weights.to_vec() })
    };
    let planes = (0..job.header.labels.len()).into_par_iter().map(plane).collect::<Result<Vec<_>>>()?;
    let (weight, bias) = Plane::matrices(&planes);
    let parts = [("output.weight", weight), ("output.bias", bias)];
    Ok(Weights(
        parts
            .map(|(name, matrix)| (name.to_owned(), ops::matrix(matrix.values, matrix.columns, &Device::flex())))
            .into(),
    ))
}

fn dense(samples: &[Sample], width: usize) -> Dataset<f64, bool, Ix1> {
    let records = Array2::from_shape_fn((samples.len(), width), |(row, column)| f64::from(samples[row].row[column].1));
    Dataset::new(records, samples.iter().map(|sample| sample.is_positive).collect())
}

fn failed(cause: impl std::fmt::Display) -> crate::Error {
    bad_input(format!("the solver failed, and no model was saved: {cause}"))
}

pub fn svm(samples: &[Sample], width: usize, job: &Job) -> Result<Plane> {
    let c = job.settings.real("c");
    if samples.len() > LINFA_SVM_SAMPLES {
        return Ok(hinge::solve(samples, width, c, 10.0, &mut rng(job.options.seed, [2, 0, 0])));
    }
    let params = linfa_svm::Svm::<f64, bool>::params().pos_neg_weights(c.into(), c.into()).linear_kernel().eps(1e-3);
    let svm = params.fit(&dense(samples, width)).map_err(failed)?;
    // linfa keeps the plane to itself, but gives its product with each axis.
    Ok(Plane {
        weights: Array2::eye(width).rows().into_iter().map(|axis| svm.weighted_sum(&axis) as f32).collect(),
        bias: -svm.rho as f32,
    })
}

pub fn logistic(samples: &[Sample], width: usize, job: &Job) -> Result<Plane> {
    let params = linfa_logistic::LogisticRegression::default().alpha(1.0 / f64::from(job.settings.real("c")));
    let model = params.fit(&dense(samples, width)).map_err(failed)?;
    let sign = if model.labels().pos.class { 1.0 } else { -1.0 };
    Ok(Plane {
        weights: model.params().iter().map(|weight| (sign * weight) as f32).collect(),
        bias: (sign * model.intercept()) as f32,
    })
}
