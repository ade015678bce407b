//! Saving a long run, and resuming it to the very bytes that it would have given.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use burn::tensor::Device;

use super::{Best, State, Weights, to_matrix};
use crate::error::{Error, ErrorKind, Result};
use crate::file::{Header, Matrix, ModelFile, Precision, Writer};
use crate::models::store::Store;
use crate::ops;
use crate::train::Job;

pub struct Checkpoint<'a> {
    job: &'a Job<'a>,
    path: &'a Path,
    interval: Duration,
    saved: Instant,
    /// Stands in the header for the method, and differs for any other data, settings or starting weights.
    fingerprint: String,
}

impl<'a> Checkpoint<'a> {
    pub fn new(job: &'a Job<'a>, start: &Weights) -> Option<Self> {
        let (path, interval) = job.options.checkpoint.as_ref()?;
        let mut hasher = DefaultHasher::new();
        format!("{:?}", job.header).hash(&mut hasher);
        for lesson in job.training.iter().chain(&job.validation) {
            lesson.text.hash(&mut hasher);
            lesson.targets.iter().for_each(|target| [target.value, target.weight].map(f32::to_bits).hash(&mut hasher));
        }
        start.0.values().for_each(|tensor| tensor.to_data().as_bytes().hash(&mut hasher));
        let fingerprint = format!("checkpoint {:016x}", hasher.finish());
        Some(Self { job, path, interval: *interval, saved: Instant::now(), fingerprint })
    }

    /// Frozen weights are left out: they are the same at every start.
    pub fn save_if_due(&mut self, state: &State) -> Result<()> {
        if self.saved.elapsed() < self.interval {
            return Ok(());
        }
        let mut writer = Writer::default();
        for (name, [means, squares]) in &state.adam.moments {
            let mut save = |part: &str, values: Vec<f32>| {
                writer.matrix(&format!("{part}/{name}"), &Matrix { columns: values.len(), values }, Precision::F32)
            };
            save("means", means.clone());
            save("squares", squares.clone());
            save("now", to_matrix(state.weights.0[name].clone()).values);
            if let Some(best) = &state.best {
                save("best", to_matrix(best.weights.0[name].clone()).values);
            }
        }
        let mut config =
            vec![("epoch", state.epoch as f64), ("step", state.step as f64), ("steps", state.adam.steps as f64)];
        config.extend(state.best.iter().flat_map(|best| [("best-epoch", best.epoch as f64), ("best-loss", best.loss)]));
        let config = config.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let bytes = writer.finish(&Header { method: self.fingerprint.clone(), config, ..self.job.header.clone() });

        let write = || -> std::io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(std::path::absolute(self.path)?.with_file_name(""))?;
            file.write_all(&bytes)?;
            Ok(file.persist(self.path).map(drop)?)
        };
        write().map_err(|cause| Error::new(ErrorKind::Io, format!("cannot save {}: {cause}", self.path.display())))?;
        self.saved = Instant::now();
        Ok(())
    }

    /// Brings a fresh state up to the saved one, if there is one from this same run.
    pub fn resume(&self, state: &mut State) -> Result<()> {
        let Ok(bytes) = std::fs::read(self.path) else { return Ok(()) };
        let Some(file) = ModelFile::open(&bytes).ok().filter(|file| file.header.method == self.fingerprint) else {
            self.job.progress.note(&format!("{} is from another run, so this one starts afresh", self.path.display()));
            return Ok(());
        };
        let number = |name: &str| file.header.number(name);
        let names: Vec<_> = file.matrix_names().filter_map(|name| name.strip_prefix("now/")).collect();
        let values = |part: &str, name: &str| file.matrix(&format!("{part}/{name}")).map(|matrix| matrix.values);
        let restore = |part: &str| {
            let mut weights = state.weights.clone();
            for name in &names {
                let columns = weights.get(name, None, None)?.dims()[1];
                weights.0.insert((*name).to_owned(), ops::matrix(values(part, name)?, columns, &Device::flex()));
            }
            Ok::<_, Error>(weights)
        };
        if let Ok(epoch) = number("best-epoch") {
            state.best = Some(Best { epoch: epoch as usize, loss: number("best-loss")?, weights: restore("best")? });
        }
        state.weights = restore("now")?;
        for name in names {
            state.adam.moments.insert(name.to_owned(), [values("means", name)?, values("squares", name)?]);
        }
        (state.epoch, state.step, state.adam.steps) =
            (number("epoch")? as usize, number("step")? as usize, number("steps")? as usize);
        self.job.progress.note(&format!("resuming at epoch {}, step {}", state.epoch + 1, state.step));
        Ok(())
    }
}
