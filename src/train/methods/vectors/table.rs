//! Choosing a network's vocabulary, and reducing pretrained vectors to its width.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};
use nalgebra::DMatrix;

use crate::error::Result;
use crate::features::Vocabulary;
use crate::file::Matrix;
use crate::ops;
use crate::train::Job;
use crate::train::lessons::{MIN_COMMENTS, comment_counts};
use crate::train::neural::to_matrix;
use crate::train::pretrained::WordVectors;

/// The root mean square of the numbers in a projected vector.
const SPREAD: f32 = 0.4;

/// The commonest pretrained entries, and common words that have none. Those start as the mean of their pieces.
pub fn choose(job: &Job) -> Result<WordVectors> {
    let size = job.settings.count("vocabulary");
    let forms: BTreeMap<_, _> =
        comment_counts(&job.training, |comment| comment.tokens().iter().map(|token| comment.form(token))).collect();
    // A rare word must not earn its entry a place, which would show that someone wrote it.
    let is_used = |entry: &str| forms.get(entry).is_some_and(|&count| count >= MIN_COMMENTS) || entry.contains('\'');
    let WordVectors { mut entries, mut table } = WordVectors::load(job.options, &is_used, size, job.progress)?;

    let vocabulary = Vocabulary::new(entries.iter().map(String::as_str));

    let mut uses = vec![0; entries.len()];
    for (form, count) in forms {
        let mut rows = Vec::new();
        vocabulary.split(form, &mut rows);
        rows.iter().for_each(|&row| uses[row as usize] += count);
        if count >= 2 * MIN_COMMENTS && !vocabulary.knows(form) && form.chars().all(|c| c.is_alphabetic() || c == '\'')
        {
            let mean = |column: usize| {
                rows.iter().map(|&row| table.row(row as usize)[column]).sum::<f32>() / rows.len() as f32
            };
            table.values.extend((0..table.columns).map(mean).collect::<Vec<_>>());
            entries.push(form.to_owned());
            uses.push(count);
        }
    }

    // Single characters stay, so that any word can be spelt. Ties go to the source's order, which is by frequency.
    let is_character = |row: usize| entries[row].strip_prefix("##").unwrap_or(&entries[row]).len() == 1;
    let mut rows: Vec<_> = (1..entries.len()).collect();
    rows.sort_by_key(|&row| Reverse((is_character(row), Some(uses[row]).filter(|&uses| uses >= MIN_COMMENTS))));
    rows.truncate(size - 1);
    // In alphabetical order the entries compress better.
    rows.sort_by_key(|&row| &entries[row]);
    rows.insert(0, Vocabulary::UNKNOWN as usize);
    Ok(WordVectors {
        entries: rows.iter().map(|&row| entries[row].clone()).collect(),
        table: Matrix {
            values: rows.iter().flat_map(|&row| table.row(row)).copied().collect(),
            columns: table.columns,
        },
    })
}

/// The vectors centred and scaled, and the projection onto their first `width` principal components.
pub fn principal_components(table: Matrix, width: usize) -> (Tensor<2>, Tensor<2>) {
    let (rows, n, device) = (table.rows(), table.columns, Device::flex());
    let table = ops::matrix(table.values, n, &device);
    let centred = table.clone() - table.mean_dim(0);
    let covariance = to_matrix(centred.clone().transpose().matmul(centred.clone()) / rows as f32);
    let eigen = DMatrix::from_iterator(n, n, covariance.values.into_iter().map(f64::from)).symmetric_eigen();

    let mut axes: Vec<_> = (0..n).collect();
    axes.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    axes.truncate(width);
    let variance = axes.iter().map(|&axis| eigen.eigenvalues[axis]).sum::<f64>() / axes.len() as f64;
    let projection =
        (0..n).flat_map(|row| axes.iter().map(move |&axis| (row, axis))).map(|at| eigen.eigenvectors[at] as f32);
    (centred * (SPREAD / variance.sqrt().max(1e-6) as f32), ops::matrix(projection.collect(), axes.len(), &device))
}
