//! All long work keeps to its limits, and keeps what it has found.

use std::time::Duration;

use gridplay::flip::{Board, Generator, Method, Ruleset, Solver, Stencil};
use gridplay::{Cancel, Limits, Outcome, Stop};

use crate::{all_on, fewest, read, scrambled};

/// It has 2^64 solutions, all of them long.
fn hard_board() -> Board {
    scrambled(&Ruleset::new((79, 79)).unwrap(), 1)
}

#[test]
fn each_limit_stops_set_up_and_leaves_the_rules_usable() {
    let cancelled = Cancel::new();
    cancelled.cancel();
    for (limits, stop) in [
        (Limits::new().time(Duration::ZERO), Stop::Time),
        (Limits::new().memory(50), Stop::Memory),
        (Limits::new().cancel(&cancelled), Stop::Cancelled),
    ] {
        for stencil in [Stencil::Cross, Stencil::Knight] {
            let rules = Ruleset::builder().stencil(stencil).build((40, 40)).unwrap();
            let (board, solver) = (all_on(&rules), Solver::new().limits(limits.clone()));
            assert_eq!(solver.prepare(&rules), Err(stop));
            assert_eq!(solver.nullity(&rules), Err(stop));
            assert_eq!(solver.solve(&board), stop.into());
            assert_eq!(solver.hint(&board), stop.into());
            assert_eq!(solver.count(&board), Ok(stop.into()));
            assert_eq!(solver.solutions(&board).unwrap().collect::<Vec<_>>(), [Err(stop)]);
            assert_eq!(solver.method(Method::Bfs).solve(&board), stop.into());
            assert_eq!(Generator::new(&rules).limits(limits.clone()).generate(), Err(stop.into()));
            assert!(fewest(&board).is_some());
        }
    }
}

#[test]
fn bfs_stops_at_its_memory_limit_on_a_large_board() {
    let solver = Solver::new().method(Method::Bfs).limits(Limits::new().memory(1 << 20));
    for size in [(4, 5), (5, 5), (6, 6), (100, 100)] {
        let board = all_on(&Ruleset::new(size).unwrap());
        assert_eq!(solver.solve(&board), Stop::Memory.into(), "{size:?}");
    }
}

#[test]
fn a_stopped_search_has_its_best_solution_and_repeats_itself() {
    let (board, solver) = (hard_board(), Solver::new().limits(Limits::new().nodes(1 << 20)));
    let mut reports = Vec::new();
    let outcome = solver.solve_with_progress(&board, |now| reports.extend(now.presses));
    assert_eq!(outcome.stopped(), Some(Stop::Nodes));
    assert_eq!(solver.solve(&board), outcome);

    let best = outcome.best().unwrap();
    assert!(best.solves(&board) && !best.is_optimal());
    assert!(reports.is_sorted_by(|earlier, later| earlier >= later) && reports[0] > best.presses());
    assert_eq!(reports.last(), Some(&best.presses()));
}

#[test]
fn a_progress_callback_can_cancel() {
    let classic = all_on(&Ruleset::new((5, 5)).unwrap());
    for (method, board) in [(Method::Auto, hard_board()), (Method::Bfs, classic)] {
        let token = Cancel::new();
        let solver = Solver::new().method(method).limits(Limits::new().cancel(&token));
        let outcome = solver.solve_with_progress(&board, |now| {
            if now.nodes > 0 {
                token.cancel();
            }
        });
        assert_eq!(outcome.stopped(), Some(Stop::Cancelled));
    }
}

#[test]
fn no_memory_limit_gives_a_wrong_answer() {
    let board = all_on(&Ruleset::new((39, 39)).unwrap());
    for bytes in (8..24).map(|power| 1 << power) {
        match Solver::new().limits(Limits::new().memory(bytes).nodes(1 << 23)).solve(&board) {
            Outcome::Solved(solution) => assert_eq!(solution.presses(), 561),
            Outcome::Stopped { best, .. } => assert!(best.is_none_or(|best| best.solves(&board))),
            Outcome::Unsolvable(why) => panic!("{why}"),
        }
    }
}

#[test]
fn a_listing_tells_stopped_from_exhausted() {
    let solver = Solver::new().limits(Limits::new().nodes(1000));
    let mut items: Vec<_> = solver.solutions(&hard_board()).unwrap().collect();
    assert_eq!(items.pop(), Some(Err(Stop::Nodes)));
    assert!(!items.is_empty() && items.iter().all(Result::is_ok));
    assert_eq!(solver.solutions(&read("11")).unwrap().flatten().count(), 2);
    assert_eq!(solver.solutions(&read("10")).unwrap().count(), 0);
}

#[test]
fn any_solution_needs_no_nodes() {
    let solver = Solver::new().any(true).limits(Limits::new().nodes(0));
    assert!(solver.solve(&hard_board()).is_solved());
}

#[test]
fn the_search_for_the_most_presses_reports_progress() {
    let token = Cancel::new();
    let solver = Solver::new().limits(Limits::new().cancel(&token));
    let rules = Ruleset::new((5, 5)).unwrap();
    assert_eq!(solver.most_presses_with_progress(&rules, |_| token.cancel()), Err(Stop::Cancelled));
}
