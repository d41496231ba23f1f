//! The engine keeps hold of a forced win.

use std::cell::Cell;

use gridplay::Limits;
use gridplay::connect6::{Board, Engine, Prover};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::common::seeded;
use crate::plain::open_game;

#[test]
fn it_sees_every_win_that_the_prover_finds_at_once() {
    let prover = Prover::new().limits(Limits::new().nodes(1000));
    let engine = Engine::new().limits(Limits::new().nodes(4000));
    let long_wins = Cell::new(0);
    let sees = |board: Board| {
        if let Some(proof) = prover.prove(&board).solved() {
            let analysis = engine.best(&board).unwrap();
            prop_assert!(analysis.score().is_win() && analysis.depth() == 0, "{analysis}");
            long_wins.set(long_wins.get() + usize::from(proof.turn_count() > 3));
        }
        Ok(())
    };
    TestRunner::new(seeded(600)).run(&open_game(11..=19, 0.08..0.3), sees).unwrap();
    assert!(long_wins.get() >= 10, "{long_wins:?}");
}

#[test]
fn a_proved_win_comes_nearer_with_every_turn() {
    let engine = Engine::new().limits(Limits::new().nodes(50_000));
    for game in include_str!("../../benches/connect6_positions/won.txt").lines() {
        let mut board: Board = game.parse().unwrap();
        let mut before = None;
        loop {
            let analysis = engine.best(&board).unwrap();
            assert!(analysis.score().is_win() && Some(analysis.score()) > before, "{board:?}");
            before = Some(analysis.score());
            let [attack, longest_defence, ..] = *analysis.line() else { break };
            board.play(attack).and_then(|()| board.play(longest_defence)).unwrap();
        }
    }
}
