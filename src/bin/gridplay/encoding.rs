//! Turns bytes into text, in whatever encoding they were saved.
//!
//! This file uses nothing else of the command, so that a fuzz target can include it.

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector is slow, so it sees only this many bytes from the first that is not ASCII.
const SAMPLE: usize = 1 << 18;

/// The text of `bytes`. `label` is the charset that the file states, such as `Big5`. A byte order
/// mark or valid UTF-8 outranks it, since editors save a file anew without changing its label.
pub fn decode(bytes: Vec<u8>, label: Option<&[u8]>) -> Result<String> {
    let text = match bytes[..] {
        [1..=127, 0, ..] => decode_as(UTF_16LE, &bytes)?,
        [0, 1..=127, ..] => decode_as(UTF_16BE, &bytes)?,
        _ => String::from_utf8(bytes).or_else(|error| {
            let stated = label.and_then(Encoding::for_label).filter(|&stated| stated != UTF_8);
            decode_as(stated.unwrap_or_else(|| detect(error.as_bytes())), error.as_bytes())
        })?,
    };
    ensure!(!text.contains('\0'), "it is not text; save it as UTF-8");
    Ok(text)
}

fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    ensure!(!is_malformed, "it is not valid {}; save it as UTF-8", encoding.name());
    Ok(text.into_owned())
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let cases: [(&[u8], Option<&str>, &str); 8] = [
            (b"\xff\xfea\0b\0", Some("Big5"), "ab"),
            (b"\0a\0b", None, "ab"),
            (b"[\xcf\xc8\xca\xd6\xca\xa4]", None, "[先手胜]"),
            (b"[Ren\xe9]", None, "[René]"),
            (b"[Ren\xe9]", Some("UTF-8"), "[René]"),
            (b"0 \x961\xa02 \x963", None, "0 –1\u{a0}2 –3"),
            (b"[\xb3\x5c]", Some("Big5"), "[許]"),
            ("[René]".as_bytes(), Some("Big5"), "[René]"),
        ];
        for (bytes, label, text) in cases {
            assert_eq!(decode(bytes.to_vec(), label.map(str::as_bytes)).unwrap(), text);
        }
    }

    #[test]
    fn refuses_what_is_not_text() {
        for bytes in [&b"\xff\x00\xfe\x01"[..], b"\xff\xfea\0b"] {
            assert!(decode(bytes.to_vec(), None).is_err());
        }
    }
}
