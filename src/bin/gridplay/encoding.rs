//! Turns bytes into text, in whatever encoding they were saved.
//!
//! This file imports no other module of the command, so that a fuzz target can include it.

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The most bytes that the encoding detector reads, counted from the first byte that is not ASCII.
/// The detector is too slow for whole files; the exact value is arbitrary.
const SAMPLE_BYTES: usize = 1 << 18;

/// Decodes `bytes` as text. The encoding is taken from the byte order mark, or else from the
/// `label` that the file declares, or else from the detector's guess.
pub fn decode(bytes: &[u8], label: Option<&'static Encoding>) -> Result<String> {
    let (text, encoding, is_malformed) = label.unwrap_or_else(|| guess(bytes)).decode(bytes);
    ensure!(!is_malformed, "it is not valid {}; save it as UTF-8", encoding.name());
    ensure!(
        !text.contains('\0'),
        "it is not text, or UTF-16 with no byte order mark; save it as UTF-8"
    );
    Ok(text.into_owned())
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK, UTF_8};

    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let cases: [(&[u8], _, &str); 7] = [
            (b"\xff\xfea\0b\0", Some(BIG5), "ab"),
            (b"[\xcf\xc8\xca\xd6\xca\xa4]", None, "[先手胜]"),
            (b"[Ren\xe9]", None, "[René]"),
            ("[René]".as_bytes(), None, "[René]"),
            (b"0 \x961\xa02 \x963", None, "0 –1\u{a0}2 –3"),
            (b"[\xb3\x5c]", Some(BIG5), "[許]"),
            (b"\xd0\xbb\xce\xb0", Some(GBK), "谢伟"),
        ];
        for (bytes, label, text) in cases {
            assert_eq!(decode(bytes, label).unwrap(), text);
        }
    }

    #[test]
    fn a_refusal_names_the_encoding() {
        let cases: [(&[u8], _, &str); 4] = [
            (b"\0a\0b", None, "UTF-16"),
            (b"\xff\xfea\0b", None, "valid UTF-16LE"),
            (b"[Ren\xe9]", Some(UTF_8), "valid UTF-8"),
            (b"\xff\xff", Some(BIG5), "valid Big5"),
        ];
        for (bytes, label, cause) in cases {
            assert!(decode(bytes, label).unwrap_err().to_string().contains(cause));
        }
    }
}
