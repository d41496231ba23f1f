//! Proves any forced win, by Wu and Lin's relevance-zone-oriented proof search.
//!
//! After a quiet turn the defender has some 60,000 defences. A win against the pass holds against all
//! that keep out of its *relevance zone*, and a win against one stone against most second stones, so a
//! few hundred wins cover them all.
//!
//! - `strategy` is the result, made of `node`s; `listing` and `stored` number and store them.
//! - `checker` decides whether a node wins. It derives each `zone`, and strikes out the `defences`
//!   that a reply covers.
//! - `search` guesses nodes for the checker: those that won before, then the prover's double threats,
//!   then the book's turn or the engine's best ones. `cover` chooses the defences to search, and
//!   `params` has the tuned constants.
//! - `builder` is the public call, and deepens iteratively.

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
