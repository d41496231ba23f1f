//! Assembly of pieces whose edges are measured, and so never fit exactly.
//!
//! An [`EdgeCost`] says how badly two sides fit, and the [`Assembler`] turns that into an
//! [`Assembly`]. It is a heuristic, and proves nothing.
//!
//! - `search/` is the assembler: greedy placement and large neighbourhood search, on scores that come
//!   from the costs' ranks. A `kd_tree` finds each side's likeliest mates.
//! - `outlines/` is the cost for traced pieces: the gap after a Procrustes alignment, with a
//!   discrete cosine transform as the descriptor, and the colours along the sides. It also draws them.
//! - `sheets/` traces the outlines of loose pieces in an `image`, and draws the answer from its pixels.
//! - `tiles` is the cost for a photograph in square tiles: Mahalanobis gradient compatibility.

mod assembler;
mod assembly;
mod cost;
mod error;
mod image;
mod kd_tree;
mod outlines;
mod plane;
mod progress;
mod search;
mod sheets;
#[cfg(feature = "serde")]
pub(super) mod stored;

mod tiles;

pub use assembler::{Assembler, assemble};
pub use assembly::{Assembly, Seam};
pub use cost::EdgeCost;
pub use error::AssemblyError;
pub use image::{Image, ImageError};
pub use outlines::{Outline, OutlineError, Scan, ScanError};
pub use progress::AssemblyProgress;
pub use sheets::{
    ContourError, Sheet, Sheets, SheetsError, Source, Stray, StrayKind, TraceProgress, Tracer,
    trace,
};
pub use tiles::{Tiles, TilesError};
