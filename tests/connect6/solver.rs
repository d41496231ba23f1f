use std::cell::Cell;
use std::collections::HashMap;

use gridplay::connect6::{self, Board, Engine, Point, Solver, Strategy, Turn, Verdict};
use gridplay::{Cancel, Limits, Status, Stop};
use proptest::prelude::{prop_assert, prop_assert_eq};
use proptest::test_runner::TestRunner;

use crate::common::seeded;
use crate::plain::{Plain, game, open_game, position};

/// None of these is won by double threats alone. They begin with no threat, a single and a double.
const QUIET_WINS: [&str; 3] =
    ["j10 j11 k13 g9 i11 j7 m12", "j10 m11 l13 l8 h12 j7 i9", "j10 j8 l12 k11 l10 h10 k8"];

fn within(nodes: u64) -> Solver {
    Solver::new().limits(Limits::new().nodes(nodes))
}

/// Plays `strategy` against every turn that `defences` lists, and returns its longest win.
fn play_out(
    (strategy, start): (&Strategy, &Board),
    played: &mut Vec<Turn>,
    mut board: Board,
    defences: &mut dyn FnMut(&Board) -> Vec<Turn>,
) -> usize {
    board.play(strategy.next_turn(start, played).unwrap()).unwrap();
    if board.status().is_over() {
        assert_eq!(board.status(), Status::Won(start.status().to_move().unwrap()));
        return 1;
    }
    let mut longest = 0;
    for defence in defences(&board) {
        let mut next = board.clone();
        next.play(defence).unwrap();
        played.push(defence);
        longest = longest.max(play_out((strategy, start), played, next, defences));
        played.pop();
    }
    1 + longest
}

/// Every turn that leaves the other side no threat, or any turn if there is none.
fn all_defences(board: &Board) -> Vec<Turn> {
    let (plain, attacker) = (Plain::new(board), board.status().to_move().unwrap().opponent());
    let blocks = plain.blocks(attacker, 2);
    if blocks.is_empty() { plain.turns(2)[..1].to_vec() } else { blocks }
}

/// A defence that blocks what it must, and whose other stones come from `liked` in a scrambled order.
fn scrambled_defence(board: &Board, seed: u64, liked: impl Fn(Point) -> bool) -> Vec<Turn> {
    let threats = board.threats(board.status().to_move().unwrap().opponent());
    let order =
        |n: usize| (n as u64 ^ board.key() ^ seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    let blocks = threats.blocks();
    let mut stones =
        blocks.get(order(0) as usize % blocks.len().max(1)).map_or(vec![], |b| b.points().to_vec());
    let mut others: Vec<_> = board.empty_points().filter(|point| !stones.contains(point)).collect();
    others.sort_by_key(|&point| (!liked(point), order(19 * point.y() + point.x())));
    stones.extend(others);
    vec![Turn::pair(stones[0], stones[1])]
}

#[test]
fn strategies_beat_random_threatening_and_engine_defences() {
    for start in QUIET_WINS.map(game) {
        assert!(connect6::prove(&start).is_unsolvable());
        let strategy = connect6::solve(&start).win().unwrap();
        let promised = strategy.check(&start).unwrap();
        let beats = |defences: &mut dyn FnMut(&Board) -> Vec<Turn>| {
            assert!(
                play_out((&strategy, &start), &mut vec![], start.clone(), defences) <= promised
            );
        };
        let zone = strategy.zone(&start).unwrap();
        for seed in 0..40 {
            beats(&mut |board| scrambled_defence(board, seed, |point| zone.contains(&point)));
            // Free stones that crowd one stretch of a line make counter-threats.
            let in_line =
                |point: Point| point.y() == seed as usize % 19 && (7..12).contains(&point.x());
            beats(&mut |board| scrambled_defence(board, seed, in_line));
        }
        beats(&mut |board| vec![Engine::new().depth(2).best(board).unwrap().turn()]);
    }
}

#[test]
fn wins_on_small_boards_hold_against_every_defence() {
    let quiet_wins = Cell::new(0);
    let holds = |board: Board| {
        let proof = connect6::prove(&board).solved();
        let strategy = within(if proof.is_some() { 200_000 } else { 3000 }).solve(&board).win();
        prop_assert!(strategy.is_some() || proof.is_none());
        let Some(strategy) = strategy else { return Ok(()) };
        let turns = strategy.check(&board).unwrap();
        if proof.is_none() {
            quiet_wins.set(quiet_wins.get() + 1);
            // Trying every defence at each later turn too would take minutes.
            let defences = &mut |now: &Board| match now.stones().len() - board.stones().len() {
                ..=2 => all_defences(now),
                _ => scrambled_defence(now, 0, |_| true),
            };
            prop_assert!(
                play_out((&strategy, &board), &mut vec![], board.clone(), defences) <= turns
            );
        }
        let position = Plain::new(&board).masks(board.status().to_move().unwrap());
        if position.live().count_ones() <= 16 {
            prop_assert_eq!(position.perfect_play(board.stones_due(), &mut HashMap::new()), 1);
        }
        Ok(())
    };
    TestRunner::new(seeded(300)).run(&open_game(8..=9, 0.3..0.6), holds).unwrap();
    assert!(quiet_wins.get() >= 2, "{quiet_wins:?}");
}

#[test]
fn threads_find_a_strategy_and_progress_names_its_turn() {
    let (board, mut last) = (game(QUIET_WINS[0]), None);
    let verdict =
        Solver::new().threads(3).solve_with_progress(&board, |progress| last = progress.turn);
    let strategy = verdict.win().unwrap();
    assert!(strategy.check(&board).is_ok());
    assert_eq!(last, Some(strategy.turn()));
}

#[test]
fn a_begun_turn_and_a_set_up_position_are_solved() {
    let mut begun = game(QUIET_WINS[0]);
    begun.place(connect6::solve(&begun).win().unwrap().turn().points()[0]).unwrap();
    for board in [begun, position("h8 i8 k11 k12", "")] {
        let strategy = connect6::solve(&board).win().unwrap();
        assert_eq!(strategy.turn().points().len(), board.stones_due());
        assert!(strategy.check(&board).is_ok());
    }
}

#[test]
fn a_stopped_or_hopeless_search_proves_nothing() {
    let (board, token) = (game(QUIET_WINS[0]), Cancel::new());
    let stop = |limits| Solver::new().limits(limits).solve(&board).stopped();
    token.cancel();
    assert_eq!(stop(Limits::new().nodes(100)), Some(Stop::Nodes));
    assert_eq!(stop(Limits::new().cancel(&token)), Some(Stop::Cancelled));
    assert_eq!(stop(Limits::new().memory(0)), Some(Stop::Memory));
    assert_eq!(connect6::solve(&position("a1", "h8 i8 j8 k8 j9 j10 j11")), Verdict::Unknown);
}

#[test]
fn a_stone_outside_the_zone_never_spoils_a_strategy() {
    let (black, white) = ("h8 i8 j8 j10 j11", "c3 c4 c5");
    let start = position(black, white);
    let strategy = connect6::solve(&start).win().unwrap();
    let zone = strategy.zone(&start).unwrap();
    let is_spoilt_by =
        |point: &Point| strategy.check(&position(black, &format!("{white} {point}"))).is_err();
    let spoilers: Vec<_> = start.empty_points().filter(is_spoilt_by).collect();
    assert!(spoilers.contains(&"c6".parse().unwrap()), "a fourth stone makes a counter-threat");
    assert!(spoilers.iter().all(|point| zone.contains(point)) && zone.len() < 40);
}

#[cfg(feature = "serde")]
mod planted_faults {
    use gridplay::connect6::StrategyError;
    use serde_json::{Value, from_value, json};

    use super::*;
    use crate::plain::turn;

    #[test]
    fn a_missing_reply_or_a_wrong_turn_is_caught() {
        let board = game(QUIET_WINS[0]);
        let stored = json!(connect6::solve(&board).win().unwrap());
        let check = |plant: &dyn Fn(&mut Value)| {
            let mut stored = stored.clone();
            plant(&mut stored);
            from_value::<Strategy>(stored).unwrap().check(&board)
        };
        assert!(check(&|_| {}).is_ok());
        let cut = check(&|nodes| _ = nodes[0]["replies"].as_array_mut().unwrap().pop());
        assert!(matches!(cut, Err(StrategyError::Unanswered { .. })), "{cut:?}");
        assert_eq!(check(&|nodes| nodes[0]["move"][0] = json!("j10")).ok(), None);
        assert_eq!(
            check(&|nodes| nodes[0]["move"] = json!(["a1"])),
            Err(StrategyError::Illegal(turn("a1")))
        );
        for node in 0..stored.as_array().unwrap().len() {
            assert!(
                check(&|nodes| nodes[node]["move"] = json!(["a19", "s1"])).is_err(),
                "node {node}"
            );
        }
    }

    /// Black's answer to the pass makes no six at once, so White has time for a threat of its own.
    #[test]
    fn two_free_stones_in_one_run_are_a_counter_threat() {
        let black = "h8 i8 j8 j10 j11 c15 d15 e15 d12 d13 p3 q3 r3 q5 q6";
        let wins = [["k8", "j9"], ["f15", "d14"], ["o3", "q4"]];
        let nodes = |turn| json!({"move": turn, "replies": []});
        let blocks = ["k8", "j9", "f15", "d14"];
        let mut replies: Vec<_> = (1..=3).map(|then| json!({"block": [], "then": then})).collect();
        replies.extend(blocks.map(|stone| json!({"block": [stone], "then": 3})));
        let mut list = vec![json!({"move": ["a1", "s19"], "replies": replies})];
        list.extend(wins.map(nodes));
        let strategy: Strategy = from_value(json!(list)).unwrap();
        assert_eq!(strategy.check(&position(black, "m18")), Ok(3));
        let Err(StrategyError::Unanswered { defence, .. }) =
            strategy.check(&position(black, "m18 n18"))
        else {
            panic!("the counter-threat was missed");
        };
        assert!(defence.points().iter().all(|point| point.y() == 17));
    }

    #[test]
    fn malformed_lists_are_refused() {
        let node = |block: Value, then: usize| json!({"move": ["a1", "a2"], "replies": [{"block": block, "then": then}]});
        let chain: Vec<_> = (1..100_000).map(|then| node(json!([]), then)).collect();
        for (list, cause) in [
            (json!([]), "no node"),
            (json!([node(json!([]), 7)]), "node 7"),
            (json!([node(json!([]), 0)]), "circle"),
            (json!(chain), "181 turns"),
            (json!([node(json!(["a1", "a1"]), 0)]), "two different points"),
        ] {
            let error = from_value::<Strategy>(list).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
