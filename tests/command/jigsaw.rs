//! `gridplay jigsaw solve`, `count` and `generate`.

use std::fs;

use gridplay::jigsaw::{Generator, Layout, Placement, Puzzle};
use serde_json::{Value, json};

use crate::common::command::{Run, run, run_words, scratch_file};

const PAIR: &str = "0 1 0 0\n0 0 -1 0\n";

fn jigsaw(words: &str, stdin: impl AsRef<[u8]>) -> Run {
    run_words(&format!("jigsaw {words}"), stdin)
}

/// The layout that the `cells` of an answer describe.
fn layout_of(answer: &Value, puzzle: &Puzzle) -> Layout {
    let cells: Vec<Option<(usize, u8)>> = serde_json::from_value(answer["cells"].clone()).unwrap();
    assert_eq!(cells.len(), puzzle.size().area());
    let mut layout = Layout::new(puzzle);
    for (cell, laid) in puzzle.size().cells().zip(cells) {
        laid.inspect(|&(piece, turns)| layout.place(Placement::new(cell, piece, turns)).unwrap());
    }
    assert_eq!(answer["matched"], layout.matched());
    layout
}

#[test]
fn solve_answers_people_and_programs() {
    let text = "Solved: 2x1, 2 of 2 pieces laid, 1 of 1 joins matched\n0^  1>\n";
    assert_eq!(jigsaw("solve", PAIR).success(), text);
    let answer = json!({"status": "solved", "width": 2, "height": 1, "cells": [[0, 0], [1, 1]], "matched": 1});
    assert_eq!(jigsaw("solve --json", PAIR).json(), answer);

    let reason = "1 piece missing: a 3x1 frame holds 3, and the list has 2";
    assert_eq!(jigsaw("solve --size 3x1", PAIR).success(), format!("Unsolvable: {reason}\n"));
    let answer = json!({"status": "unsolvable", "reason": reason});
    assert_eq!(jigsaw("solve --size 3x1 --json", PAIR).json(), answer);
    let answer = jigsaw("count --size 3x1 --json", PAIR).json();
    assert_eq!(answer, json!({"status": "complete", "count": 0, "reason": reason, "nodes": 0}));
}

#[test]
fn flags_override_the_rules_of_the_text() {
    let stripes = format!("border rim\n{}", "0 1 0 1\n".repeat(4));
    assert_eq!(jigsaw("count --border none", &stripes).success(), "2 solutions\n");
    assert_eq!(jigsaw("count --border NONE --no-turns", &stripes).success(), "1 solution\n");
    assert_eq!(jigsaw("count --json", &stripes).json()["count"], 0);
}

#[test]
fn notes_go_to_standard_error() {
    let nines = "Box 12\n9 1 9 9\n9 9 9 1\n";
    let guessed = jigsaw("solve", nines);
    assert!(guessed.stderr.starts_with("note: line 1: \"Box 12\" is passed over"), "{guessed:?}");
    assert!(guessed.stderr.contains("--flat 9"), "{guessed:?}");
    assert_eq!(jigsaw("solve --flat -1 --json", nines.replace('9', "-1")).json()["matched"], 1);
}

#[test]
fn solve_and_best_give_a_link_that_reads_back() {
    let text = jigsaw("generate --size 4x3 --colours 9", "").success();
    for verb in ["solve", "best"] {
        let answer = jigsaw(&format!("{verb} --link --json"), &text).json();
        assert!(Layout::from_link(answer["link"].as_str().unwrap()).unwrap().is_solved());
        let plain = jigsaw(&format!("{verb} --link"), &text).success();
        assert_eq!(jigsaw("solve --json", plain.lines().last().unwrap()).json()["matched"], 17);
        assert!(jigsaw(&format!("{verb} --link"), PAIR).refusal().contains("only colours"));
    }
}

#[test]
fn generated_puzzles_need_no_flags() {
    for flags in [
        "--size 3x5",
        "--size 1x1 --seed 3",
        "--shapes 3 --border rim",
        "--colours 9 --border none --no-turns --size 4x3",
        "--colours 5 --rim-palette 2 --unique --size 4x4 --threads 2",
    ] {
        let text = jigsaw(&format!("generate {flags}"), "").success();
        let puzzle: Puzzle = text.parse().unwrap();
        assert!(layout_of(&jigsaw("solve --json", &text).json(), &puzzle).is_solved());
        let cut = jigsaw(&format!("generate --json {flags}"), "").json();
        assert_eq!(cut["puzzle"], puzzle.to_string());
        assert!(layout_of(&cut, &puzzle).is_solved());
    }
    let text = jigsaw("generate --shapes 4 --seed 7", "").success();
    assert_eq!(text.parse().ok(), Generator::new((6, 4)).shapes(4).seed(7).generate().ok());
}

#[test]
fn shards_add_up() {
    let text = jigsaw("generate --size 5x5 --colours 3 --rim-palette 2", "").success();
    let count = |flags: &str| jigsaw(&format!("count --json {flags}"), &text).json();
    let parts = [1, 2, 3].map(|number| count(&format!("--shard {number}/3")));
    assert_eq!(parts[1]["shard"], "2/3");
    let total: u64 = parts.iter().map(|part| part["count"].as_u64().unwrap()).sum();
    assert_eq!(count("--threads 2")["count"], total);
    assert!(parts.iter().all(|part| part["count"] != 0));
}

#[test]
fn running_out_of_time_proves_nothing() {
    let puzzle = Generator::new((16, 16)).colours(17).rim_palette(5).generate().unwrap();
    let run = |verb| jigsaw(&format!("{verb} --seconds 0.05 --json"), puzzle.to_string());
    let solved = run("solve").json();
    let counted = serde_json::from_str(&run("count").unfinished()).unwrap();
    for answer in [&solved, &counted] {
        assert_eq!([&answer["status"], &answer["limit"]], ["stopped", "time"]);
    }
    assert_eq!(layout_of(&solved, &puzzle).mismatched(), 0);
    let generate = "generate --size 16x16 --colours 22 --unique --seconds 0.05";
    let plain = jigsaw(generate, "");
    assert!(plain.stdout.is_empty() && plain.stderr.contains("the time limit"), "{plain:?}");
    assert!(jigsaw(&format!("{generate} --json"), "").unfinished().contains(r#""limit":"time""#));
}

#[test]
fn sides_in_another_order_are_pointed_to_a_heading() {
    let list = "0 2 0 1\n0 3 1 0\n2 0 0 4\n3 0 4 0";
    assert!(jigsaw("solve", list).success().contains("heading"));
    let headed = format!("top bottom left right\n{list}");
    assert!(jigsaw("solve", headed).success().starts_with("Solved"));
}

#[test]
fn a_link_keeps_its_parameters() {
    let link = "https://e2.bucas.name/#board_w=2&board_h=1&board_edges=abaaaaab&motifs_order=x";
    for verb in ["solve", "best"] {
        assert!(jigsaw(&format!("{verb} --link"), link).success().contains("&motifs_order=x"));
    }
}

#[test]
fn files_are_read_and_pictures_written() {
    let (list, picture) = (scratch_file("jigsaw-pair.txt"), scratch_file("jigsaw-pair.svg"));
    let utf16 = "\u{feff}".encode_utf16().chain(PAIR.encode_utf16()).flat_map(u16::to_le_bytes);
    fs::write(&list, utf16.collect::<Vec<_>>()).unwrap();
    for verb in ["solve", "count"] {
        run(&["jigsaw", verb, list.to_str().unwrap(), "--svg", picture.to_str().unwrap()], "")
            .success();
        assert!(fs::read_to_string(&picture).unwrap().contains(">1</text>"));
        fs::remove_file(&picture).unwrap();
    }
}

#[test]
fn bad_input_and_usage_are_refused_with_the_cause() {
    for (words, text, cause) in [
        ("solve", "", "there are no pieces"),
        ("count", "0 1 0 0\n0 0 -1", "line 2"),
        ("solve --size 0x2", PAIR, "it cannot be 0x2"),
        ("solve --border round", PAIR, "flat, none, rim"),
        ("count --shard 4/3", PAIR, "is not a shard"),
        ("solve no-such-list.txt", "", "cannot read no-such-list.txt"),
        ("generate --size 99999x99999", "", "it cannot be 99999x99999"),
        ("generate --shapes 0", "", "shapes or colours"),
        ("generate --shapes 2 --colours 2", "", "cannot be used with"),
    ] {
        let refusal = jigsaw(words, text).refusal();
        assert!(refusal.contains(cause), "{words}: {refusal}");
    }
}

#[test]
fn frames_and_two_sided_pieces_have_lines_and_flags() {
    let list = "0 0 0 1\n0 0 2 1\n2 0 0 0\n";
    let text = format!("frame 11/01\ntwo-sided\n{list}hint 0 0 0 0 1");
    let answer = jigsaw("solve --json", &text).json();
    assert_eq!(answer["cells"], json!([[0, 0, 1], [1, 0], null, [2, 0]]));
    assert!(jigsaw("solve", &text).success().contains("2 of 2 joins matched\n0u  1^\n    2^"));
    assert_eq!(jigsaw("best --json", &text).json()["status"], "solved");
    assert_eq!(jigsaw("count --frame 11/01", list).success(), "1 solution\n");
    assert_eq!(jigsaw("count --frame 11/01 --two-sided", list).success(), "2 solutions\n");
    let cut = jigsaw("generate --frame 111/101/111 --two-sided --unique", "").success();
    assert_eq!(jigsaw("count", cut).success(), "8 solutions\n");
}
