use std::cell::Cell;
use std::collections::HashMap;

use gridplay::connect6::{self, Proof, ProofError, Prover};
use gridplay::{Cancel, Limits, Stop};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::common::seeded;
use crate::plain::{Plain, open_game, position, turn};

#[test]
fn agrees_with_exhaustive_search_on_small_boards() {
    let (long_wins, failures) = (Cell::new(0), Cell::new(0));
    let agrees = |board: connect6::Board| {
        let mover = board.status().to_move().unwrap();
        let outcome = connect6::prove(&board);
        prop_assert_eq!(outcome.stopped(), None);
        prop_assert_eq!(
            outcome.is_solved(),
            Plain::new(&board)
                .masks(mover)
                .wins_by_double_threats(board.stones_due(), &mut HashMap::new())
        );
        failures.set(failures.get() + usize::from(outcome.is_unsolvable()));
        if let Some(proof) = outcome.solved() {
            prop_assert_eq!(proof.check(&board), Ok(()));
            long_wins.set(long_wins.get() + usize::from(proof.turn_count() > 1));
        }
        Ok(())
    };
    TestRunner::new(seeded(400)).run(&open_game(8..=9, 0.25..0.6), agrees).unwrap();
    assert!(long_wins.get() >= 5 && failures.get() >= 100, "{long_wins:?} {failures:?}");
}

#[test]
fn proofs_on_large_boards_hold() {
    let (prover, long_wins) = (Prover::new().limits(Limits::new().nodes(2000)), Cell::new(0));
    let holds = |board: connect6::Board| {
        if let Some(proof) = prover.prove(&board).solved() {
            prop_assert_eq!(proof.check(&board), Ok(()));
            prop_assert_eq!(proof.line().len(), 2 * proof.turn_count() - 1);
            long_wins.set(long_wins.get() + usize::from(proof.turn_count() > 1));
        }
        Ok(())
    };
    TestRunner::new(seeded(300)).run(&open_game(13..=19, 0.05..0.3), holds).unwrap();
    assert!(long_wins.get() >= 20, "{long_wins:?}");
}

#[test]
fn an_attack_must_block_the_defenders_threat() {
    let attack = "h8 i8 j8 j10 j11";
    assert!(connect6::prove(&position(attack, "")).is_solved());
    assert!(connect6::prove(&position(attack, "c16 d16 e16 f16")).is_unsolvable());
}

#[test]
fn the_checker_names_each_kind_of_flaw() {
    let board = position("h8 i8 j8 j10 j11", "");
    let claim = |text| Proof::new(turn(text), vec![]).unwrap();
    assert!(matches!(claim("h8 a1").check(&board), Err(ProofError::Illegal { .. })));
    assert!(matches!(claim("a1 a2").check(&board), Err(ProofError::NoDoubleThreat { .. })));
    assert!(matches!(claim("m8 a1").check(&board), Err(ProofError::NoDoubleThreat { .. })));
    assert!(matches!(claim("k8 a1").check(&board), Err(ProofError::Unanswered { .. })));
    assert_eq!(claim("k8 j9").check(&board), Ok(()));
    let outrun = position("h8 i8 j8 j10 j11", "c16 d16 e16 f16");
    assert!(matches!(claim("k8 j9").check(&outrun), Err(ProofError::DefenderWins { .. })));
}

#[test]
fn the_checker_sees_a_block_that_makes_a_counter_threat() {
    let blocks = ["g8 l8", "f8 l8", "g8 m8"];
    let replies = blocks.map(|block| (turn(block), Proof::new(turn("e14 c16"), vec![]).unwrap()));
    let proof = Proof::new(turn("k8 a1"), replies.to_vec()).unwrap();
    let black = "h8 i8 j8 b14 c14 d14 c15 c17";
    assert_eq!(proof.check(&position(black, "")), Ok(()));
    assert!(matches!(
        proof.check(&position(black, "m5 m6 m7")),
        Err(ProofError::DefenderWins { .. })
    ));
}

#[test]
fn no_proof_is_deeper_than_a_game() {
    let deepen = |proof, _| Proof::new(turn("a1"), vec![(turn("a2"), proof)]);
    assert_eq!(
        (0..200).try_fold(Proof::new(turn("a1"), vec![]).unwrap(), deepen),
        Err(ProofError::TooDeep)
    );
}

#[test]
fn a_stopped_search_proves_nothing() {
    let board = position("h8 i8 j8 j10 j11", "");
    let stop = |limits| Prover::new().limits(limits).prove(&board).stopped();
    let token = Cancel::new();
    token.cancel();
    assert_eq!(stop(Limits::new().nodes(0)), Some(Stop::Nodes));
    assert_eq!(stop(Limits::new().cancel(&token)), Some(Stop::Cancelled));
    assert_eq!(stop(Limits::new().memory(0)), None);
}
