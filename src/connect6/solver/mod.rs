//! Proves any forced win, by Wu and Lin's relevance-zone-oriented proof search.
//!
//! After a turn that makes no threat, the defender has some 60,000 replies. A win against a pass
//! (null move) also holds against every reply outside that win's *relevance zone*, and a win
//! against one stone holds against most second stones. So a few hundred wins cover all the replies.
//!
//! - `strategy` is the result, a DAG of `node`s. `listing` flattens it, and `stored` is its `serde`
//!   form.
//! - `checker` verifies that a node wins. It derives each relevance `zone`, and removes the
//!   `defences` that a reply covers.
//! - `search` is the AND/OR search, which proposes nodes to the checker: first those that won
//!   before, then the prover's wins by double threats, then the book's turn and the engine's best
//!   turns. `cover` chooses the defences to search, and `params` has the tuned constants.
//! - `builder` is the public API, and runs the iterative deepening.

mod builder;
mod checker;
mod cover;
mod defences;
mod error;
mod listing;
mod node;
mod params;
mod search;
#[cfg(feature = "serde")]
mod stored;
mod strategy;
mod zone;

pub use builder::{Solver, SolverProgress, Verdict, solve};
pub use error::StrategyError;
pub use strategy::Strategy;
