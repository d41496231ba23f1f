//! A beam search that refills a patch of a layout, which may be the whole frame.
//!
//! The search fills the cells in a fixed order, and after each cell keeps only the states with the
//! highest score, called the rank. A state's rank is its `heuristic` value minus a penalty for each
//! lost join, which is a pair of adjacent cells whose edges do not match.
//!
//! - `plan` defines the memory layout of a state: a count for each edge colour of the `palette`,
//!   the `remaining` pieces, and the frontier. It also lists the `candidates` for each kind of
//!   cell.
//! - `search` builds one `layer` of states after another, each as large as `width` allows, and
//!   keeps `backpointers` to recover the best layout.
//! - `cutoff` estimates from a sample the lowest rank to keep. The `workers` can then build a layer
//!   with the `kernel` in one pass, with no sorting.

mod backpointers;
mod candidates;
mod cutoff;
mod heuristic;
mod kernel;
mod layer;
mod palette;
mod plan;
mod remaining;
mod search;
mod width;
mod workers;

pub(super) use plan::Plan;
pub(super) use search::{Report, Settings, max_width, run};
pub(super) use width::{Width, budget_left};
