//! The exact solver: backtracking over piece types, with the cells filled in a fixed order.
//!
//! `solver` has the options and the public methods. `solve` looks for one solution or for a second,
//! `enumerate` lists them all, and `hint` builds on `solve` to help a player. A jigsaw in which
//! each edge has only one partner is assembled by `unique_edges`, with no search. Otherwise:
//!
//! 1. `order_selection` ranks the cell orders by successive halving on estimates of their search
//!    trees' sizes, and `plan` precomputes the constraints on each cell of an order.
//! 2. `tasks` splits the tree at a shallow depth into subtrees, for threads and for each `shard`.
//! 3. Each of the `workers` takes subtrees from the queue and searches them with an `engine`: the
//!    branchless `batch` search if the puzzle is small, and otherwise the plain `dfs`.
//! 4. `solve` also spends part of its time on randomised `restarts` on the Luby schedule.

mod batch;
mod dfs;
mod engine;
mod enumerate;
mod hint;
mod order_selection;
mod plan;
mod restarts;
mod shard;
mod solve;
mod solver;
mod tasks;
mod unique_edges;
mod workers;

pub use enumerate::Solutions;
pub use hint::Hint;
pub use shard::{Shard, ShardError};
pub use solver::{Solver, solve};
pub use workers::Progress;
