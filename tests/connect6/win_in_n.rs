use std::cell::Cell;

use gridplay::connect6::{Board, Prover, Strategy, Turn};
use gridplay::{Limits, Outcome};
use proptest::prelude::prop_assert_eq;
use proptest::test_runner::TestRunner;

use crate::common::seeded;
use crate::plain::{Plain, game, open_game, position, turn};

fn after(board: &Board, turn: Turn) -> Board {
    let mut next = board.clone();
    next.play(turn).unwrap();
    next
}

/// Tries every turn and every block. The side to move must be unable to make six at once.
fn plain_winning_turns(board: &Board, turns: usize) -> impl Iterator<Item = Turn> {
    let attacker = board.status().to_move().unwrap();
    Plain::new(board).turns(board.stones_due()).into_iter().filter(move |&turn| {
        let next = after(board, turn);
        let threats = next.threats(attacker);
        let loses =
            |block: &Turn| plain_winning_turns(&after(&next, *block), turns - 1).next().is_some();
        next.threats(attacker.opponent()).runs().is_empty()
            && match threats.stones_to_block() {
                None => true,
                Some(stones) => stones == 2 && turns > 2 && threats.blocks().iter().all(loses),
            }
    })
}

#[test]
fn first_turns_and_the_shortest_win_agree_with_a_plain_search() {
    let long_wins = Cell::new(0);
    let agrees = |board: Board| {
        let Some(proof) = Prover::new().shortest(&board).solved() else { return Ok(()) };
        let turns = proof.win_in(&board);
        prop_assert_eq!(Strategy::from(&proof).check(&board), Ok(turns));
        for within in (turns - 1..=turns).filter(|within| (2..=3).contains(within)) {
            let plain: Vec<_> = plain_winning_turns(&board, within).collect();
            let found = Prover::new().winning_turns(&board, within).solved().unwrap();
            prop_assert_eq!(found.len(), plain.len());
            prop_assert_eq!(found.iter().find(|turn| !plain.contains(turn)), None);
            prop_assert_eq!(plain.is_empty(), within < turns);
        }
        long_wins.set(long_wins.get() + usize::from(turns > 2));
        Ok(())
    };
    TestRunner::new(seeded(300)).run(&open_game(8..=9, 0.25..0.5), agrees).unwrap();
    assert!(long_wins.get() >= 5, "{long_wins:?}");
}

#[test]
fn the_turn_that_makes_six_counts() {
    let board = position("h8 i8 j8 k8 l8", "g8");
    assert_eq!(Prover::new().shortest(&board).solved().unwrap().win_in(&board), 1);
    assert_eq!(Prover::new().winning_turns(&board, 1), Outcome::Solved(vec![turn("m8")]));
    assert_eq!(Prover::new().winning_turns(&board, 0), Outcome::Solved(vec![]));
}

#[test]
fn a_stopped_search_keeps_the_win_that_it_has() {
    let board = game("j10 m12 l7 i9 i11 i10 h8 j9 k9 l9 g9");
    let shortest = |nodes| Prover::new().limits(Limits::new().nodes(nodes)).shortest(&board);
    let first_with_a_win = (0..).map(shortest).find(|outcome| outcome.clone().best().is_some());
    assert!(first_with_a_win.unwrap().stopped().is_some());
}
