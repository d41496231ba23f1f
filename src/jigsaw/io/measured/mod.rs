//! The text form, `serde` forms and drawings of measured pieces.

mod arrangement;
#[cfg(feature = "json")]
mod list;
mod mosaic;
mod poses;
#[cfg(feature = "serde")]
mod stored;
mod svg;

pub(super) use arrangement::Arrangement;
#[cfg(feature = "json")]
pub use list::{MeasuredList, ParseMeasuredError};
