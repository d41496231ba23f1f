//! Shows on a terminal how a long run is getting on.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const STEPS: u64 = 1000;
/// Quicker runs show nothing.
const QUIET_START: Duration = Duration::from_millis(300);

/// A line on standard error that is drawn only on a terminal, and cleared when dropped.
#[derive(Debug)]
pub struct Progress(ProgressBar);

impl Progress {
    /// For work whose share that is done is known.
    pub fn bar() -> Self {
        Self::with_template("{elapsed} [{bar:30}] {percent}% {wide_msg}")
    }

    /// For work of unknown length.
    pub fn spinner() -> Self {
        Self::with_template("{elapsed} {spinner} {wide_msg}")
    }

    fn with_template(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates above are valid");
        Self(ProgressBar::new(STEPS).with_style(style.progress_chars("=> ")))
    }

    /// `done` runs from 0 to 1; a spinner ignores it.
    pub fn show(&self, done: f64, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() && self.0.elapsed() >= QUIET_START {
            self.0.set_position((done * STEPS as f64) as u64);
            self.0.set_message(message());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
