//! The game itself: points, turns, the board and its threats. It knows no solver and no text form
//! of a game.
//!
//! [`Board`] checks that moves are legal and keeps the history. Under it, `lines` holds the stones
//! as bitboards, one for each row, column and diagonal, with a Zobrist hash and an incremental
//! count of the stones in every *run*, or window of six points. `threats` derives the threats and
//! their blocks from those counts.

pub(super) mod board;
mod board_builder;
pub(super) mod lines;
pub(super) mod point;
mod point_set;
mod rules;
mod run;
mod symmetry;
mod threats;

pub(super) use board::player_on;
pub use board::{Board, PlayError};
pub use board_builder::{Setup, SetupError};
pub use point::{NotationError, Point, Turn};
pub(super) use point::{POINTS, SIDE};
pub(super) use point_set::PointSet;
pub use rules::Connect6;
pub use run::Run;
pub use symmetry::Symmetry;
pub(super) use threats::ThreatSet;
pub use threats::Threats;

use crate::Player;

/// Black, who opens the game.
pub const BLACK: Player = Player::First;
/// White.
pub const WHITE: Player = Player::Second;
