//! The flip game and the Lights Out family.
//!
//! A press advances some lights by one colour, and the aim is to bring all of them to a goal.
//!
//! ```
//! use gridplay::{Outcome, flip};
//!
//! let board: flip::Board = "bwwb/bbwb/bwwb/bwww".parse()?;
//! match flip::solve(&board) {
//!     Outcome::Solved(solution) => assert_eq!(solution.presses(), 4),
//!     Outcome::Unsolvable(why) => panic!("impossible: {why}"),
//!     Outcome::Stopped { reason, .. } => panic!("undecided: {reason}"),
//! }
//! # Ok::<(), flip::ParseError>(())
//! ```
//!
//! - A [`Ruleset`] is what never changes: any rectangle, with holes or as a torus; a [`Stencil`] or
//!   any wiring of buttons, with steps; 2 to 10 colours; a [`Goal`]; and whether only lit cells can be pressed.
//! - A [`Board`] is a ruleset and its lights. It can be pressed, edited, read, written and drawn.
//! - [`solve`] gives the fewest presses, or a [`Witness`] that there is no solution. A [`Solver`]
//!   also gives any solution, a hint, the number of solutions, all of them, and the nullity.
//! - A [`Generator`] makes solvable boards from a seed, also with an exact number of presses, and
//!   packs of [`Levels`] that differ up to symmetry.
//!
//! A ruleset is a [`Puzzle`](crate::Puzzle) whose states are [`Grid`]s, so it also works with the
//! generic [`search`](crate::search)es, with [`CellsLeft`] as its scorer. Presses go round in
//! circles, so a backtracking search needs a depth.
//!
//! This module needs the feature `flip`, which is on by default. [Formats](crate::formats#flip-boards) has
//! its text and `serde` forms.
//!
//! Which of equally short solutions is found, which witness, the order of [`Solutions`] and the
//! nodes that a search takes may change between releases. Text forms and seeds will not.

mod generator;
mod io;
mod model;
mod solve;

pub use generator::{GenerateError, Generator, Levels};
pub use io::error::{ParseError, TathamError};
pub use model::{
    Board, BoardError, CellsLeft, Goal, Grid, Impossible, OrderMatters, PressError, Ruleset,
    RulesetBuilder, Solution, Stencil, Witness,
};
pub use solve::hint::hint;
pub use solve::job::Progress;
pub use solve::solutions::Solutions;
pub use solve::solver::{Method, Solver, solve};
