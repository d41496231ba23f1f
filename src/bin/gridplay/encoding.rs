//! Turns bytes into text, in whatever encoding they were saved.
//!
//! This file uses nothing else of the command, so that a fuzz target can include it.

use anyhow::{Context, Result, bail};
use encoding_rs::{Encoding, GB18030, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let strictly = |encoding: &'static Encoding, bytes: &[u8]| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
    };
    let text = if let Some((encoding, mark)) = declared_encoding(&bytes) {
        strictly(encoding, &bytes[mark..])
            .with_context(|| format!("it starts as {} but is not", encoding.name()))?
    } else {
        // Chinese contest records are GB2312. Elsewhere only names and comments are not ASCII.
        String::from_utf8(bytes).unwrap_or_else(|error| {
            strictly(GB18030, error.as_bytes())
                .filter(|_| looks_chinese(error.as_bytes()))
                .unwrap_or_else(|| WINDOWS_1252.decode(error.as_bytes()).0.into_owned())
        })
    };
    if text.contains('\0') {
        bail!("it is not text; save it as UTF-8");
    }
    Ok(text)
}

/// The encoding that the first bytes give away, and the length of its byte order mark.
fn declared_encoding(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(bytes).or(match bytes {
        [1..=127, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

/// GB2312 has its high bytes in pairs. A lone one is a Western letter, and reading it as Chinese
/// would swallow the character after it, which may be the `]` that closes a name.
fn looks_chinese(bytes: &[u8]) -> bool {
    bytes.split(u8::is_ascii).any(|run| run.len() >= 4)
        || bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let cases: [(&[u8], &str); 6] = [
            (b"\xef\xbb\xbfab", "ab"),
            (b"\xff\xfea\0b\0", "ab"),
            (b"\0a\0b", "ab"),
            (b"[\xcf\xc8\xca\xd6]", "[先手]"),
            (b"[Ren\xe9]", "[René]"),
            ("[René]".as_bytes(), "[René]"),
        ];
        for (bytes, text) in cases {
            assert_eq!(decode(bytes.to_vec()).unwrap(), text);
        }
    }

    #[test]
    fn refuses_what_is_not_text() {
        for bytes in [&b"\xff\x00\xfe\x01"[..], b"\xff\xfea\0b"] {
            assert!(decode(bytes.to_vec()).is_err());
        }
    }
}
