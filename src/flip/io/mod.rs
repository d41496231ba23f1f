//! The text forms of boards and their parts, and their pictures.
//!
//! `read` cuts a text into `statements`. A statement that starts with one of the `keywords` goes to
//! `options`, a game ID goes to `tatham`, and the rest go to `table`. `table` finds the `rows` of
//! cells, and each `row` is read in the board's `alphabet`. `write` is the inverse of `read`, and
//! `svg` draws boards.

mod alphabet;
pub(super) mod error;
mod fields;
mod keywords;
mod options;
mod read;
mod row;
mod rows;
mod statements;
#[cfg(feature = "serde")]
mod stored;
mod svg;
mod table;
mod tatham;
mod write;
