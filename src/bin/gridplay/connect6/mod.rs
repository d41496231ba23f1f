//! `gridplay connect6`.

mod engine;

use std::io;
use std::time::Duration;

use gridplay::Limits;
use gridplay::connect6::Engine;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Speak the protocol of Cloudict and the ConnectMore GUI
    Engine {
        /// Think for MS milliseconds a turn
        #[arg(long, value_name = "MS", default_value_t = 1000)]
        millis: u64,
        /// Use N threads
        #[arg(long, value_name = "N", default_value_t = 1)]
        threads: usize,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        let Self::Engine { millis, threads } = self;
        let limits = Limits::new().time(Duration::from_millis(millis));
        let engine = Engine::new().limits(limits).threads(threads);
        Ok(engine::serve(&engine, io::stdin().lock(), io::stdout().lock())?)
    }
}
