//! Bad records are refused, with the place and the cause.

use gridplay::connect6::{Form, ParseError, Record, RecordReader};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{WON, read};
use crate::common::seeded;

#[test]
fn each_fault_is_named() {
    let diagram = read("size 6 c3").board().to_string();
    for (text, message) in [
        ("j10\r\n\r\nk11 j10", "line 3: stone 3 (j10) cannot be played: j10 is taken"),
        ("j10\r\rt3", "line 3: stone 2: \"t3\" is not a point"),
        ("j10\r\r\na20", "line 2: stone 2: \"a20\" is not a point"),
        ("j10 k 11", "line 1: stone 2: \"k\" is not a point"),
        ("size 9 j10", "line 1: stone 1 (j10) cannot be played: j10 is off the 9x9 board"),
        (&format!("{WON} s19 s18"), "line 1: stone 14 (s18) cannot be played: the game is over"),
        ("j10 resign k11", "line 1: stone 2 (k11) cannot be played: the game is over"),
        ("My game\nj10", "line 1, column 1: expected a point such as j10, or # before a title"),
        ("1.j10 2.k11 3.l10m10", "line 1, column 13: turn 2 needs a second stone"),
        (
            "1.j10 3.k11l10",
            "line 1, column 7: expected a point such as j10, or the number of turn 2",
        ),
        ("size 20", "line 1: a board has 6 to 19 points a side, not 20"),
        ("size 9x13", "line 1, column 1: \"9x13\" is not the size of a square board"),
        ("e5\nsize 9", "line 2, column 1: give the size once, before the first stone"),
        ("(;B[j10]\n;B[k11l10])", "line 2: stone 2 (k11) is Black's, but it is White's turn"),
        ("(;W[JJ])", "line 1: stone 1 (j10) is White's, but it is Black's turn"),
        ("(;B[j10];W[k11l", "line 1, column 11: this [ is never closed"),
        ("(;B[j10]\n", "line 1, column 9: expected a property, a node or ), but the record is cut"),
        ("(;B[JJ];W[pass];W[KK])", "line 1, column 10: Connect6 has no pass"),
        ("(;B[TU])", "line 1: stone 1: \"TU\" is not a point"),
        ("(;B[JJ])\n(;B[AA])", "line 2, column 1: a second record starts here"),
        ("(;B[JJ]) k11", "line 1, column 10: expected no stone after the end of the record"),
        ("(;B[JJ]);W[KK])", "line 1, column 9: expected no stone after the end"),
        ("(;B[JJ]) and (;B[AA])", "line 1, column 14: a second record starts here"),
        ("(;GM[11];B[a2])", "line 1, column 5: GM is \"11\", so this is another game"),
        ("(;GM[1];B[pd];W[dp];B[pp])", "line 1, column 5: GM is \"1\", so this is another game"),
        ("[", "line 1, column 1: this [ is never closed"),
        ("\n[[\"j10\"], [\"k11\"]", "line 2, column 1: this [ is never closed"),
        ("(;B[JJ];AW[AA])", "line 1, column 11: a position can be set up only before"),
        ("(;AB[AA]AW[AA])", "line 1: a1 is given two stones"),
        ("(;B[AA];AE[AA])", "line 1, column 11: a position can be set up only before"),
        (&"(".repeat(1_000_000), "line 1, column 2: expected ; to open a node"),
        (&format!("(;X{})", "[]".repeat(1_000_000)), "line 1: the record has more than 1000000"),
        ("{[C6];B(J,10);B(K,11)}", "line 1: stone 2 (k11) is Black's, but it is White's turn"),
        ("{[先手];B(J 10)}", "line 1, column 11: expected a comma after the column"),
        ("{[C6];B(J,10)", "line 1, column 14: expected a stone such as B(J,10), or }, but the"),
        (&diagram.replace('X', "O"), "line 1, column 5: no game has 0 black and 1 white stones"),
        (
            &diagram.replace("[X]", ""),
            "line 4, column 2: expected the number 3 and 6 of X, O and .",
        ),
    ] {
        let error = text.parse::<Record>().expect_err(message);
        assert!(error.to_string().starts_with(message), "{error} should start {message}");
        assert!(message.starts_with(&format!("line {}", error.line().unwrap())));
    }
}

#[test]
fn a_size_from_the_caller_has_no_line() {
    let error = RecordReader::new().size(5).parse_with_notes("a1").unwrap_err();
    assert_eq!(
        (error.line(), &*error.to_string()),
        (None, "a board has 6 to 19 points a side, not 5")
    );
}

#[test]
fn text_past_the_limit_is_not_read() {
    assert_eq!(" ".repeat((64 << 20) + 1).parse::<Record>(), Err(ParseError::TooLong));
}

const SAMPLES: [&str; 6] = [
    include_str!("../../stored/connect6/game.list.txt"),
    include_str!("../../stored/connect6/game.turns.txt"),
    include_str!("../../stored/connect6/game.sgf"),
    include_str!("../../stored/connect6/game.contest.txt"),
    include_str!("../../stored/connect6/set-up.sgf"),
    include_str!("../../stored/connect6/diagram.txt"),
];

proptest! {
    #![proptest_config(seeded(4000))]

    /// A damaged record is refused at one of its lines, or is one that can be written and read.
    #[test]
    fn damage_never_causes_a_panic(
        sample in prop::sample::select(&SAMPLES[..]),
        edits in vec((0..400_usize, 0..4_usize, r"[]\[(){};:,.#\\ \n\rABWaj019é胜]{0,2}"), 1..4),
    ) {
        let mut chars: Vec<char> = sample.chars().collect();
        for (at, removed, inserted) in edits {
            let at = at % chars.len();
            chars.splice(at..(at + removed).min(chars.len()), inserted.chars());
        }
        let text = String::from_iter(chars);
        prop_assert!(Record::parse_all(&text).count() <= text.len());
        match text.parse::<Record>() {
            Err(error) => prop_assert!(error.line() <= Some(text.split(['\n', '\r']).count())),
            Ok(record) => {
                prop_assert_eq!(&read(&record.to_string()), &record);
                for form in [Form::List, Form::LittleGolem, Form::Contest] {
                    if let Ok(written) = record.to_text(form) {
                        prop_assert_eq!(&read(&written).into_board(), record.board());
                    }
                }
            }
        }
    }
}
