//! Assembly of pieces whose edges are measured, and so never fit exactly.
//!
//! An [`EdgeCost`] says how badly two sides fit, and the [`Assembler`] turns that into an
//! [`Assembly`]. It is a heuristic, and proves nothing.
//!
//! - `costs/` has that trait, and its implementations for traced outlines and for square tiles.
//! - `assembler/` is greedy placement and large neighbourhood search, on scores that come from the
//!   costs' ranks. A `kd_tree` finds each side's likeliest mates.

mod assembler;
mod assembly;
mod costs;
mod error;
mod image;
mod kd_tree;
pub(super) mod plane;

pub use assembler::{Assembler, AssemblyProgress, assemble};
pub use assembly::{Assembly, AssemblyStatus, Seam};
pub(super) use costs::is_closed;
pub use costs::{EdgeCost, Outline, OutlineError, Scan, ScanError, Tiles, TilesError};
pub use error::AssemblyError;
pub use image::{Image, ImageError};
