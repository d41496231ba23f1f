//! The text formats: reads and writes piece lists, and writes layouts.
//!
//! `read` parses a piece list in three passes: the `rules` wherever they stand, the `preamble`
//! (titles and a table's `heading`), and then the `pieces`. Pieces come as plain lines, which
//! `fields` tokenises, as the rows of a `table`, or as a `link` of the Eternity II viewer. An edge
//! is a number, or a name that `names` resolves. `lints` warns of lists that parse but were
//! probably meant differently, and `write` has the `Display` forms.

mod error;
mod fields;
mod heading;
mod link;
mod lints;
mod names;
mod pieces;
mod preamble;
mod read;
mod rules;
mod table;
mod write;

pub use error::ParseError;
pub use link::LinkError;
