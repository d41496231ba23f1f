//! `gridplay jigsaw best`, and `gridplay jigsaw solve` on measured pieces.

use std::fs;

use gridplay::jigsaw::Generator;
use serde_json::{Value, json};

use crate::common::command::{Run, run, scratch_file};
use crate::cut::cut;

/// A 6x4 jigsaw with a piece missing, a tab broken off and, last, a foreign piece.
const BOX: &str = include_str!("../stored/jigsaw_inexact/pieces.jsonl");

fn jigsaw(args: &str, input: &str) -> Run {
    run(&["jigsaw"].into_iter().chain(args.split(' ')).collect::<Vec<_>>(), input)
}

fn line(piece: crate::cut::Traced) -> String {
    format!("{}\n", json!({"sides": piece.sides}))
}

fn whole() -> String {
    cut((3, 2), 1.0, 1).into_iter().map(line).collect()
}

fn keys<const N: usize>(answer: &Value, names: [&str; N]) -> Value {
    names.iter().map(|&name| answer[name].clone()).collect()
}

#[test]
fn solves_measured_pieces() {
    let answer = jigsaw("solve --json", &whole()).json();
    assert_eq!(keys(&answer, ["status", "width", "height", "matched"]), json!(["solved", 3, 2, 7]));
    assert!(answer["joins"][6]["cost"].as_f64().unwrap() < 2.0);
    for (args, rule) in [("solve --json --size 2x3", ""), ("solve --json", "2 3\n")] {
        let answer = jigsaw(args, &(rule.to_owned() + &whole())).json();
        assert_eq!(keys(&answer, ["status", "width"]), json!(["solved", 2]));
    }
    let stopped = jigsaw("solve --json --seconds 0", &whole()).json();
    assert_eq!(stopped, json!({"status": "stopped", "limit": "time"}));
}

#[test]
fn shows_holes_strangers_and_doubts() {
    let picture = scratch_file("measured.svg");
    let text = run(&["jigsaw", "solve", "--svg", picture.to_str().unwrap()], BOX).success();
    let headline = "Incomplete, as no piece fits 1 cell: 6x4, 23 of 24 pieces laid, 1 of 34 joins";
    assert!(
        text.starts_with(headline) && text.contains("Left over: 23\nDoubtful: pieces"),
        "{text}"
    );
    assert_eq!(fs::read_to_string(picture).unwrap().matches("<polygon").count(), 24);
    let answer = jigsaw("solve --json", BOX).json();
    let expected = json!(["incomplete", "no piece fits 1 cell", [23]]);
    assert_eq!(keys(&answer, ["status", "reason", "left_over"]), expected);
    assert_eq!(keys(&answer, ["proved", "guess", "other_groups"]), json!([null, false, []]));
    assert!(text.contains("\nLeft over"), "{text}");
    assert_eq!(jigsaw("solve --json --complete", BOX).json()["status"], "solved");
}

#[test]
fn reports_separate_blocks() {
    let mut pieces = cut((4, 7), 1.0, 1);
    pieces.retain(|piece| !(3..5).contains(&piece.home.unwrap().0.y()));
    let text: String = pieces.into_iter().map(line).collect();
    let answer = jigsaw("solve --json", &text).json();
    assert_eq!(keys(&answer, ["status", "matched"]), json!(["incomplete", 17]));
    assert_eq!(answer["other_groups"][0]["joins"].as_array().unwrap().len(), 10);
    let plain = jigsaw("solve", &text).success();
    assert!(plain.starts_with("Incomplete, as the rim is not all flat"), "{plain}");
    assert!(plain.contains("8 pieces, 0 of 10 joins") && !plain.contains("Left over"), "{plain}");
}

#[test]
fn refuses_bad_pieces_and_rules() {
    assert!(jigsaw("solve", &(whole() + "0 1 2 0")).refusal().contains("line 7: a measured piece"));
    assert!(jigsaw("solve --two-sided", &whole()).refusal().contains("--two-sided"));
    assert!(jigsaw("solve --border none", &whole()).refusal().contains("flat, not none"));
    assert!(jigsaw("best", &whole()).refusal().contains("use `jigsaw solve`"));
}

#[test]
fn best_tells_solved_from_the_best_possible() {
    let names = ["status", "optimal", "matched"];
    let perfect = jigsaw("best --json", "0 1 0 0\n0 0 -1 0").json();
    assert_eq!(keys(&perfect, names), json!(["solved", true, 1]));

    let short = "2 2\n0 1 2 0\n0 0 3 -1\n-2 4 0 0\n5 5 5 5";
    let answer = jigsaw("best --json", short).json();
    assert_eq!(keys(&answer, names), json!(["stopped", true, 2]));
    assert_eq!(answer["cells"].as_array().unwrap().iter().filter(|cell| cell.is_null()).count(), 1);
    let text = jigsaw("best", short).success();
    assert!(text.starts_with("The best possible: 2x2, 3 of 4 pieces laid, 2 of 4 joins"), "{text}");
    assert!(text.ends_with("Left over: 3\n"), "{text}");
}

#[test]
fn best_stops_in_time_with_its_hints_kept() {
    let cut = Generator::new((16, 16)).colours(17).rim_palette(5).generate_solved().unwrap();
    let rules = cut.puzzle().to_builder().hint(cut.get((4, 4)).unwrap());
    let puzzle = rules.build(cut.puzzle().pieces().to_vec()).unwrap();
    let answer =
        jigsaw("best --json --seconds 0.1 --threads 2 --seed 5", &puzzle.to_string()).json();
    assert_eq!(keys(&answer, ["status", "limit", "optimal"]), json!(["stopped", "time", false]));
    let hint = puzzle.hints()[0];
    assert_eq!(answer["cells"][4 * 16 + 4], json!([hint.piece(), hint.turns()]));
}
