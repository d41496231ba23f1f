//! Monte Carlo tree search.
//!
//! With random playouts it is UCT (Kocsis and Szepesvári, 2006), and with a scorer PUCT, as in
//! AlphaZero. Both back up proved results as MCTS-Solver does (Winands, Björnsson and Saito, 2008).
//! Threads share one `tree` under a lock, kept apart by virtual loss. Each `worker` plays the moves
//! and evaluates the leaf outside that lock.

mod analysis;
mod builder;
mod params;
mod tree;
mod worker;

pub use analysis::MctsAnalysis;
pub use builder::{Mcts, mcts};
