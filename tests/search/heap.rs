//! The memory limit holds whatever a state owns. Each case runs in a process of its own, whose peak
//! of resident memory Linux reports.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::hint::black_box;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;
use std::{env, fs, thread};

use gridplay::search::{
    AStar, AllPaths, AlphaBeta, Backtrack, Beam, Bfs, Distances, IdaStar, Mcts,
};
use gridplay::{Game, Limits, Player, Puzzle, Rules, Score, Status, Stop};

const LIMIT: usize = 16 << 20;
/// In a child process, this variable holds the number of the case to run.
const CASE: &str = "GRIDPLAY_HEAP_CASE";

/// An endless corridor, along which each state carries a load that this function makes.
struct Loaded<F>(F);

/// `Hash` and `Eq` skip the load.
#[derive(Clone)]
struct Carrier<T> {
    steps: u64,
    load: T,
}

impl<T> PartialEq for Carrier<T> {
    fn eq(&self, other: &Self) -> bool {
        self.steps == other.steps
    }
}

impl<T> Eq for Carrier<T> {}

impl<T> Hash for Carrier<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.steps.hash(hasher);
    }
}

impl<T: Clone, F: Fn() -> T> Rules for Loaded<F> {
    type State = Carrier<T>;
    type Move = ();

    fn moves(&self, _: &Carrier<T>, out: &mut Vec<()>) {
        out.push(());
    }

    fn apply(&self, state: &mut Carrier<T>, (): ()) {
        state.steps += 1;
        state.load = self.0();
    }
}

impl<T: Clone, F: Fn() -> T> Puzzle for Loaded<F> {
    fn is_solved(&self, _: &Carrier<T>) -> bool {
        false
    }
}

impl<T: Clone, F: Fn() -> T> Game for Loaded<F> {
    fn status(&self, _: &Carrier<T>) -> Status {
        Status::Turn(Player::First)
    }
}

fn bfs<T: Clone>(limits: Limits, load: impl Fn() -> T) -> Option<Stop> {
    let start = Carrier { steps: 0, load: load() };
    Bfs::new().limits(limits).solve(&Loaded(load), &start).stopped()
}

fn words() -> Vec<String> {
    vec!["ab".to_owned(); 20]
}

fn status_bytes(field: &str) -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes = status.split_once(field).unwrap().1.split_whitespace().next().unwrap();
    1024 * kibibytes.parse::<usize>().unwrap()
}

/// Runs `case` on each number below `cases`, each time in a new process that runs only this test.
fn in_own_processes(cases: usize, case: impl Fn(usize)) {
    if let Ok(number) = env::var(CASE) {
        return case(number.parse().unwrap());
    }
    for number in 0..cases {
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["--exact", thread::current().name().unwrap()]).env(CASE, number.to_string());
        let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
        assert!(report.contains(" 1 passed"), "case {number}: {report}");
    }
}

/// Checks that `search` is stopped by the memory limit, neither far too late nor far too early.
fn assert_fills_the_limit(search: impl FnOnce(Limits) -> Option<Stop>) {
    let before = status_bytes("VmRSS:");
    assert_eq!(
        search(Limits::new().memory(LIMIT).nodes(500_000).time(Duration::from_secs(30))),
        Some(Stop::Memory)
    );
    let peak = status_bytes("VmHWM:") - before;
    assert!((LIMIT / 3..2 * LIMIT).contains(&peak), "the peak was {peak} bytes");
}

#[test]
fn the_limit_holds_whatever_the_state_owns() {
    in_own_processes(5, |case| {
        assert_fills_the_limit(|limits| match case {
            0 => bfs(limits, words),
            1 => bfs(limits, || BTreeSet::from([1_u64, 2])),
            2 => bfs(limits, || vec![Some(1_u8); 100]),
            3 => bfs(limits, || Rc::new([1_u8; 500])),
            _ => bfs(limits, || vec![1_u8; LIMIT / 16]),
        });
    });
}

#[test]
fn the_limit_holds_in_every_search() {
    let rules = Loaded(|| vec![1_u8; LIMIT / 50]);
    let start = Carrier { steps: 0, load: Vec::new() };
    let flat = |_: &Carrier<Vec<u8>>| Score::ZERO;
    let blind = |_: &Carrier<Vec<u8>>| 0;
    in_own_processes(9, |case| {
        assert_fills_the_limit(|limits| match case {
            0 => Backtrack::new().limits(limits).solve(&rules, &start).stopped(),
            1 => Beam::new().limits(limits).solve(&rules, &start, flat).stopped(),
            2 => AStar::new().limits(limits).solve(&rules, &start, blind).stopped(),
            3 => IdaStar::new().limits(limits).solve(&rules, &start, blind).stopped(),
            4 => Distances::new().limits(limits).solve(&rules, [start.clone()]).stopped(),
            5 => AlphaBeta::new().limits(limits).solve(&rules, &start, flat).stopped(),
            6 => AllPaths::new().limits(limits).count(&rules, [start.clone()]).stopped(),
            7 => Bfs::new()
                .limits(limits)
                .solve_between(&rules, &rules, [start.clone()], [])
                .stopped(),
            _ => Mcts::new().scorer(flat).limits(limits).solve(&rules, &start).stopped(),
        });
    });
}

/// The allocator keeps what a search frees, so the next one grows for a while unseen.
#[test]
fn searches_in_a_row_do_not_add_up() {
    in_own_processes(1, |_| {
        assert_fills_the_limit(|limits| [(); 5].map(|()| bfs(limits.clone(), words))[4]);
    });
}

#[test]
fn what_another_thread_allocates_stops_no_search() {
    in_own_processes(1, |_| {
        let load =
            || thread::spawn(|| black_box(vec![1_u8; LIMIT / 16])).join().unwrap().leak().len();
        let limits = Limits::new().memory(LIMIT).nodes(64);
        assert_eq!(bfs(limits, || load().to_string()), Some(Stop::Nodes));
    });
}

/// Each search needs about half of its limit.
#[test]
fn searches_side_by_side_do_not_stop_each_other() {
    in_own_processes(1, |_| {
        let search = || bfs(Limits::new().memory(LIMIT).nodes(7000), words);
        let stops = thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(search)).map(|it| it.join().unwrap())
        });
        assert_eq!(stops, [Some(Stop::Nodes); 8]);
    });
}

#[test]
fn what_states_share_counts_once() {
    let shared = Rc::new(vec![1_u8; LIMIT]);
    let limits = Limits::new().memory(LIMIT).nodes(100_000);
    assert_eq!(bfs(limits, || Rc::clone(&shared)), Some(Stop::Nodes));
}
