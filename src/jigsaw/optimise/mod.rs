//! The search for the layout with the most matched joins.
//!
//! `optimiser` has the options, and `portfolio` divides the time and nodes among these methods:
//!
//! 1. `greedy` builds a first layout in linear time.
//! 2. The exact solver gets a short turn, in case every join can be matched.
//! 3. A `beam` search fills the whole frame, in the cell order that `successive_halving` picks.
//! 4. `lns`, a large neighbourhood search, refills one `patch` at a time around the mismatches.
//!
//! All of them improve one `incumbent`, the best layout so far. The search ends before its limits
//! only if the incumbent reaches an upper bound, or a beam was wide enough to be exhaustive.

mod beam;
mod greedy;
mod incumbent;
mod lns;
mod optimiser;
mod patch;
mod portfolio;
mod successive_halving;

pub use incumbent::Improvement;
pub use optimiser::{Optimiser, best};
