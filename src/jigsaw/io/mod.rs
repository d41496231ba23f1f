//! Puzzles and layouts as text, as pictures and through `serde`.

mod drawing;
#[cfg(feature = "image")]
mod image_file;
mod measured;
#[cfg(feature = "serde")]
mod stored;
mod svg;
mod text;
#[cfg(feature = "image")]
mod tiff_file;

#[cfg(feature = "json")]
pub use measured::{MeasuredList, ParseMeasuredError};
pub use text::{LinkError, ParseError};
