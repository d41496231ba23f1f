//! Turns the options on time and memory into [`Limits`].

use std::time::Duration;

use gridplay::Limits;

use crate::interrupt::interrupt_token;

#[derive(Debug, clap::Args)]
pub struct LimitOptions {
    /// Stop after S seconds on each puzzle
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Keep the solver's tables within MB mebibytes
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    memory: usize,
}

impl LimitOptions {
    /// The limits for solving one puzzle. The time limit is `--seconds`, or else `default_time`;
    /// with neither, the effort is unbounded.
    pub fn of_case(&self, default_time: Option<Duration>) -> Limits {
        let effort = match self.seconds.or(default_time) {
            Some(time) => Limits::new().time(time),
            None => Limits::unlimited(),
        };
        effort.memory(self.memory.saturating_mul(1 << 20)).cancel(interrupt_token())
    }
}

#[derive(Debug, clap::Args)]
pub struct Workers {
    /// Use up to N threads; the flip commands always use one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_threads)]
    pub threads: usize,
    /// The seed of every random choice; `jigsaw count` and `connect6 solve` do not depend on it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a number of seconds, such as 10 or 0.5")
}

fn parse_threads(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|threads| (1..=256).contains(threads)).ok_or("give 1 to 256 threads")
}
