//! `bfs`, `backtrack` and `beam` against plain searches.

use gridplay::search::{Backtrack, Beam, Path, backtrack, bfs};
use gridplay::{Outcome, Score, Stop};
use proptest::prelude::*;

use crate::common::seeded;
use crate::graph::{Edge, Follower, Graph, acyclic_graphs, graphs};
use crate::plain;

/// The length of the solution, which is replayed, or `None` if there is proved to be none.
fn checked_length(graph: &Graph, outcome: Outcome<Path<usize, Edge>>) -> Option<usize> {
    assert_eq!(outcome.stopped(), None);
    let path = outcome.solved()?;
    assert_eq!(plain::replay(graph, &0, path.moves()), *path.state());
    assert!(graph.0[*path.state()].is_goal);
    Some(path.moves().len())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn bfs_finds_the_fewest_moves(graph in graphs()) {
        prop_assert_eq!(checked_length(&graph, bfs(&graph, &0)), plain::fewest_moves(&graph, &0));
    }

    #[test]
    fn backtrack_meets_every_solution_in_order(graph in graphs(), depth in 0..6_usize) {
        let expected = plain::solutions(&graph, &0, depth);
        let search = Backtrack::new().depth(depth);
        let undoing = Graph::<true>(graph.0.clone());
        let paths: Vec<_> = search.solutions(&graph, &0).flatten().collect();
        prop_assert!(search.solutions(&undoing, &0).flatten().eq(paths.clone()));
        prop_assert!(paths.iter().map(Path::moves).eq(&expected));
        prop_assert_eq!(search.solve(&graph, &0).solved(), paths.first().cloned());
        prop_assert_eq!(search.count(&graph, &0).best(), Some((expected.len() as u64).into()));
    }

    #[test]
    fn backtrack_says_whether_its_depth_cut_a_path_off(graph in graphs(), depth in 0..6_usize) {
        let mut layer = vec![0];
        for _ in 0..=depth {
            layer.retain(|&at| !graph.0[at].is_goal);
            layer = layer.iter().flat_map(|at| plain::children(&graph, at)).collect();
        }
        let stop = (!layer.is_empty()).then_some(Stop::Depth);
        let search = Backtrack::new().depth(depth);
        let from_first_error = search.solutions(&graph, &0).skip_while(Result::is_ok);
        prop_assert!(from_first_error.eq(stop.map(Err)));
        prop_assert_eq!(search.count(&graph, &0).stopped(), stop);
        let first = search.solve(&graph, &0);
        prop_assert!(first.is_solved() || first.stopped() == stop);
    }

    #[test]
    fn backtrack_decides_puzzles_without_circles(graph in acyclic_graphs()) {
        let length = checked_length(&graph, backtrack(&graph, &0));
        prop_assert_eq!(length.is_some(), plain::fewest_moves(&graph, &0).is_some());
    }

    #[test]
    fn beam_keeps_the_best_states_and_widens(graph in graphs(), width in 1..4_usize) {
        let score = |&at: &usize| Score::new(graph.0[at].points);
        let expected = (0..8).find_map(|doubled| plain::beam(&graph, &0, width << doubled, score));
        let outcome = Beam::new().width(width).solve(&graph, &0, score);
        prop_assert_eq!(checked_length(&graph, outcome), expected);
    }

    #[test]
    fn beam_is_complete_whatever_the_candidates(graph in graphs(), breadth in 0..4_usize) {
        let (search, scorer) = (Beam::new().width(2), Follower::new(breadth));
        let outcome = search.solve(&graph, &0, scorer);
        prop_assert_eq!(&search.solve(&Graph::<true>(graph.0.clone()), &0, scorer), &outcome);
        let length = checked_length(&graph, outcome);
        prop_assert_eq!(length.is_some(), plain::fewest_moves(&graph, &0).is_some());
    }
}
