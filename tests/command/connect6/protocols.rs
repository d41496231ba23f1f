//! `engine` and `botzone`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use super::connect6;

/// Black has a1 to e1, and is to move.
const FIVE_IN_A_ROW: &str =
    "black AA\nwhite AJCL\nblack BACA\nwhite ENGP\nblack DAEA\nwhite JRMQ\n";

/// The lines that a GUI heeds, and `error` for each refusal.
fn heeded(script: impl AsRef<[u8]>) -> Vec<String> {
    let output = connect6("engine --nodes 500", script).success();
    let heed = |line: &str| match line.split_once(' ')? {
        ("move" | "name", _) => Some(line.to_owned()),
        ("error:", _) => Some("error".to_owned()),
        _ => None,
    };
    output.lines().map(str::trim_start).filter_map(heed).collect()
}

#[test]
fn the_engine_introduces_itself_and_opens() {
    let script = "name\r\nNAME?\rhelp\nprint\n\nvcf\nunvcf\ndepth 2\nnew black\nquit\nname\n";
    let expected = ["name gridplay", "name gridplay", "move JJJJ"];
    assert_eq!(heeded(script), expected);
    let utf16: Vec<u8> =
        format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(heeded(utf16), expected);
}

#[test]
fn one_stone_has_three_spellings() {
    let answers = ["JJ", "JJJJ", "jj@@"].map(|stone| heeded(format!("new white\nmove {stone}")));
    assert!(
        answers[0][0].starts_with("move ") && answers.iter().all(|answer| *answer == answers[0])
    );
}

#[test]
fn a_refused_command_changes_nothing() {
    let long = format!("new{}x", " ".repeat(5000));
    let bad =
        ["white KKLL", "black AAFA", "black ZZ", "black KK", "move KK", "depth 0", "mové", &long];
    let answers =
        heeded(format!("new xxx\n{FIVE_IN_A_ROW}{}\nnext\nnext\nend\nnext", bad.join("\n")));
    assert_eq!(answers[..bad.len()], ["error"; 8]);
    assert_eq!(answers[bad.len()..], ["move FAFA", "error", "move JJJJ"]);
}

#[test]
fn a_winning_turn_gets_no_answer() {
    assert_eq!(heeded(format!("{FIVE_IN_A_ROW}move FASS")), [""; 0]);
}

#[test]
fn the_sau_platform_gets_no_answer_to_end_and_error() {
    assert_eq!(heeded("new black\nerror\nend black\nnew black\nend"), ["move JJJJ"; 2]);
}

#[test]
fn the_clock_runs_on_through_new_and_starts_again_with_another_game() {
    let script = "time 0\nblack JJ\nnext\ndepth 2\nnext\nnew xxx\nblack AA\nnext\n";
    let output = connect6("engine --game-millis 3600000 --depth 2 --ponder", script).success();
    let depths: Vec<_> =
        output.lines().filter_map(|line| line.strip_prefix("info depth ")?.get(..1)).collect();
    assert_eq!(depths, ["0", "0", "2"]);
}

#[test]
fn both_executables_answer_with_no_argument_while_their_input_is_open() {
    for (executable, request, answer) in [
        (env!("CARGO_BIN_EXE_gridplay-engine"), "name\n", "name gridplay\n"),
        (env!("CARGO_BIN_EXE_gridplay-botzone"), "1\n-1 -1 -1 -1\n", "7 7 -1 -1\n"),
    ] {
        let mut command = Command::new(executable);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(request.as_bytes()).unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, answer);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn botzone_answers_json_with_json() {
    let request = json!({"requests": [{"x0": -1, "y0": -1, "x1": -1, "y1": -1}], "responses": [], "data": "é"});
    let answer = connect6("botzone --nodes 500", format!("\u{feff}\r\n{request}")).json();
    assert_eq!(answer, json!({"response": {"x0": 7, "y0": 7, "x1": -1, "y1": -1}}));
}

#[test]
fn botzone_gets_two_stones_even_if_the_first_wins() {
    let game =
        "4\n-1 -1 -1 -1\n0 0 -1 -1\n0 9 2 11\n1 0 2 0\n4 13 6 14\n3 0 4 0\n9 12 12 9\nstored data";
    assert_eq!(connect6("botzone --nodes 500", game).success(), "5 0 6 0\n");
}

#[test]
fn botzone_names_what_is_wrong() {
    for (input, cause) in [
        ("", "ends too soon"),
        ("2\n7 7 -1 -1\n", "line 2: the input ends too soon"),
        ("99999999999\n", "line 1: expected JSON, or a number of requests"),
        ("1\n7 x -1 -1", "line 2: a turn is four whole numbers"),
        ("1\n15 0 -1 -1", "turn 1 (15 0 -1 -1): coordinates run from 0 to 14"),
        ("2\n7 7 -1 -1\n7 7 8 8\n1 1 2 2", "turn 2 (7 7 8 8): h8 is taken"),
        (r#"{"requests": []}"#, "one request more than responses"),
        (&format!(r#"{{"requests": {}"#, "[".repeat(100_000)), "the JSON is bad"),
    ] {
        let message = connect6("botzone --nodes 500", input).refusal();
        assert!(message.contains(cause), "{message}");
    }
}
