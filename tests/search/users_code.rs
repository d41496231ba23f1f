//! Limits hold whatever the user's code does: slowing down, or running under rayon.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use gridplay::search::{AStar, AlphaBeta, Backtrack, Beam, Bfs, Distances, IdaStar, Mcts};
use gridplay::{Game, Limits, Player, Puzzle, Rules, Score, Status, Stop};

/// An endless game in which every move leads to a new state. It calls `on_move` for each.
struct Endless<F> {
    on_move: F,
}

impl<F: Fn()> Rules for Endless<F> {
    type State = u64;
    type Move = u64;

    fn moves(&self, _: &u64, out: &mut Vec<u64>) {
        out.extend(1..=3);
    }

    fn apply(&self, state: &mut u64, digit: u64) {
        (self.on_move)();
        *state = state.wrapping_mul(5).wrapping_add(digit);
    }
}

impl<F: Fn()> Puzzle for Endless<F> {
    fn is_solved(&self, _: &u64) -> bool {
        false
    }
}

impl<F: Fn()> Game for Endless<F> {
    fn status(&self, _: &u64) -> Status {
        Status::Turn(Player::First)
    }
}

const SEARCHES: usize = 8;

/// Runs the search with this number, and says what stopped it.
fn run<F: Fn() + Sync>(search: usize, rules: &Endless<F>, limits: Limits) -> Option<Stop> {
    let start = 0;
    let (flat, blind) = (|_: &u64| Score::ZERO, |_: &u64| 0);
    match search {
        0 => Bfs::new().limits(limits).solve(rules, &start).stopped(),
        1 => Backtrack::new().limits(limits).solve(rules, &start).stopped(),
        2 => Beam::new().limits(limits).solve(rules, &start, flat).stopped(),
        3 => AStar::new().limits(limits).solve(rules, &start, blind).stopped(),
        4 => IdaStar::new().limits(limits).solve(rules, &start, blind).stopped(),
        5 => Distances::new().limits(limits).solve(rules, [start]).stopped(),
        6 => AlphaBeta::new().limits(limits).solve(rules, &start, flat).stopped(),
        _ => Mcts::new().scorer(flat).limits(limits).solve(rules, &start).stopped(),
    }
}

/// Counts calls, not time, so a busy machine cannot fail it.
#[test]
fn few_moves_are_applied_after_a_deadline_however_fast_they_were_before() {
    let allowed = Duration::from_millis(30);
    for search in 0..SEARCHES {
        let (calls, late) = (AtomicU64::new(0), AtomicU64::new(0));
        let on_move = || match calls.fetch_add(1, SeqCst) {
            ..5000 => {}
            5000 => thread::sleep(allowed),
            _ => _ = late.fetch_add(1, SeqCst),
        };
        let stop = run(search, &Endless { on_move }, Limits::new().time(allowed));
        assert_eq!(stop, Some(Stop::Time), "search {search}");
        assert!(late.into_inner() <= 8, "search {search}");
    }
}

/// A search that waited on a rayon pool would start the loop's other jobs before it returned.
#[test]
fn a_threaded_search_runs_no_other_job_of_a_rayon_loop() {
    use rayon::prelude::*;

    let (pool, running) =
        (rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(), AtomicU64::new(0));
    let job = |seed| {
        assert_eq!(running.fetch_add(1, SeqCst), 0);
        let search = Mcts::new().seed(seed).threads(2).playouts(100);
        let outcome = search.solve(&Endless { on_move: || {} }, &0);
        running.fetch_sub(1, SeqCst);
        outcome.solved().unwrap().playouts()
    };
    assert_eq!(pool.install(|| (0..8_u64).into_par_iter().map(job).sum::<u64>()), 800);
}
