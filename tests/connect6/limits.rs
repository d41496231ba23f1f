//! What a caller leaves unset keeps its default, and a stated effort lifts that.

use gridplay::connect6::{self, Annotator, Bot, Engine, NoWin, Prover, Verdict};
use gridplay::{Cancel, Limits, Stop};

use crate::plain::game;

const OPENING: &str = "j10 i9 k9 j11 k12";
const ENGINE_NODES: u64 = 300_000;

fn without_effort() -> Limits {
    Limits::new().memory(64 << 20).cancel(&Cancel::new())
}

#[test]
fn a_token_or_a_bound_on_memory_keeps_the_default_nodes() {
    let engine = Engine::new().limits(without_effort());
    let board = game(OPENING);
    for analysis in [engine.best(&board), Bot::new(engine).best(&board)].map(Result::unwrap) {
        assert_eq!((analysis.nodes(), analysis.stopped()), (ENGINE_NODES + 1, Some(Stop::Nodes)));
        assert!(!analysis.is_exact());
    }
}

#[test]
fn a_depth_lifts_the_default_nodes_but_not_stated_ones() {
    let token = Cancel::new();
    let engine = Engine::new().depth(99).limits(Limits::new().cancel(&token));
    let analysis = engine.best_with_progress(&game(OPENING), |so_far| {
        if so_far.nodes() > ENGINE_NODES {
            token.cancel();
        }
    });
    assert_eq!(analysis.unwrap().stopped(), Some(Stop::Cancelled));
    let bounded = engine.limits(Limits::new().nodes(500)).best(&game(OPENING));
    assert_eq!(bounded.unwrap().stopped(), Some(Stop::Nodes));
}

#[test]
fn an_annotation_ends_without_any_bound() {
    let annotation = Annotator::new().limits(Limits::unlimited()).annotate(&game("j10"));
    assert_eq!((annotation.turns().len(), annotation.stopped()), (1, None));
}

#[test]
fn each_answer_says_what_was_proved() {
    let quiet_win = game("j10 i12 k12 g9 j9");
    let error = connect6::prove(&quiet_win).into_result().unwrap_err();
    assert_eq!(error.to_string(), "there is no win by double threats");

    let mut board = game("j10 a1 s1 k10 l10 a19 s19 m10 c7 a10 s10");
    let six = connect6::best(&board).unwrap();
    assert!(six.is_exact());
    board.play(six.turn()).unwrap();
    let error = connect6::prove(&board).into_result().unwrap_err();
    assert_eq!(error.to_string(), "the game is over");
    assert_eq!(Prover::new().shortest(&board).unsolvable(), Some(NoWin::GameOver));
    assert_eq!(connect6::solve(&board), Verdict::GameOver);
}
