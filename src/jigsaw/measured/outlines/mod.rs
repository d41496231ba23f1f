//! The cost for pieces that are known by their outlines.

mod outline;
mod picture;
mod plane;
mod poses;
mod profile;
mod scan;

pub use outline::{Outline, OutlineError};
pub use scan::{Scan, ScanError};
