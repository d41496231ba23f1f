//! The search for the layout with the most matched joins.
//!
//! A campaign starts from a draft, gives the exact solver a short turn, and then runs beams: over
//! the whole frame where that fits, and over patches round the faults that remain.

mod beam;
mod campaign;
mod ceiling;
mod draft;
mod flats;
mod matching;
mod optimiser;
mod order;
mod passes;
mod patch;
mod repair;

pub use optimiser::{Improvement, Optimiser, best};
