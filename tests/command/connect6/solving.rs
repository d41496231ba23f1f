use gridplay::connect6::Strategy;
use serde_json::{from_value, json};

use super::{WON, connect6, read};

const QUIET_WIN: &str = "j10 j11 k13 g9 i11 j7 m12";

#[test]
fn a_win_comes_with_a_strategy_that_holds() {
    let answer = connect6("solve --json --nodes 1000000", QUIET_WIN).json();
    let strategy: Strategy = from_value(answer["strategy"].clone()).unwrap();
    let turns = strategy.check(read(QUIET_WIN).board()).unwrap();
    assert_eq!(answer["status"], "win");
    let text = connect6("solve --nodes 1000000", QUIET_WIN).success();
    assert!(
        text.starts_with("Black wins") && text.contains(&format!("A win in {turns},")),
        "{text}"
    );
}

#[test]
fn no_win_is_never_worded_as_a_proof() {
    let stopped = connect6("solve --json --nodes 10", QUIET_WIN).json();
    assert_eq!(stopped, json!({"status": "stopped", "limit": "nodes"}));
}

#[test]
fn a_finished_game_has_no_win_to_seek() {
    for words in ["solve --json", "prove --json"] {
        assert_eq!(connect6(words, WON).json(), json!({"status": "none", "reason": "game_over"}));
    }
}
