//! A progress bar or spinner for long runs.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// The resolution of the progress bar: the position that means done.
const STEPS: u64 = 1000;
/// How long the work must run before progress is shown, so that quick commands do not flicker.
const QUIET_START: Duration = Duration::from_millis(300);

/// A line on standard error that is drawn only on a terminal, and cleared when dropped.
#[derive(Debug)]
pub struct Progress(ProgressBar);

impl Progress {
    /// A progress bar, for work that knows what fraction of it is done.
    pub fn bar() -> Self {
        Self::with_template("{elapsed} [{bar:30}] {percent}% {wide_msg}")
    }

    /// A spinner, for work of unknown length.
    pub fn spinner() -> Self {
        Self::with_template("{elapsed} {spinner} {wide_msg}")
    }

    fn with_template(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates above are valid");
        Self(ProgressBar::new(STEPS).with_style(style.progress_chars("=> ")))
    }

    /// Updates the display. `done` is the finished fraction of the work, from 0 to 1; a spinner
    /// ignores it.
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
