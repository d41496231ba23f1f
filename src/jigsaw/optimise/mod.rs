//! The search for the layout with the most matched joins.
//!
//! `optimiser` has the options, and `portfolio` shares the limits out among these methods:
//!
//! 1. `greedy` grows a first layout in linear time.
//! 2. The exact solver gets a short turn, in case every join can be matched.
//! 3. A `beam` search lays the whole frame, in the order of cells that `successive_halving` picks.
//! 4. `lns`, a large neighbourhood search, lays a `patch` round the remaining faults at a time.
//!
//! All improve one `incumbent`. The search ends early only if that reaches the `upper_bound`, or a
//! beam has been wide enough to drop nothing.

mod beam;
mod greedy;
mod incumbent;
mod lns;
mod optimiser;
mod patch;
mod portfolio;
mod successive_halving;
mod upper_bound;

pub use incumbent::Improvement;
pub use optimiser::{Optimiser, best};
