//! Piece lists, read and written, and layouts as text.
//!
//! `read` takes a list in three steps: the `rules` wherever they stand, the `preamble` of titles
//! and a heading, and then the `pieces`. Those are plain lines, the rows of a `table`, or a `link`.
//! An edge is a number, or one of the `names`. `doubts` are notes on the list as a whole.

mod doubts;
mod error;
mod fields;
mod heading;
mod link;
mod names;
mod pieces;
mod preamble;
mod read;
mod rules;
mod table;
mod write;

pub use error::ParseError;
pub use link::LinkError;
