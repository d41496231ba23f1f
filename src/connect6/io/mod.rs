//! Connect6 as text and as SVG.
//!
//! A [`Record`] is a board and a `tree` of nodes with SGF `properties`, whichever form it came in.
//! `read` tells the forms
//! apart and `write` picks one; `sgf`, `contest`, `list` and `diagram` each hold one grammar. They
//! walk the text with a `scanner` and hand stones to a `draft`, which applies the rules of play.
//! `collection` splits a text of many records, and `letters` is the two-letter notation of SGF
//! and of the Cloudict protocol.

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
