//! `gridplay connect6`: a file for each subcommand, except that `wins` has both `prove` and
//! `solve`.
//!
//! `records` reads their input, which `charset` decodes, and `lines` reads the input of those that
//! are interactive. `strength` has the engine's options, and `words` the shared parts of the
//! output.

mod annotate;
mod best;
mod botzone;
mod charset;
mod engine;
mod lines;
mod play;
mod records;
mod replay;
mod strength;
mod wins;
mod words;

use anyhow::Result;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Check a record, show its last position, or write it in another form
    Replay(replay::Args),
    /// Seek a win by double threats for the side to move
    Prove(wins::ProveArgs),
    /// Seek any forced win for the side to move, with a strategy that proves it
    Solve(wins::SolveArgs),
    /// Find the best turn, with its score and the expected line
    Best(best::Args),
    /// Mark a game's mistakes and missed wins in SGF comments, and plot the winning chances
    Annotate(annotate::Args),
    /// Play against the engine in the terminal
    Play(play::Args),
    /// Speak the protocol of Cloudict, the ConnectMore GUI and the SAU platform
    Engine(engine::Args),
    /// Play one turn on Botzone's 15x15 board
    Botzone(botzone::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Replay(args) => args.run(),
            Self::Prove(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Best(args) => args.run(),
            Self::Annotate(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::Engine(args) => args.run(),
            Self::Botzone(args) => args.run(),
        }
    }
}
