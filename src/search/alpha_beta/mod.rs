//! Alpha-beta search: to a depth with a scorer, or to the end of the game with none.
//!
//! The depth-limited search (`builder`) deepens iteratively, and gives an `analysis`. Each depth is
//! a principal variation search (`pvs`), whose moves are ordered by the table's move, static
//! evaluations and killer moves. A `cursor` keeps the state, the scorer and the meter in step, and
//! runs the quiescence search.
//!
//! The exact `solver` narrows the value down by a series of `null_window` searches, as MTD(f) does.
//! Both searches use the `transposition` table and the bounds of a `window`.

mod analysis;
mod builder;
mod cursor;
mod null_window;
mod pvs;
mod solver;
mod transposition;
mod window;

pub use analysis::Analysis;
pub use builder::{AlphaBeta, Session, alpha_beta};
pub(super) use cursor::MAX_NOISY_MOVES;
pub use solver::{Solution, Solver, Verdict, solve};
