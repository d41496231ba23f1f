//! `gridplay connect6`.

mod best;
mod botzone;
mod engine;
mod lines;
mod options;
mod play;
mod prove;
mod replay;
mod words;

use std::io;
use std::time::Duration;

use anyhow::Result;

use options::Strength;

/// Botzone allows a second for the whole process.
const BOTZONE_TIME: Duration = Duration::from_millis(800);

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Check a record, show its last position, or write it in another form
    Replay(replay::Args),
    /// Seek a win by double threats for the side to move
    Prove(prove::Args),
    /// Find the best turn, with its score and the expected line
    Best(best::Args),
    /// Play against the engine in the terminal
    Play(play::Args),
    /// Speak the protocol of Cloudict and the ConnectMore GUI
    Engine(Strength),
    /// Play one turn on Botzone's 15x15 board
    Botzone(Strength),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Replay(args) => args.run(),
            Self::Prove(args) => args.run(),
            Self::Best(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::Engine(strength) => {
                let engine = strength.engine(options::USUAL_TIME, gridplay::Limits::new());
                Ok(engine::serve(engine, io::stdin().lock(), io::stdout().lock())?)
            }
            Self::Botzone(strength) => {
                let engine = strength.engine(BOTZONE_TIME, gridplay::Limits::new());
                botzone::answer(&engine, io::stdin().lock(), io::stdout().lock())
            }
        }
    }
}
