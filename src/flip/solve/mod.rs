//! The solvers of flip puzzles. `solver` picks a method for each board, and `solutions` enumerates
//! all solutions of a board.
//!
//! - `linear` finds some solution or a witness, by light chasing and Gaussian elimination.
//! - `min_weight` turns some solution into one with the fewest presses: minimum-weight decoding.
//! - `lit_only` orders the presses where only lit cells can be pressed: greedily, then by IDA*.
//! - `bfs` is breadth-first search, which tests also use as the oracle for the other methods.
//! - `hint` turns solutions into hints that cannot cycle.
//!
//! Every search runs as a `job`, which counts its work on a `Meter` and reports its solutions.

pub(super) mod bfs;
pub(super) mod hint;
pub(super) mod job;
pub(super) mod linear;
mod lit_only;
mod min_weight;
pub(super) mod solutions;
pub(super) mod solver;
mod union_find;
