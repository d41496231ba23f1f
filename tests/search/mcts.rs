//! Monte Carlo tree search: its proofs against plain minimax, its counts, and its priors.

use gridplay::search::{self, Mcts, MctsAnalysis};
use gridplay::{Game, Limits, Outcome, Score, Scorer};
use proptest::prelude::*;

use crate::common::seeded;
use crate::connect_four::{ConnectFour, Rack, judge};
use crate::graph::{Edge, Follower, Graph, acyclic_graphs, graphs};
use crate::plain;

/// Who wins within `depth` moves, as an ordering: `Greater` if the first player.
fn result(graph: &Graph, at: usize, depth: usize) -> std::cmp::Ordering {
    plain::minimax(graph, &at, &mut |_: &usize| Score::ZERO, depth).cmp(&Score::ZERO)
}

/// The line is legal, and what is proved holds at the root and after the best move.
fn check(graph: &Graph, outcome: Outcome<MctsAnalysis<Edge>, gridplay::Status>) -> bool {
    let Some(player) = graph.status(&0).to_move() else {
        assert_eq!(outcome, Outcome::Unsolvable(graph.status(&0)));
        return true;
    };
    let analysis = outcome.solved().unwrap();
    plain::replay(graph, &0, analysis.line());
    assert!((0.0..=1.0).contains(&analysis.value()));
    let Some(proved) = analysis.proved() else { return false };
    let (claimed, depth) =
        (proved.for_player(player).cmp(&Score::ZERO), proved.moves_to_end().unwrap_or(12));
    assert_eq!(
        [result(graph, 0, depth), result(graph, analysis.best_move().1, depth - 1)],
        [claimed; 2]
    );
    true
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn small_games_end_in_true_proofs(mut graph in acyclic_graphs(), threads in 1..3_usize) {
        graph.0.truncate(9);
        let len = graph.0.len();
        graph.0.iter_mut().for_each(|vertex| vertex.next.retain(|&to| to < len));
        let search = Mcts::new().threads(threads).exploration(10.0).playouts(100_000);
        prop_assert!(check(&graph, search.solve(&graph, &0)));
        prop_assert!(check(&graph, search.scorer(Follower::new(usize::MAX)).solve(&graph, &0)));
    }

    #[test]
    fn proofs_hold_against_moves_that_are_no_candidates(graph in graphs(), breadth in 1..3_usize) {
        check(&graph, Mcts::new().scorer(Follower::new(breadth)).playouts(60).solve(&graph, &0));
    }

    #[test]
    fn games_with_circles_end_and_undoing_changes_nothing(graph in graphs(), seed: u64) {
        let search = Mcts::new().seed(seed).playouts(60);
        let outcome = search.solve(&graph, &0);
        prop_assert_eq!(&search.solve(&Graph::<true>(graph.0.clone()), &0), &outcome);
        check(&graph, outcome);
    }
}

#[test]
fn visits_add_up_to_the_playouts() {
    for threads in [1, 3] {
        for limits in [Limits::new(), Limits::new().nodes(9000)] {
            let search = Mcts::new().threads(threads).playouts(2000).limits(limits);
            let outcome = search.solve(&ConnectFour, &Rack::EMPTY);
            let (is_solved, analysis) = (outcome.is_solved(), outcome.best().unwrap());
            assert_eq!(is_solved, analysis.playouts() == 2000);
            assert_eq!(
                analysis.visits().iter().map(|visit| visit.1).sum::<u64>(),
                analysis.playouts()
            );
            assert!(analysis.visits().is_sorted_by(|a, b| a.1 >= b.1));
        }
    }
}

#[test]
fn the_seed_decides_the_playouts() {
    let with = |seed| Mcts::new().seed(seed).playouts(500).solve(&ConnectFour, &Rack::EMPTY);
    assert_eq!(with(1), with(1));
    assert_ne!(with(1), with(2));
}

#[test]
fn it_blocks_a_four_and_proves_a_double_threat() {
    let after = |columns: &[u8]| plain::replay(&ConnectFour, &Rack::EMPTY, columns);
    let blocking = search::mcts(&ConnectFour, &after(&[0, 1, 0, 1, 0]), 500).solved().unwrap();
    assert_eq!((blocking.best_move(), blocking.proved()), (0, None));

    let open_pair = after(&[2, 2, 3, 3]);
    let search = Mcts::new().playouts(5000);
    let outcomes = [
        search.solve(&ConnectFour, &open_pair),
        search.scorer(judge).solve(&ConnectFour, &open_pair),
    ];
    for analysis in outcomes.map(|outcome| outcome.solved().unwrap()) {
        assert!([1, 4].contains(&analysis.best_move()));
        assert_eq!(analysis.proved(), Some(Score::win_in(3)));
    }
}

/// Scores nothing, and gives the last column and all others these priors.
#[derive(Clone)]
struct Biased([f32; 2]);

impl Scorer<ConnectFour> for Biased {
    fn score(&mut self, _: &ConnectFour, _: &Rack) -> Score {
        Score::ZERO
    }

    fn candidate_priors(&mut self, _: &ConnectFour, _: &Rack, columns: &[u8], priors: &mut [f32]) {
        for (&column, prior) in columns.iter().zip(priors) {
            *prior = self.0[usize::from(column != 6)];
        }
    }
}

#[test]
fn priors_steer_the_visits_and_bad_ones_count_as_zero() {
    let best = |priors| {
        let search = Mcts::new().scorer(Biased(priors)).playouts(70);
        search.solve(&ConnectFour, &Rack::EMPTY).solved().unwrap().visits()[0]
    };
    for priors in [[50.0, 1.0], [1.0, f32::NAN], [f32::INFINITY, -3.0]] {
        assert!(matches!(best(priors), (6, 50..)), "{priors:?}");
    }
    assert_eq!(best([0.0, f32::NAN]), best([1.0, 1.0]));
}
