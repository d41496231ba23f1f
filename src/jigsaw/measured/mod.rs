//! Assembly of pieces whose edges are measured, and so never fit exactly.
//!
//! An [`EdgeCost`] says how badly two sides fit, and the [`Assembler`] turns that into an
//! [`Assembly`]. It is a heuristic, and proves nothing.
//!
//! - `search/` is the assembler. A k-d tree finds each side's nearest mates, best buddies calibrate
//!   the cost, and greedy placement grows a block, whose doubtful parts are lifted and regrown.
//! - `outlines/` is the cost for traced pieces: the gap after a Procrustes alignment, with a
//!   discrete cosine transform as the descriptor. It also draws them.

mod assembler;
mod assembly;
mod cost;
mod error;
mod outlines;
mod plane;
mod progress;
mod search;
#[cfg(feature = "serde")]
pub(super) mod stored;

pub use assembler::{Assembler, assemble};
pub use assembly::{Assembly, Seam};
pub use cost::EdgeCost;
pub use error::AssemblyError;
pub use outlines::{Outline, OutlineError, Scan, ScanError};
pub use progress::AssemblyProgress;
