//! The text forms: boards with their rules, bare grids, and Simon Tatham's game IDs.

mod error;
mod options;
mod pieces;
mod read;
mod rows;
#[cfg(feature = "serde")]
mod stored;
mod tatham;
mod write;

pub use error::ParseError;
pub use tatham::TathamError;
pub(super) use write::write_rows;
