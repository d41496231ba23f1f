//! The text forms of boards and their parts, and their pictures.
//!
//! `read` cuts a text into `statements`. Those that start with one of the `keywords` go to
//! `options`, a game ID goes to `tatham`, and the rest are `rows` of cells. `write` is the inverse.

pub(super) mod error;
mod fields;
mod keywords;
mod options;
mod read;
mod rows;
mod statements;
#[cfg(feature = "serde")]
mod stored;
mod svg;
mod tatham;
mod write;
