//! Connect6: a board, a line scorer, a prover of forced wins and an engine.

mod board;
mod engine;
mod line_scorer;
mod lines;
mod picture;
mod point;
mod proof;
mod prover;
mod record;
mod rules;
mod run;
mod setup;
mod threats;

pub use board::{Board, PlayError};
pub use engine::{Analysis, Choice, Engine, Level, best};
pub use line_scorer::LineScorer;
pub use point::{NotationError, Point, Turn};
pub use proof::{Proof, ProofError};
pub use prover::{Prover, ProverProgress, prove};
pub use record::{Form, ParseError, Record, WriteError};
pub use rules::Connect6;
pub use run::Run;
pub use setup::{Setup, SetupError};
pub use threats::Threats;

use crate::Player;

/// Black, who opens the game.
pub const BLACK: Player = Player::First;
/// White.
pub const WHITE: Player = Player::Second;
