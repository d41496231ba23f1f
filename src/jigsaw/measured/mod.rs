//! Assembly of pieces whose edges are measured, and so never fit exactly.

mod assembler;
mod assembly;
mod cost;
mod outlines;
mod search;
#[cfg(feature = "serde")]
mod stored;

pub use assembler::{Assembler, AssemblyError, AssemblyProgress, assemble};
pub use assembly::{Assembly, Seam};
pub use cost::EdgeCost;
pub use outlines::{Outline, OutlineError, Scan, ScanError};
