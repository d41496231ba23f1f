//! Puzzles and layouts as text, as pictures and through `serde`.

#[cfg(feature = "serde")]
mod stored;
mod svg;
mod text;

pub use text::ParseError;
