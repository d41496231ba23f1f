//! Monte Carlo tree search: its proofs against plain minimax, its counts, and its priors.

use gridplay::search::{self, Mcts, MctsAnalysis};
use gridplay::{Game, Limits, Outcome, Player, Rules, Score, Scorer, Status};
use proptest::prelude::*;

use crate::common::seeded;
use crate::connect_four::{ConnectFour, Rack, judge};
use crate::games::scored::{delayed, finite_games};
use crate::graph::{Edge, Follower, Graph, acyclic_graphs, graphs};
use crate::plain;

/// Who wins within `depth` moves, as an ordering: `Greater` if the first player.
fn result(graph: &Graph, at: usize, depth: usize) -> std::cmp::Ordering {
    plain::minimax(graph, &at, &mut |_: &usize| Score::ZERO, depth).cmp(&Score::ZERO)
}

/// The line is legal, and what is proved holds at the root and after the best move.
fn check(graph: &Graph, outcome: Outcome<MctsAnalysis<Edge>, Status>) -> bool {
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
    fn proofs_have_the_true_margin(game in finite_games()) {
        // Near the end of the graph, so that the tree can hold every line.
        let start = game.graph.0.len().saturating_sub(9);
        if let Status::Turn(mover) = game.status(&start) {
            let search = Mcts::new().exploration(10.0).playouts(100_000);
            let analysis = search.solve(&game, &start).solved().unwrap();
            let values = game.values();
            let scores = [analysis.proved().unwrap().for_player(mover), delayed(values[analysis.best_move().1])];
            let outcome = |score: Score| (score.cmp(&Score::ZERO), score.margin());
            prop_assert_eq!(scores.map(outcome), [outcome(values[start]); 2]);
        }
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

/// The first player takes a win by 1 at once, or makes 30 moves that each add up to 2 to the margin.
struct Harvest;

impl Rules for Harvest {
    /// The moves that are left, and the margin.
    type State = (u32, u32);
    type Move = Option<u32>;

    fn moves(&self, &(left, _): &(u32, u32), out: &mut Vec<Option<u32>>) {
        out.extend((left == 30).then_some(None));
        out.extend((0..3).filter(|_| left > 0).map(Some));
    }

    fn apply(&self, state: &mut (u32, u32), gain: Option<u32>) {
        *state = gain.map_or((0, 1), |gain| (state.0 - 1, state.1 + gain));
    }
}

impl Game for Harvest {
    fn status(&self, &(left, _): &(u32, u32)) -> Status {
        if left == 0 { Status::Won(Player::First) } else { Status::Turn(Player::First) }
    }

    fn margin(&self, &(_, margin): &(u32, u32)) -> Option<u32> {
        Some(margin)
    }
}

#[test]
fn it_plays_for_the_margin_before_anything_is_proved() {
    let analysis = search::mcts(&Harvest, &(30, 0), 5000).solved().unwrap();
    assert_eq!((analysis.best_move(), analysis.proved()), (Some(2), None));
    assert_eq!(analysis.visits()[3].0, None);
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
