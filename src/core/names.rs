//! `Display` and `FromStr` for enums whose values are each one word.

use super::text::quote;

/// A word that names no value of an option such as [`Player`](crate::Player).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{word} is not one of: {}", names.join(", "))]
pub struct ParseNameError {
    word: String,
    names: &'static [&'static str],
}

/// The index of `word` in `names`, ignoring letter case and surrounding white space.
pub(crate) fn position(word: &str, names: &'static [&str]) -> Result<usize, ParseNameError> {
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(word.trim()));
    found.ok_or_else(|| ParseNameError { word: quote(word), names })
}

/// Implements `Display` and `FromStr` for an enum, from a list of `Variant = "name"`.
macro_rules! names {
    ($type:ty: $($value:ident = $name:literal),+) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self {
                    $(Self::$value => $name,)+
                })
            }
        }

        #[doc = concat!("Reads one of these words, in any letter case:" $(, " `", $name, "`")+)]
        impl std::str::FromStr for $type {
            type Err = crate::ParseNameError;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                Ok([$(Self::$value),+][crate::core::names::position(word, &[$($name),+])?])
            }
        }
    };
}

pub(crate) use names;
