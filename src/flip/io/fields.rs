//! Splits a line into fields.

use crate::Size;
use crate::core::text::is_blank;

/// Whether `c` is a separator, quote or blank, which may stand between and around cells.
pub(super) fn is_padding(c: char) -> bool {
    matches!(c, ',' | ';' | '"' | '\'') || is_blank(c)
}

pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_padding).filter(|field| !field.is_empty())
}

/// Parses a board size written as `WxH` or as two separate numbers.
pub(super) fn size_in(text: &str) -> Option<Size> {
    match fields(text).take(3).map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(width), Ok(height)] => Some(Size::new(width, height)),
        _ => text.parse().ok(),
    }
}
