//! `alpha_beta` against plain minimax.

use gridplay::search::{self, AlphaBeta, Mcts};
use gridplay::{Cancel, Game, Limits, Outcome, Player, Rules, Score, Scorer, Status, Stop};
use proptest::prelude::*;

use crate::common::seeded;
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

/// Take coins from either end of a row. As the manual advises, the game never ends: then there is
/// only a pass.
struct ForMargin(Vec<i64>);

/// The coins that are left, and the first player's lead.
type Table = (usize, usize, i64);

impl Rules for ForMargin {
    type State = Table;
    type Move = Option<usize>;

    fn moves(&self, &(first, end, _): &Table, out: &mut Vec<Option<usize>>) {
        out.push((first < end).then_some(first));
        out.extend((first + 1 < end).then(|| Some(end - 1)));
    }

    fn apply(&self, table: &mut Table, coin: Option<usize>) {
        let (Some(coin), (first, end, lead)) = (coin, *table) else { return };
        let lead = lead + if (end - first) % 2 == 0 { self.0[coin] } else { -self.0[coin] };
        *table = if coin == first { (first + 1, end, lead) } else { (first, end - 1, lead) };
    }
}

impl Game for ForMargin {
    fn status(&self, &(first, end, _): &Table) -> Status {
        Status::Turn(if (end - first) % 2 == 0 { Player::First } else { Player::Second })
    }
}

#[test]
fn a_game_that_ends_in_passes_is_played_for_its_margin() {
    let (game, lead) = (ForMargin(vec![3, 9, 1, 2]), |table: &Table| Score::new(table.2));
    let analysis = AlphaBeta::new().depth(9).solve(&game, &(0, 4, 0), lead).solved().unwrap();
    assert_eq!((analysis.best_move(), analysis.score()), (Some(3), Score::new(7)));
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

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn equals_minimax_in_games_with_circles(graph in graphs(), breadth in 0..6_usize) {
        check(&graph, &0, Follower::new(breadth), 7);
        check(&Graph::<true>(graph.0), &0, Follower::new(breadth), 7);
    }

    #[test]
    fn equals_minimax_to_the_end_of_the_game(graph in acyclic_graphs()) {
        check(&graph, &0, Follower::new(usize::MAX), 12);
    }
}
