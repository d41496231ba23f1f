//! The text forms: boards with their rules, bare grids, and Simon Tatham's game IDs.

mod error;
mod options;
mod pieces;
mod read;
mod rows;
mod tatham;
mod write;

pub use error::ParseError;
pub use tatham::TathamError;
pub(super) use write::write_rows;

#[cfg(feature = "serde")]
crate::text::serde_as_text!(super::Board);
#[cfg(feature = "serde")]
crate::text::serde_as_text!(super::Grid);
#[cfg(feature = "serde")]
crate::text::serde_as_text!(super::Goal);
#[cfg(feature = "serde")]
crate::text::serde_as_text!(super::Stencil);
