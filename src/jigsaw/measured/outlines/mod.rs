//! The cost for pieces that are known by their outlines.

mod outline;
mod poses;
mod profile;
mod scan;
mod svg;

pub use outline::{Outline, OutlineError};
pub use scan::{Scan, ScanError};
