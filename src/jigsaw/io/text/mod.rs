//! Piece lists, read and written, and layouts as text.

mod error;
mod fields;
mod heading;
mod read;
mod write;

pub use error::ParseError;
