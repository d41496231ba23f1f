//! Limits hold whatever the user's code does: owning heap, slowing down, or running under rayon.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use gridplay::search::{AStar, AlphaBeta, Backtrack, Beam, Bfs, Distances, IdaStar, Mcts};
use gridplay::{Game, Limits, Player, Puzzle, Rules, Score, Status, Stop};

/// An endless game in which every move leads to a new state. It calls `on_move` for each.
struct Endless<F> {
    heap: usize,
    on_move: F,
}

/// Counts the live states in `LIVE`, if it has heap.
#[derive(PartialEq, Eq, Hash)]
struct Counted {
    number: u64,
    has_heap: bool,
}

static LIVE: AtomicUsize = AtomicUsize::new(0);

impl Counted {
    fn new(number: u64, has_heap: bool) -> Self {
        LIVE.fetch_add(has_heap.into(), SeqCst);
        Self { number, has_heap }
    }
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        Self::new(self.number, self.has_heap)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        LIVE.fetch_sub(self.has_heap.into(), SeqCst);
    }
}

impl<F: Fn()> Rules for Endless<F> {
    type State = Counted;
    type Move = u64;

    fn moves(&self, _: &Counted, out: &mut Vec<u64>) {
        out.extend(1..=if self.heap > 0 { 1 } else { 3 });
    }

    fn apply(&self, state: &mut Counted, digit: u64) {
        (self.on_move)();
        state.number = state.number.wrapping_mul(5).wrapping_add(digit);
    }

    fn state_heap_bytes(&self, _: &Counted) -> usize {
        self.heap
    }
}

impl<F: Fn()> Puzzle for Endless<F> {
    fn is_solved(&self, _: &Counted) -> bool {
        false
    }
}

impl<F: Fn()> Game for Endless<F> {
    fn status(&self, _: &Counted) -> Status {
        Status::Turn(Player::First)
    }
}

const SEARCHES: usize = 8;

/// Runs the search with this number, and says what stopped it.
fn run<F: Fn() + Sync>(search: usize, rules: &Endless<F>, limits: Limits) -> Option<Stop> {
    let start = Counted::new(0, rules.heap > 0);
    let (flat, blind) = (|_: &Counted| Score::ZERO, |_: &Counted| 0);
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

#[test]
fn the_heap_behind_states_counts_against_the_memory_limit() {
    for search in 0..SEARCHES {
        let most = AtomicUsize::new(0);
        let rules =
            Endless { heap: 1 << 20, on_move: || _ = most.fetch_max(LIVE.load(SeqCst), SeqCst) };
        let limits = Limits::new().memory(100 << 20);
        assert_eq!(run(search, &rules, limits), Some(Stop::Memory), "search {search}");
        // A search works on a few states that it does not keep.
        assert!((20..=105).contains(&most.into_inner()), "search {search}");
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
        let stop = run(search, &Endless { heap: 0, on_move }, Limits::new().time(allowed));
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
        let outcome = search.solve(&Endless { heap: 0, on_move: || {} }, &Counted::new(0, false));
        running.fetch_sub(1, SeqCst);
        outcome.solved().unwrap().playouts()
    };
    assert_eq!(pool.install(|| (0..8_u64).into_par_iter().map(job).sum::<u64>()), 800);
}
