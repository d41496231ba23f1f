//! Solvers for puzzles and board games.

// Each game uses only a part of the private helpers.
#![cfg_attr(
    not(all(feature = "flip", feature = "jigsaw", feature = "connect6", feature = "parallel")),
    allow(dead_code)
)]

mod count;
mod grid;
mod limits;
mod meter;
mod outcome;
mod player;
mod random;
mod score;
mod svg;
mod text;
mod threads;
mod traits;

#[cfg(feature = "connect6")]
pub mod connect6;
#[cfg(feature = "flip")]
pub mod flip;
#[cfg(feature = "jigsaw")]
pub mod jigsaw;
pub mod search;

pub use count::{Count, ParseCountError};
pub use grid::{Cell, ParseSizeError, Size};
pub use limits::{Cancel, Limits, Stop};
pub use outcome::Outcome;
pub use player::{Player, Status};
pub use score::Score;
pub use traits::{Game, IllegalMove, Puzzle, Rules, Scorer, Undo};
