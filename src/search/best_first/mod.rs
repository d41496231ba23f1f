//! Best-first search: A\* (Hart, Nilsson and Raphael, 1968), and Dijkstra's algorithm (1959), which
//! is A\* without a heuristic.
//!
//! `astar` stops at the first solved state, `all_paths` goes on until it has every equally cheap
//! solution, and `distances` visits every reachable state. Each expands a `frontier`, whose
//! `open_list` becomes a `radix_heap` once it is long.

mod all_paths;
mod astar;
mod distances;
mod frontier;
mod open_list;
mod radix_heap;

pub use all_paths::{AllPaths, CheapestPaths, Cycle, cheapest_paths, count_paths};
pub use astar::{AStar, astar, dijkstra};
pub use distances::{DistanceMap, Distances, Reach, distances, reach};
pub(super) use frontier::NoEstimate;
