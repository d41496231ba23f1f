//! `replay`, `prove` and `best`.

use std::fs;

use gridplay::connect6::{Proof, Turn};
use serde_json::{Value, json};

use super::{WON, connect6, read};
use crate::common::command::{run, scratch_file};

/// Black is to move, with an open three and a two beside it.
const WINNABLE: &str = "h8 a1 s1 i8 j8 a19 s19 j10 j11 a10 s10";

fn turn(points: &Value) -> Turn {
    points.as_array().unwrap().iter().flat_map(Value::as_str).collect::<String>().parse().unwrap()
}

fn proof(tree: &Value) -> Proof {
    let replies = tree["replies"].as_array().unwrap().iter();
    let replies = replies.map(|reply| (turn(&reply["block"]), proof(&reply["then"])));
    Proof::new(turn(&tree["move"]), replies.collect()).unwrap()
}

#[test]
fn replay_reports_the_position() {
    assert_eq!(
        connect6("replay --json", "(;PB[North]RE[B+R];B[a1])").json(),
        json!({"status": "ongoing", "stones": 1, "score": 3, "size": 19, "to_move": "white",
            "stones_due": 2, "result": "black", "black": "North"})
    );
    assert!(connect6("replay", WON).success().starts_with("Black wins after 12 stones\n"));
    let before = connect6("replay --stones 9", WON).success();
    assert!(before.contains("Black threatens six from a1 to f1"), "{before}");
    assert!(connect6("replay --stones 13", WON).refusal().contains("has only 12"));
}

#[test]
fn replay_reads_chinese_encodings() {
    let record = b"{[C6][\xcf\xc8\xca\xd6][b][\xcf\xc8\xca\xd6\xca\xa4];B(J,10)}";
    let answer = connect6("replay --json", record).json();
    assert_eq!((&answer["black"], &answer["result"]), (&json!("先手"), &json!("black")));
}

#[test]
fn replay_converts_between_all_forms() {
    let list = "# black: North\n# result: W+\nsize 15\nh8 i9 j8\n";
    let forms = ["sgf", "contest", "little-golem", "list"];
    let convert = |text, form| connect6(&format!("replay --to {form}"), text).success();
    assert_eq!(forms.into_iter().fold(list.to_owned(), convert), list);
    let batch = connect6("replay --batch --to list", "(;PB[x]SZ[9];B[e5])\n1.j10 2.a1a2");
    assert_eq!(batch.success(), "size 9 e5\nj10 a1 a2\n");
}

#[test]
fn the_size_flag_overrides_the_text() {
    assert_eq!(connect6("replay --json --size 15", "size 9 j10").json()["size"], 15);
    assert!(connect6("replay --size 5", "").refusal().contains("--size"));
}

#[test]
fn a_batch_goes_on_after_a_bad_line() {
    let run = connect6("replay --batch --json", format!("j10\nj10 j10\n{WON}"));
    let answers: Vec<Value> = run.stdout.lines().flat_map(serde_json::from_str).collect();
    assert!(answers.iter().map(|answer| &answer["status"]).eq(&["ongoing", "error", "black"]));
    assert!(answers[1]["error"].as_str().unwrap().starts_with("line 2: stone 2 (j10)"));
    assert!(run.refusal().contains("line 2"));
}

#[test]
fn prove_gives_a_proof_that_holds() {
    let answer = connect6("prove --json", WINNABLE).json();
    assert_eq!(answer["status"], "win");
    proof(&answer["proof"]).check(read(WINNABLE).board()).unwrap();
    assert!(connect6("prove", WINNABLE).success().starts_with("Black wins: "));
    let none = json!({"status": "none", "reason": "by_double_threats"});
    assert_eq!(connect6("prove --json", "j10").json(), none);
    assert_eq!(connect6("prove --json --nodes 0", WINNABLE).json()["status"], "stopped");
}

#[test]
fn best_takes_a_win_and_blocks_a_loss() {
    let win = connect6("best --json --millis 1 --stones 11", WON).json();
    assert_eq!((&win["move"], &win["win_in"]), (&json!(["f1"]), &json!(1)));
    let block = connect6("best --json --nodes 500 --level beginner --stones 9", WON).json();
    assert!(block["move"].as_array().unwrap().contains(&json!("f1")));
    assert_eq!(connect6("best --json", WON).json(), json!({"status": "black"}));
}

#[test]
fn best_gives_several_choices_and_repeats_itself() {
    let ask = || connect6("best --json --nodes 3000 --choices 3 --seed 7 --table 1", "j10").json();
    let answer = ask();
    assert_eq!(answer["choices"].as_array().unwrap().len(), 3);
    assert_eq!(answer["line"][0], answer["move"]);
    assert_eq!(ask(), answer);
}

#[test]
fn best_says_when_its_turn_is_from_the_book() {
    let lost = "j10 h9 l9";
    let answer = connect6("best --json", lost).json();
    assert_eq!((&answer["book"], &answer["nodes"]), (&json!(true), &json!(0)));
    assert!(connect6("best", lost).success().contains("by the opening book"));
    for flags in ["--no-book", "--level hard"] {
        let searched = connect6(&format!("best --json --nodes 500 {flags}"), lost).json();
        assert_eq!(searched.get("book"), None);
    }
}

#[test]
fn best_weighs_a_given_turn() {
    let answer = connect6("best --json --nodes 500 --stones 9 --turn s1s2", WON).json();
    assert_eq!((&answer["move"], &answer["loss_in"]), (&json!(["s1", "s2"]), &json!(3)));
    assert!(
        connect6("best --turn j10k10", "j10").refusal().contains("--turn j10 k10: j10 is taken")
    );
}

#[test]
fn annotate_writes_sgf_and_says_what_it_left_out() {
    let game = "a1 a10 c12 b1 c1 e14 g16 d1 e1 j18 m17 s1 s2 f1 s19";
    let record = read(&connect6("annotate --nodes 20000", game).success());
    assert!(record.comment(13).unwrap().starts_with("Missed win. After s1 s2, Black"), "{record}");
    let answer = connect6("annotate --nodes 20000 --json", game).json();
    assert_eq!(
        (&answer["turns"][6]["mark"], &answer["turns"][6]["best"]["win_in"]),
        (&json!("missed_win"), &json!(1))
    );
    let stopped = connect6("annotate --nodes 0 --json", game).json();
    assert!(
        stopped["status"] == "stopped"
            && stopped["record"].to_string().contains("Turns 1 to 8 are not")
    );
}

#[test]
fn each_answer_can_be_drawn() {
    for (command, least_stones) in [("replay", 11), ("prove", 13), ("best --nodes=500", 13)] {
        let path = scratch_file("connect6.svg");
        let args: Vec<_> = ["connect6"].into_iter().chain(command.split(' ')).collect();
        run(&[&args[..], &["--svg", path.to_str().unwrap()]].concat(), WINNABLE).success();
        assert!(fs::read_to_string(path).unwrap().matches(r#"r="14""#).count() >= least_stones);
    }
}
