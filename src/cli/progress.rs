//! A progress bar for training. It draws only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};

use super::output;

const STEPS: u64 = 10_000;

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left").expect("the template is valid");
        Self(if output::is_quiet() { ProgressBar::hidden() } else { ProgressBar::new(STEPS).with_style(style) })
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

impl peerhint::train::Progress for Bar {
    fn advance(&self, stage: &str, done: f64) {
        let position = (done * STEPS as f64) as u64;
        if position < self.0.position() || self.0.message() != stage {
            self.0.reset();
            self.0.set_message(stage.to_owned());
        }
        self.0.set_position(position);
    }

    fn note(&self, message: &str) {
        self.0.suspend(|| output::note(message));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}
