//! The cost for pieces that are known by their outlines.

mod colours;
mod offset;
mod order;
mod outline;
mod profile;
mod scan;

pub(crate) use order::is_closed;
pub use outline::{Outline, OutlineError};
pub use scan::{Scan, ScanError};
