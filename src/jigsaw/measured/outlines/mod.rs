//! The cost for pieces that are known by their outlines.

mod arrangement;
mod colours;
mod offset;
mod order;
mod outline;
mod poses;
mod profile;
mod scan;
mod svg;

pub(super) use arrangement::Arrangement;
pub use outline::{Outline, OutlineError};
pub use scan::{Scan, ScanError};
