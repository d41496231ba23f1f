//! `alpha_beta` against plain minimax.

mod exact;
#[path = "../../examples/othello/game.rs"]
mod othello;
pub mod scored;

use gridplay::search::{self, AlphaBeta, Mcts};
use gridplay::{Cancel, Game, Limits, Outcome, Player, Rules, Score, Scorer, Status, Stop};
use proptest::prelude::*;

use self::scored::{Guess, Scored, finite_games, games};
use crate::common::seeded;
use crate::connect_four::{ConnectFour, Rack, judge};
use crate::graph::{Follower, Graph, acyclic_graphs, graphs};
use crate::plain;

/// The score is that of minimax at every depth, and the line leads to a state with that score.
pub fn check<G: Game>(game: &G, state: &G::State, scorer: impl Scorer<G> + Copy, depth: usize) {
    let minimax = |state: &G::State, depth| plain::minimax(game, state, &mut { scorer }, depth);
    // The smaller table has room for only a few entries.
    let for_first = |score: Score| score.for_player(game.status(state).to_move().unwrap());
    for memory in [1 << 30, 20_000] {
        let search = AlphaBeta::new().depth(depth).limits(Limits::new().memory(memory));
        let outcome = search.solve_with_progress(game, state, scorer, |analysis| {
            let (line, score) = (analysis.line(), for_first(analysis.score()));
            let end = plain::replay(game, state, line);
            assert_eq!(score, minimax(state, analysis.depth()));
            assert_eq!(score, plain::delayed(minimax(&end, 0), line.len()));
            assert!(line.len() == analysis.depth() || game.status(&end).is_over());
        });
        match outcome {
            Outcome::Solved(analysis) => {
                assert_eq!(for_first(analysis.score()), minimax(state, depth))
            }
            Outcome::Unsolvable(status) => {
                assert!(status.is_over() && status == game.status(state))
            }
            Outcome::Stopped { reason, .. } => panic!("{reason}"),
        }
    }
}

/// A game with one move in each state, and no end.
struct Treadmill;

impl Rules for Treadmill {
    type State = u64;
    type Move = ();

    fn moves(&self, _: &u64, out: &mut Vec<()>) {
        out.push(());
    }

    fn apply(&self, steps: &mut u64, (): ()) {
        *steps += 1;
    }
}

impl Game for Treadmill {
    fn status(&self, _: &u64) -> Status {
        Status::Turn(Player::First)
    }
}

#[test]
fn a_stated_depth_or_number_of_playouts_lifts_the_default_bound() {
    let played = search::mcts(&Treadmill, &0, 11_000).solved().unwrap();
    assert!(played.playouts() == 11_000 && played.nodes() > 10_000_000);

    // No search can go this deep, and the deepest that it can go is not what was asked for.
    let outcome = search::alpha_beta(&Treadmill, &0, |_: &u64| Score::ZERO, usize::MAX);
    assert_eq!(outcome.stopped(), Some(Stop::Depth));
    assert_eq!(outcome.best().unwrap().depth(), 8191);
}

#[test]
fn a_token_or_a_bound_on_memory_keeps_the_default_bound() {
    let limits = Limits::new().memory(64 << 20).cancel(&Cancel::new());
    let played = Mcts::new().limits(limits.clone()).solve(&Treadmill, &0);
    let searched = AlphaBeta::new().limits(limits).solve(&Treadmill, &0, |_: &u64| Score::ZERO);
    assert_eq!([played.stopped(), searched.stopped()], [Some(Stop::Nodes); 2]);
}

#[test]
fn a_session_saves_nodes_over_a_game() {
    let search = AlphaBeta::new().depth(8);
    let mut session = search.session(&ConnectFour, judge);
    let mut rack = Rack::EMPTY;
    let (mut fresh_nodes, mut session_nodes) = (0, 0);
    while let Some(fresh) = search.solve(&ConnectFour, &rack, judge).solved() {
        let kept = session.solve(&rack).solved().unwrap();
        assert_eq!(kept.score(), fresh.score());
        fresh_nodes += fresh.nodes();
        session_nodes += kept.nodes();
        ConnectFour.apply(&mut rack, kept.best_move());
    }
    assert!(session_nodes < fresh_nodes, "{session_nodes} against {fresh_nodes}");
}

/// Names every move noisy, and scores the steps taken.
struct Restless;

impl Scorer<Treadmill> for Restless {
    fn score(&mut self, _: &Treadmill, &steps: &u64) -> Score {
        Score::new(steps as i64)
    }

    fn noisy_moves(&mut self, _: &Treadmill, _: &u64, out: &mut Vec<()>) {
        out.push(());
    }
}

#[test]
fn noisy_moves_that_never_run_out_are_cut_off_and_break_the_laws() {
    let analysis = search::alpha_beta(&Treadmill, &0, Restless, 3).solved().unwrap();
    assert_eq!(analysis.score(), Score::new(3 + 64));
    let error = search::laws::check_scorer(&Treadmill, &0, || Restless).unwrap_err();
    assert!(error.to_string().contains("64 noisy moves in a row"));
}

/// One session searches from many vertices, to changing depths and with stops in between.
fn check_session<const UNDOES: bool>(game: &Scored<UNDOES>, values: &[Score], scorer: Guess) {
    let mut session = AlphaBeta::new().session(game, scorer);
    for at in 0..values.len().min(8) {
        let Status::Turn(mover) = game.status(&at) else { continue };
        let minimax = |depth| scored::minimax(game, &at, &mut { scorer }, depth).for_player(mover);
        session.set_options(AlphaBeta::new().limits(Limits::new().nodes(20)));
        assert!(session.solve(&at).best().is_some());

        let depth = [5, 2, 4][at % 3];
        let memory = if at == 4 { 20_000 } else { 1 << 30 };
        session.set_options(AlphaBeta::new().depth(depth).limits(Limits::new().memory(memory)));
        let outcome = session.solve_with_progress(&at, |analysis| {
            assert_eq!(analysis.score(), minimax(analysis.depth()));
            assert!(!analysis.is_exact() || analysis.score() == values[at].for_player(mover));
        });
        assert_eq!(outcome.solved().unwrap().score(), minimax(depth));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn equals_minimax_in_games_with_circles(graph in graphs(), breadth in 0..6_usize) {
        check(&graph, &0, Follower::new(breadth), 7);
        check(&Graph::<true>(graph.0), &0, Follower::new(breadth), 7);
    }

    #[test]
    fn a_session_equals_minimax_with_margins_and_quiescence(
        game in games(),
        breadth in 0..4_usize,
        has_noisy_moves: bool,
        claims_wins: bool,
    ) {
        let scorer = Guess { follower: Follower::new(breadth), has_noisy_moves, claims_wins };
        check_session(&game, &game.values(), scorer);
        check_session(&game.with_hooks(), &game.values(), scorer);
    }

    #[test]
    fn a_search_by_the_clock_ends_once_it_is_exact(game in finite_games(), claims_wins: bool) {
        let scorer = Guess { follower: Follower::new(usize::MAX), has_noisy_moves: true, claims_wins };
        let search = AlphaBeta::new().limits(Limits::new().time(std::time::Duration::MAX));
        if let Status::Turn(mover) = game.status(&0) {
            let analysis = search.solve(&game, &0, scorer).solved().unwrap();
            prop_assert!(analysis.is_exact());
            prop_assert_eq!(analysis.score(), game.values()[0].for_player(mover));
        }
    }

    #[test]
    fn equals_minimax_to_the_end_of_the_game(graph in acyclic_graphs()) {
        check(&graph, &0, Follower::new(usize::MAX), 12);
    }
}
