//! Splits a line into fields.

use crate::core::text::is_blank;

/// What may stand between and around cells.
pub(super) fn is_padding(c: char) -> bool {
    matches!(c, ',' | ';' | '"' | '\'') || is_blank(c)
}

pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_padding).filter(|field| !field.is_empty())
}
