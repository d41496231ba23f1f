//! The trait that says how badly two sides fit, and its two implementations.
//!
//! - `outlines/` is the cost for traced pieces: the gap after a Procrustes alignment, with a
//!   discrete cosine transform as the descriptor, and the colours along the sides.
//! - `tiles` is the cost for a photograph in square tiles: Mahalanobis gradient compatibility.

mod edge_cost;
mod outlines;
mod tiles;

pub use edge_cost::EdgeCost;
pub(super) use edge_cost::Features;
pub(crate) use outlines::is_closed;
pub use outlines::{Outline, OutlineError, Scan, ScanError};
pub use tiles::{Tiles, TilesError};
