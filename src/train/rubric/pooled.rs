//! An LSTM whose states are averaged and mapped to a score (Taghipour and Ng 2016), by least squares.

use rand::seq::SliceRandom;

use super::shards::{self, Lesson, Task};
use crate::error::Result;
use crate::file::Writer;
use crate::models::layers::Dense;
use crate::models::stack::mean;
use crate::ops::{self, Activation, Segments};
use crate::rubric::network::Network;
use crate::train::neural::{self, Adam, Weights};
use crate::train::rng;

const BATCH: usize = 16;

pub fn fit(task: Task, lessons: &[Lesson]) -> Result<Writer> {
    let ((mut start, width), head) = (task.start(), format!("{}.head", task.name));
    start.dense(&head, width, 1);
    let (mut weights, mut adam) = (start.weights, Adam::default());
    let centre = lessons.iter().map(|lesson| lesson.position).sum::<f32>() / lessons.len() as f32;
    weights.0.insert(format!("{head}.bias"), ops::matrix(vec![centre], 1, &task.table.device()));
    let forward = |weights: &Weights, texts: &[&[u32]]| {
        let (states, segments) =
            Network::new(weights, task.name, task.architecture, task.table)?.states(task.table, texts);
        let positions = Dense::new(weights, &head, width, 1)?.forward(&mean(&states, &segments), Activation::Identity);
        Ok((positions, Segments::from_lengths(texts.iter().map(|_| 1))))
    };

    let (epochs, mut lessons) = (task.settings.count("pooled-epochs"), lessons.to_vec());
    let steps = epochs * lessons.len().div_ceil(BATCH);
    for epoch in 0..epochs {
        lessons.shuffle(&mut rng(task.seed, [5, epoch as u64, 0]));
        for batch in lessons.chunks(BATCH) {
            let texts: Vec<_> = batch.iter().map(|lesson| lesson.words).collect();
            let gradients = shards::gradients(&weights, &texts, &forward, |outputs| {
                for (output, lesson) in outputs.iter_mut().zip(batch) {
                    output.values[0] = (output.values[0] - lesson.position) / BATCH as f32;
                }
            })?;
            let rate = task.settings.real("pooled-rate") * neural::schedule((adam.steps as f32 + 0.5) / steps as f32);
            shards::step(&mut adam, &mut weights, gradients, rate)?;
        }
    }
    let mut writer = Writer::default();
    neural::write(weights, &mut writer);
    Ok(writer)
}
