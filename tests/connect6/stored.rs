//! The `serde` forms that users have stored still open, and mean the same.

use gridplay::connect6::{Analysis, BLACK, Board, Level, NoWin, Proof, ProofError, Turn, WHITE};
use gridplay::{Outcome, Status, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::stored;
use crate::plain::{position, turn};

type Stored = (Board, Board, Proof, Proof, Outcome<Turn>, [Status; 3]);

const VALUES: &str = include_str!("../stored/connect6/values.json");

#[test]
fn each_value_is_read_and_written_as_stored() {
    let stored: Stored = serde_json::from_str(VALUES).unwrap();
    assert_eq!(json!(stored), serde_json::from_str::<Value>(VALUES).unwrap());

    let (game, set_up, win, tree, stopped, statuses) = stored;
    assert_eq!(game, "size 15 h8 i9 j8".parse().unwrap());
    assert_eq!(set_up, position("h8 i8 j8 j10 j11", "c3"));
    assert_eq!(win.check(&set_up), Ok(()));
    assert_eq!(tree.line(), ["k8 a1", "g8 l8", "j9 j12"].map(turn));
    assert_eq!(stopped, Outcome::Stopped { reason: Stop::Time, best: Some(turn("k11 l10")) });
    assert_eq!(statuses, [Status::Turn(BLACK), Status::Won(WHITE), Status::Draw]);
}

#[test]
fn a_board_is_checked_on_the_way_in() {
    for (board, cause) in [
        (json!({"size": 20, "stones": []}), "20"),
        (json!({"size": 9, "stones": ["j10"]}), "stone 1: j10 is off the 9x9 board"),
        (json!({"size": 9, "stones": ["a1", "a1"]}), "stone 2: a1 is taken"),
        (json!({"size": 9, "stones": [], "moves": []}), "moves"),
    ] {
        let error = serde_json::from_value::<Board>(board).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Unlike JSON text, a `Value` puts no bound of its own on the recursion.
#[test]
fn a_proof_is_refused_for_its_depth_before_it_is_read_to_the_end() {
    let read = |turns: usize, last: &str| {
        let mut proof = json!({"move": [last], "replies": []});
        for _ in 1..turns {
            let mut outer = json!({"move": ["a1"], "replies": [{"block": ["a2"]}]});
            outer["replies"][0]["then"] = proof;
            proof = outer;
        }
        Proof::deserialize(&proof).map(|proof| proof.turn_count()).map_err(|e| e.to_string())
    };
    assert_eq!(read(200, "no point"), Err(ProofError::TooDeep.to_string()));
    assert_eq!(read(93, "a1"), Err(ProofError::TooDeep.to_string()));
    assert_eq!(read(92, "a1"), Ok(92));
}

#[test]
fn a_strategy_is_read_and_written_as_stored() {
    let text = include_str!("../stored/connect6/strategy.json");
    let strategy: gridplay::connect6::Strategy = serde_json::from_str(text).unwrap();
    assert_eq!(json!(strategy), serde_json::from_str::<Value>(text).unwrap());
    assert_eq!(strategy.check(&position("h8 i8 j8 b14 c14 d14 c15 c17", "")), Ok(3));
}

#[test]
fn an_analysis_is_read_and_written_as_stored() {
    let values: Value =
        serde_json::from_str(include_str!("../stored/connect6/analysis.json")).unwrap();
    let (level, analysis) = <(Level, Analysis)>::deserialize(&values).unwrap();
    assert_eq!(json!((level, &analysis)), values);
    assert_eq!(
        (level, analysis.turn(), analysis.score().points()),
        (Level::Beginner, turn("k11 l10"), Some(31))
    );

    for list in ["/1/choices", "/1/choices/0/line"] {
        let mut emptied = values.clone();
        *emptied.pointer_mut(list).unwrap() = json!([]);
        assert!(<(Level, Analysis)>::deserialize(&emptied).is_err());
    }
}

#[test]
fn a_book_score_and_the_reasons_for_no_win_keep_their_forms() {
    let (analysis, outcomes): (Analysis, [Outcome<Proof, NoWin>; 2]) = stored("connect6/book");
    assert!(analysis.is_from_book() && analysis.score().moves_to_end() == Some(34));
    assert_eq!(outcomes, [NoWin::ByDoubleThreats, NoWin::GameOver].map(Outcome::Unsolvable));
}
