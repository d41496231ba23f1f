//! `gridplay flip`.

use std::fs;

use gridplay::flip::Board;
use serde_json::{Value, json};

use crate::common::command::{Run, run, scratch_file};

fn flip(words: &str, stdin: impl AsRef<[u8]>) -> Run {
    run(&["flip"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(), stdin)
}

#[test]
fn the_first_line_is_the_answer() {
    assert_eq!(flip("solve", "110\n101\n011\n").success(), "2\n1..\n...\n..1\n");
    assert!(flip("solve", "10").success().starts_with("Impossible\n11\n"));
    assert!(flip("solve --method bfs", "10").success().starts_with("Impossible\nNo state"));
    assert_eq!(flip("solve --seconds 0", "11").success(), "Stopped: the time limit was reached\n");
}

#[test]
fn each_answer_as_json() {
    let answer = |words, text| flip(&format!("solve --json{words}"), text).json();
    assert_eq!(
        answer(" --count", "010/111/010"),
        json!({"status": "solved", "presses": 1, "optimal": true, "grid": ["000", "010", "000"],
               "count": "1", "nullity": 0})
    );
    assert_eq!(answer("", "10"), json!({"status": "unsolvable", "witness": ["11"]}));
    assert_eq!(answer("", "lit-only/stencil 0,0 -1,0/01")["order"], json!([[1, 0], [0, 0]]));
    assert_eq!(
        answer(" --method bfs --memory 1", "11111/11111/11111/11111/11111"),
        json!({"status": "stopped", "limit": "memory"})
    );
}

#[test]
fn a_solution_in_hand_when_time_ends_is_not_optimal() {
    let board = vec!["1".repeat(159); 159].join("\n");
    let answer = flip("solve --json --seconds 0.5", &board).json();
    let keys = ["status", "optimal", "limit"].map(|key| answer[key].clone());
    assert_eq!(keys, [json!("solved"), json!(false), json!("time")]);
    assert!(flip("solve --any", &board).success().ends_with("Fewer presses may do.\n"));
}

#[test]
fn a_count_that_was_stopped_exits_with_3() {
    for words in ["solve --count --seconds 0", "solve --count --seconds 0 --batch"] {
        let done = flip(words, "11");
        assert!(done.stderr.contains("The count is missing: the time limit"), "{}", done.stderr);
        done.unfinished();
    }
}

#[test]
fn flags_override_the_text() {
    let presses = |words: &str| {
        flip(words, "colours 3\nwrap\n111").success().lines().next().map(String::from)
    };
    assert_eq!(presses("solve").as_deref(), Some("2"));
    assert_eq!(presses("solve --colours 7").as_deref(), Some("6"));
    assert_eq!(presses("solve --goal on").as_deref(), Some("0"));
    assert_eq!(presses("solve --stencil 0,0 --wrap=false").as_deref(), Some("6"));
}

#[test]
fn a_batch_goes_on_after_a_bad_line() {
    let done = flip("solve --batch --json", "11\n// a comment\n\n1q\n10\n");
    let answers: Vec<Value> = done.stdout.lines().map(|line| line.parse().unwrap()).collect();
    let statuses: Vec<_> = answers.iter().map(|answer| &answer["status"]).collect();
    assert_eq!(statuses, ["solved", "error", "unsolvable"]);
    assert!(answers[1]["error"].as_str().unwrap().starts_with("line 4, column 2"));
    assert!(done.refusal().contains("line 4"));
}

#[test]
fn bad_input_and_usage_are_refused() {
    assert!(flip("solve", "11\n1").refusal().contains("line 2"));
    assert!(flip("solve", b"\xff\x00\xfe\x01").refusal().contains("not text"));
    assert!(flip("solve --stencil bishop", "1").refusal().contains("not a stencil"));
    assert!(flip("generate --size 99999x99999", "").refusal().contains("cannot be 99999x99999"));
    assert!(flip("generate --tatham --colours 3", "").refusal().contains("needs two colours"));
}

#[test]
fn what_is_generated_is_solved_with_no_flags() {
    for rules in [
        "--size 6x4",
        "--size 4x4 --colours 6 --wrap --stencil knight --goal uniform",
        "--size 3x3 --lit-only --goal 010/101/010",
        "--stencil diagonal --tatham",
    ] {
        let board = flip(&format!("generate --presses 4 --seed 9 {rules}"), "").success();
        assert_eq!(flip("solve --json", board).json()["presses"], 4, "{rules}");
    }
    let levels = flip("generate --colours 3 --presses 7 --boards 3", "").success();
    assert_eq!(flip("solve --batch", levels).success(), "7\n7\n7\n");
}

#[test]
fn the_generator_says_when_it_found_no_board() {
    assert!(flip("generate --json --presses 99", "").unfinished().contains("unsolvable"));
    assert!(
        flip("generate --json --presses 16 --seconds 0.01", "").unfinished().contains("stopped")
    );
    let pack = flip("generate --size 4x4 --presses 7 --boards 99 --distinct", "");
    assert!(pack.stderr.starts_with("note: only 6 such boards"), "{pack:?}");
    assert_eq!(pack.success().lines().count(), 6);
}

#[test]
fn a_pack_of_distinct_boards_says_when_there_are_no_more() {
    let done = flip("generate --json --size 3x3 --presses 1 --boards 9 --distinct", "").success();
    let answers: Vec<Value> = done.lines().map(|line| line.parse().unwrap()).collect();
    let statuses: Vec<_> = answers.iter().map(|answer| &answer["status"]).collect();
    assert_eq!(statuses, ["generated", "generated", "generated", "unsolvable"]);
}

#[test]
fn the_lit_character_can_be_named_and_doubts_are_noted() {
    assert_eq!(flip("solve --json --lit O", "#O#\nOOO\n#O#").json()["presses"], 1);
    assert!(flip("solve", "010\n111\n\n110\n100").stderr.starts_with("note: line 4"));
    assert!(flip("solve --batch --lit x", "xx\nx_").stderr.starts_with("note: line 2"));
}

#[test]
fn files_are_read_and_pictures_written() {
    let (file, picture) = (scratch_file("flip-board.txt"), scratch_file("flip-board.svg"));
    let utf16 = "\u{feff}colours 3\r\n_22\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(&file, utf16.collect::<Vec<_>>()).unwrap();
    let [file, svg] = [&file, &picture].map(|path| path.to_str().unwrap());
    assert!(run(&["flip", "solve", file, "--svg", svg], "").success().starts_with("1\n"));
    assert_eq!(fs::read_to_string(svg).unwrap().matches("<circle").count(), 1);

    let similar = run(&["flip", "generate", "--like", file], "").success();
    let rules = |text: &str| text.parse::<Board>().unwrap().rules().clone();
    assert_eq!(rules(&similar), rules("colours 3/_00"));
}
