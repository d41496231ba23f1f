//! Best-first search: A\* (Hart, Nilsson and Raphael, 1968), and Dijkstra's algorithm (1959), which
//! is A\* without a heuristic.
//!
//! `astar` stops at the first solved state, and `distances` goes on through all. Both expand a
//! `frontier`, whose open list is a `radix_heap`.

mod astar;
mod distances;
mod frontier;
mod radix_heap;

pub use astar::{AStar, astar, dijkstra};
pub use distances::{DistanceMap, Distances, distances};
