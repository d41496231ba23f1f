//! Line splitting, trimming and quoting, shared by the parsers of all games.

/// The lines of `text` that are not blank, trimmed, each with its number from 1.
///
/// Byte order marks, zero-width spaces and the end-of-file mark of DOS are trimmed like white
/// space.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(physical_lines(text).map(trim)).filter(|(_, line)| !line.is_empty())
}

/// Every line of `text`. A line ends in LF, CRLF or a lone CR.
pub(crate) fn physical_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    // Splitting at LF alone is several times faster than at LF or CR, so lines are split again at
    // CR only if the text has one.
    let pieces = if text.contains('\r') { usize::MAX } else { 1 };
    text.split('\n').flat_map(move |line| line.trim_end_matches('\r').splitn(pieces, '\r'))
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// Whether `c` is white space, a byte order mark, a zero-width space or the end-of-file mark of
/// DOS.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// A piece of the user's text for an error message: quoted, escaped and cut short.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 24;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Stores a type with `serde` as the string of its `Display`, and reads it through its `FromStr`.
#[cfg(feature = "serde")]
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
#[cfg(feature = "serde")]
pub(crate) use serde_as_text;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_lines_whatever_ends_them() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = ["\u{feff}a ", "", "\tb", "\u{1a}"].join(end);
            assert_eq!(lines(&text).collect::<Vec<_>>(), [(1, "a"), (3, "b")], "{end:?}");
        }
    }

    #[test]
    fn quotes_are_short_and_printable() {
        assert_eq!(quote("a\u{1b}b"), r#""a\u{1b}b""#);
        assert_eq!(quote(&"é".repeat(99)), format!("\"{}\"…", "é".repeat(24)));
    }
}
