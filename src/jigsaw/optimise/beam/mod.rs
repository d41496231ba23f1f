//! A beam search that lays a patch of a layout again.
//!
//! It fills the cells in a fixed order, and keeps after each only the states of highest rank. A
//! state's rank is its `heuristic` value less a price for each join that it has lost.
//!
//! - `plan` lays out a state: tallies of the colours of the `palette`, the `remaining` pieces and
//!   the frontier. It also lists the `candidates` for each sort of cell.
//! - `search` goes from `layer` to layer, as `width` allows, and keeps `backpointers`.
//! - `cutoff` estimates from a sample the rank that makes the cut, so that the `workers` make a
//!   layer with the `kernel` in one pass, with no sorting.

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
pub(super) use width::{Width, left};
