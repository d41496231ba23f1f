//! One side of a game: another program, or a variant of the engine in this process.

use std::time::Duration;

use anyhow::Result;
use gridplay::connect6::{Board, Engine};
use gridplay_lab::Variant;

use crate::process::Process;

#[derive(Debug)]
pub enum Player {
    Own(Engine),
    Other(Process),
}

impl Player {
    /// Starts the player that `description` names: the word `self` followed by a [`Variant`]'s
    /// settings, or else a command line.
    pub fn start(description: &str, setup: &[String]) -> Result<Self> {
        Ok(match description.split_once(' ').unwrap_or((description, "")) {
            ("self", settings) => Self::Own(settings.parse::<Variant>()?.engine()),
            _ => Self::Other(Process::start(description, setup)?),
        })
    }

    /// Plays a turn. Any error is a forfeit.
    pub fn play(&mut self, board: &mut Board, patience: Duration) -> Result<()> {
        let turn = match self {
            Self::Own(engine) => engine.best(board)?.turn(),
            Self::Other(process) => process.choose(board, patience)?,
        };
        Ok(board.play(turn)?)
    }
}
