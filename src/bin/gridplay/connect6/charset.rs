//! Finds the charset that each SGF game states, which must be known before its text can be read.
//!
//! This file imports no module of the command but `encoding`, so that a fuzz target can include it.

use anyhow::Result;
use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS};

use crate::encoding::decode;

/// Decodes a file of records. Each SGF game of a collection is decoded with the charset that its
/// own `CA` property declares.
pub fn decode_records(bytes: &[u8]) -> Result<String> {
    if Encoding::for_bom(bytes).is_some() {
        return decode(bytes, None);
    }
    let mut games = find_games(bytes);
    // Adjacent games with the same charset, or with none, are decoded together, since the detector
    // guesses better from more text.
    games.dedup_by_key(|game| game.label);
    let ends = games.iter().skip(1).map(|game| game.start).chain([bytes.len()]);
    games.iter().zip(ends).map(|(game, end)| decode(&bytes[game.start..end], game.label)).collect()
}

struct GameStart {
    start: usize,
    label: Option<&'static Encoding>,
}

/// Scans the raw bytes for the offset at which each SGF game starts, and for the charset in its
/// `CA` property. Text before the first game counts as part of that game.
fn find_games(bytes: &[u8]) -> Vec<GameStart> {
    let mut games = Vec::new();
    let mut game = GameStart { start: 0, label: None };
    let mut depth = 0_usize;
    let mut has_ended = false;
    let mut is_in_value = false;
    let mut rest = bytes.iter().enumerate();
    while let Some((at, &byte)) = rest.next() {
        match byte {
            _ if byte == b'\\' || is_lead_byte(byte, game.label) => _ = rest.next(),
            b']' => is_in_value = false,
            _ if is_in_value => {}
            b'[' => {
                is_in_value = true;
                game.label = game.label.or_else(|| read_label(&bytes[..at], &bytes[at + 1..]));
            }
            b'(' if depth == 0 && has_ended => {
                games.push(std::mem::replace(&mut game, GameStart { start: at, label: None }));
                depth = 1;
            }
            b'(' => depth += 1,
            b')' => {
                depth = depth.saturating_sub(1);
                has_ended |= bytes[..at].trim_ascii_end().ends_with(b"]");
            }
            _ => {}
        }
    }
    games.push(game);
    games
}

/// Whether `byte` starts a multi-byte character in the charset `label`. The second byte of such a
/// character may equal an ASCII bracket or backslash, and must be skipped.
fn is_lead_byte(byte: u8, label: Option<&'static Encoding>) -> bool {
    match label {
        Some(label) if label == SHIFT_JIS => matches!(byte, 0x81..=0x9f | 0xe0..),
        Some(label) => byte > 0x80 && [BIG5, EUC_KR, GB18030, GBK].contains(&label),
        None => false,
    }
}

/// The charset that `value` names, if the text `before` it ends in the property name `CA`. A label
/// of UTF-16 is treated as UTF-8: the name was just read as ASCII, so the file cannot be UTF-16.
fn read_label(before: &[u8], value: &[u8]) -> Option<&'static Encoding> {
    let name = before.trim_ascii_end().rsplit(|byte| !byte.is_ascii_alphabetic()).next()?;
    name.eq_ignore_ascii_case(b"CA").then_some(())?;
    let label = value.split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).map(Encoding::output_encoding)
}
