//! The engine's signature: any change to the search or the weights changes it, and a change that
//! only gains speed or moves code must not.

use gridplay::Limits;
use gridplay::connect6::{Board, Engine, Prover};

fn boards(games: &str) -> impl Iterator<Item = Board> {
    games.lines().map(|game| game.parse().unwrap())
}

#[test]
fn the_engine_searches_the_same_tree() {
    let engine = Engine::new().depth(4);
    let (mut nodes, mut points) = (0, 0);
    for board in boards(include_str!("../../benches/connect6_positions/open.txt")) {
        let analysis = engine.best(&board).unwrap();
        nodes += analysis.nodes();
        points += analysis.score().points().unwrap_or(0);
    }
    assert_eq!((nodes, points), (19_948, -448));
}

#[test]
fn the_prover_searches_the_same_tree() {
    let (prover, mut nodes) = (Prover::new().limits(Limits::new().nodes(5000)), 0);
    for board in boards(include_str!("../../benches/connect6_positions/won.txt")) {
        let mut last_pass = 0;
        let _ = prover.prove_with_progress(&board, |pass| last_pass = pass.nodes);
        nodes += last_pass;
    }
    assert_eq!(nodes, 1213);
}
