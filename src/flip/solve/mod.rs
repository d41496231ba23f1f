//! The solvers. `solver` picks one for each board, and `solutions` lists what `linear` finds.
//!
//! - `linear` finds some solution or a witness, by light chasing and Gaussian elimination.
//! - `min_weight` turns some solution into one with the fewest presses: minimum-weight decoding.
//! - `lit_only` orders the presses where only lit cells can be pressed: greedily, then by IDA*.
//! - `bfs` is breadth-first search, and the oracle for the others.
//! - `hint` turns their solutions into hints that cannot go round in circles.
//!
//! All count their work on the core's `Meter`. Those that find solutions tell `progress` of them.

pub(super) mod bfs;
mod hint;
pub(super) mod linear;
mod lit_only;
mod min_weight;
pub(super) mod progress;
pub(super) mod solutions;
pub(super) mod solver;
mod union_find;
