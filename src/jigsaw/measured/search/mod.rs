//! Greedy placement with restarts, after Pomeranz, Shemesh and Ben-Shahar.
//!
//! `nearest_mates` lists each side's best mates, and `calibration` learns from them what a true join
//! costs. `growth` extends a `partial_assembly` from one piece, and `bounds` finds the frame round
//! it. The `placer` lifts the doubtful parts and grows them again, for as long as the score improves.

mod bounds;
mod calibration;
mod finish;
mod growth;
mod kd_tree;
mod metered_cost;
mod nearest_mates;
mod partial_assembly;
mod placer;

pub(super) use metered_cost::Halt;
pub(super) use placer::{Placer, Rules};
