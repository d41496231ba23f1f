//! The game itself: points, turns, the board and its threats. It knows no solver and no text form
//! of a game.
//!
//! [`Board`] checks play and keeps the history. Under it, `lines` holds the stones as bitboards, one
//! for each row, column and diagonal, with an incremental count of the stones in every run of six
//! and a Zobrist hash. `threats` reads the threats and their blocks off those counts.

pub(super) mod board;
pub(super) mod lines;
pub(super) mod point;
pub(super) mod rules;
pub(super) mod run;
pub(super) mod setup;
pub(super) mod threats;

use crate::Player;

/// Black, who opens the game.
pub const BLACK: Player = Player::First;
/// White.
pub const WHITE: Player = Player::Second;
