//! Games as text and as pictures.

mod record;
mod svg;

pub use record::{Form, ParseError, Record, WriteError};
