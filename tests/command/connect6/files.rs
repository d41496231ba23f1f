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
fn a_label_holds_for_its_own_game_alone() {
    let games =
        b"(;CA[Big5]PB[\xb3\x5c]C[)(;](;B[JJ])(;B[AA]C[\xa5\x5d]))\n(;PB[M\xfcller];B[JJ])\n\
                  (;CA[GB2312]PB[\xd0\xbb\xce\xb0];B[JJ])";
    let output = connect6("replay --batch --json", games).success();
    let games = output.lines().flat_map(serde_json::from_str::<Value>);
    assert_eq!(
        games.map(|game| game["black"].clone()).collect::<Vec<_>>(),
        ["許", "Müller", "谢伟"]
    );
    assert!(connect6("replay", b"(;CA[UTF-8]PB[Ren\xe9];B[JJ])").refusal().contains("valid UTF-8"));
}

#[test]
fn a_byte_order_mark_outranks_the_label() {
    let text = "\u{feff}(;CA[Big5]PB[許];B[JJ])";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(connect6("replay --json", bytes).json()["black"], "許");
    }
}

#[test]
fn a_tree_is_kept_or_a_note_says_what_is_not() {
    let tree = ";B[JJ]C[one\ntwo](;W[KK])(;W[AA]C[mine]))";
    for words in ["replay --to sgf", "replay --to sgf --batch", "annotate --nodes 500 --batch"] {
        assert!(connect6(words, format!("({tree}")).success().contains(tree), "{words}");
    }
    for (words, note) in [("list", "comments, variations"), ("list --batch", "only the stones")] {
        let run = connect6(&format!("replay --to {words}"), format!("({tree}"));
        assert!(run.stderr.contains(note), "{run:?}");
    }
}

#[test]
fn notes_name_their_line_in_the_file() {
    let game = include_bytes!("cases/record-win-then-pass.sgf");
    let run = connect6("replay --batch", [b"j10\n\n", &game[..]].concat());
    assert!(run.stderr.contains("note: line 3: a pass is ignored"), "{run:?}");
    assert!(run.success().ends_with("Black wins after 12 stones\n"));
}
