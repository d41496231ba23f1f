//! The cost of joining two sides, for pieces that are given as traced outlines.

mod colours;
mod offset;
mod order;
mod outline;
mod profile;
mod scan;

pub(crate) use order::is_closed;
pub use outline::{Outline, OutlineError};
pub use scan::{Scan, ScanError};
