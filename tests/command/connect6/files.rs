//! Records in other charsets, collections, and notes.

use serde_json::{Value, json};

use super::connect6;

const BIG5: &[u8] = include_bytes!("cases/record-big5.sgf");
const SHIFT_JIS: &[u8] = include_bytes!("cases/record-shift-jis.sgf");
const LATIN1: &[u8] = include_bytes!("cases/record-latin1.sgf");

#[test]
fn each_game_of_a_collection_has_its_own_charset() {
    let output =
        connect6("replay --batch --json", [BIG5, SHIFT_JIS, b"\r\n", LATIN1].concat()).success();
    let games = output.lines().flat_map(serde_json::from_str::<Value>);
    let games: Value = games.map(|game| json!([game["stones"], game["black"]])).collect();
    assert_eq!(games, json!([[3, null], [3, "山田太郎"], [1, "Conceição"]]));
}

#[test]
fn a_file_that_was_saved_anew_outranks_its_label() {
    let text = "(;CA[Big5]PB[許];B[JJ])";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(connect6("replay --json", bytes).json()["black"], "許");
    }
}

#[test]
fn notes_name_their_line_in_the_file() {
    let game = include_bytes!("cases/record-win-then-pass.sgf");
    let run = connect6("replay --batch", [b"j10\n\n", &game[..]].concat());
    assert!(run.stderr.contains("note: line 3: a pass is ignored"), "{run:?}");
    assert!(run.success().ends_with("Black wins after 12 stones\n"));
}
