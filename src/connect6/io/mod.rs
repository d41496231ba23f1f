//! Connect6 as text and as SVG.
//!
//! A [`Record`] is a board and a `tree` of nodes with SGF `properties`, whichever format it came
//! in. `read` detects the format and `write` dispatches on it; `sgf`, `contest`, `list` and
//! `diagram` each hold one format. Their parsers walk the text with a `scanner` and pass stones to
//! a `draft`, which checks them against the rules. `collection` splits a text of many records, and
//! `letters` is the two-letter notation of SGF and of the Cloudict protocol. `svg` draws boards,
//! and `annotation` writes the engine's review of a game.

mod annotation;
mod collection;
mod contest;
mod diagram;
mod draft;
mod error;
mod letters;
mod list;
mod properties;
mod read;
mod record;
mod scanner;
mod sgf;
mod svg;
mod tree;
mod write;

pub use collection::Records;
pub use error::{ParseError, WriteError};
pub use read::RecordReader;
pub use record::{Form, Record};
