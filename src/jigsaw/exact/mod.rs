//! The exact solver: backtracking over piece types in a fixed order of cells.
//!
//! `solver` has the options, and `solve`, `count` and `enumerate` the verbs; `hint` builds
//! on `solve` to help a player. A jigsaw in which each
//! edge has one partner needs no search, and goes to `unique_edges`. For any other:
//!
//! 1. `order_selection` ranks the orders of cells by successive halving on estimates of the size
//!    of their trees, and `plan` says what is known on reaching each cell of an order.
//! 2. `tasks` cuts the tree at a shallow depth, for threads and for each `shard`.
//! 3. Each of the `workers` has a `task_runner`, which hands task after task to an `engine`: the
//!    branchless `batch` search if the puzzle is small, and otherwise the plain `dfs`.
//! 4. `solve` also spends part of its time on randomised `restarts` on Luby's schedule, and
//!    collects solutions in `finds`.

mod batch;
mod count;
mod dfs;
mod engine;
mod enumerate;
mod finds;
mod hint;
mod order_selection;
mod plan;
mod progress;
mod restarts;
mod shard;
mod solve;
mod solver;
mod task_runner;
mod tasks;
mod unique_edges;
mod workers;

pub use enumerate::Solutions;
pub use hint::Hint;
pub use progress::Progress;
pub use shard::{Shard, ShardError};
pub use solver::{Solver, solve};
