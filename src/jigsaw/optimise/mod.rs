//! The search for the layout with the most matched joins.
//!
//! A campaign starts from a draft, gives the exact solver a short turn, and then runs beams: over
//! the whole frame where that fits, and over patches round the faults that remain. It ends early
//! only if a layout reaches the ceiling, or a beam has been wide enough to drop nothing.

mod beam;
mod campaign;
mod ceiling;
mod draft;
mod flats;
mod optimiser;
mod order;
mod passes;
mod patch;
mod repair;

pub use optimiser::{Improvement, Optimiser, best};
