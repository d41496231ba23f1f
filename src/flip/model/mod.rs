//! Rules, boards and answers. Nothing here searches or reads text.
//!
//! `rules` holds a `wiring` (a stencil, or listed `buttons`) and a goal, checked by `builder`. A
//! `board` adds the lights, as a bit-sliced `grid`. An answer is a `solution` or a `witness`.

mod board;
pub(super) mod bounds;
mod builder;
mod buttons;
mod error;
mod grid;
pub(super) mod kernels;
mod rules;
mod solution;
mod traits;
mod wiring;
mod witness;

pub use board::Board;
pub use builder::RulesetBuilder;
pub(super) use builder::{Reach, check_colour_count};
pub(super) use buttons::Buttons;
pub use error::{BoardError, OrderMatters, PressError};
pub use grid::Grid;
pub(super) use grid::{check_size, depth};
pub use rules::{Goal, Ruleset};
pub use solution::Solution;
pub use traits::CellsLeft;
pub use wiring::Stencil;
pub(super) use wiring::Wiring;
pub use witness::{Impossible, Witness};
