//! Finds the charset that an SGF game states, which must be known before its text can be read.
//!
//! This file uses only `encoding` of the command, so that a fuzz target can include it.

use anyhow::Result;

use crate::encoding::decode;

/// The text of `bytes`. Each game of a collection may state another charset in its `CA`.
pub fn decode_records(bytes: Vec<u8>) -> Result<String> {
    let (mut text, mut label) = (String::new(), None);
    let (mut decoded, mut game_start) = (0, 0);
    for at in 0..bytes.len() {
        match &bytes[at..] {
            [b'(', rest @ ..] if rest.trim_ascii_start().starts_with(b";") => game_start = at,
            [b'C' | b'c', b'A' | b'a', b'[', rest @ ..] => {
                let stated = read_label(rest).or(label);
                if label.is_some() && stated != label {
                    text += &decode(bytes[decoded..game_start].to_vec(), label)?;
                    decoded = game_start;
                }
                label = stated;
            }
            _ => {}
        }
    }
    let mut rest = bytes;
    rest.drain(..decoded);
    let rest = decode(rest, label)?;
    Ok(if text.is_empty() { rest } else { text + &rest })
}

/// The name at the start of `value`, if it is one of a charset. UTF-16 counts as UTF-8, since the
/// name was just read as ASCII.
fn read_label(value: &[u8]) -> Option<&'static [u8]> {
    const MAX_LEN: usize = 32;
    let end = value.iter().take(MAX_LEN).position(|&byte| byte == b']')?;
    encoding_rs::Encoding::for_label(&value[..end])
        .map(|encoding| encoding.output_encoding().name().as_bytes())
}
