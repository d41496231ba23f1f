//! `bfs`, A\* and IDA\* beside `pathfinding`.

use gridplay::search::{AStar, Bfs, IdaStar, Route};
use gridplay::{Heuristic, Limits, Outcome, Puzzle, Rules};
use pathfinding::prelude as peer;

use crate::amphipods::{Amphipods, Burrow, EXAMPLE, each_trip};
use crate::caves::{Caves, Cell, neighbours, steps_left};
use crate::fifteen::{Fifteen, KORF_2, KORF_12, Manhattan, Slide, Tray, slides};
use crate::race::Race;

/// Trays with their fewest slides.
const NEAR_TRAYS: [(u64, Tray); 4] = [
    (10, Tray::new([5, 1, 2, 3, 9, 6, 7, 4, 13, 10, 11, 8, 14, 0, 15, 12])),
    (12, Tray::new([2, 3, 0, 7, 1, 6, 8, 4, 5, 9, 11, 12, 13, 10, 14, 15])),
    (16, Tray::new([0, 5, 2, 7, 9, 1, 4, 3, 10, 6, 11, 8, 13, 14, 15, 12])),
    (20, Tray::new([2, 3, 6, 4, 1, 5, 8, 11, 0, 14, 10, 15, 9, 13, 12, 7])),
];

pub fn races() -> Vec<Race> {
    let mut races = Vec::from(NEAR_TRAYS.map(|(fewest, tray)| bfs(fewest, tray)));
    races.extend([astar("Korf's 12", 45, KORF_12), astar("Korf's 2", 55, KORF_2)]);
    races.extend([amphipods(), caves(), ida_star(), long_ida_star()]);
    races
}

#[inline]
fn after<R: Rules>(rules: &R, state: &R::State, mv: R::Move) -> R::State {
    let mut next = state.clone();
    rules.apply(&mut next, mv);
    next
}

#[inline]
fn next_trays(&tray: &Tray) -> impl Iterator<Item = (Tray, u32)> + use<> {
    slides(tray).map(move |slide| (after(&Fifteen, &tray, slide), 1))
}

#[inline]
fn is_solved(tray: &Tray) -> bool {
    Fifteen.is_solved(tray)
}

fn cost<S, M>(outcome: Outcome<Route<S, M>>) -> u64 {
    outcome.solved().expect("a solution").cost()
}

fn peer_cost<S>(found: Option<(Vec<S>, u32)>) -> u64 {
    found.expect("a solution").1.into()
}

fn bfs(fewest: u64, tray: Tray) -> Race {
    let ours = move || {
        let outcome = Bfs::new().solve(&Fifteen, &tray);
        outcome.solved().expect("a solution").moves().len() as u64
    };
    Race::new(format!("bfs, 15-puzzle, {fewest} slides"), fewest, ours).against(
        "pathfinding",
        move || {
            let path = peer::bfs(&tray, |tray| next_trays(tray).map(|(next, _)| next), is_solved);
            path.expect("a solution").len() as u64 - 1
        },
    )
}

fn astar(name: &str, fewest: u64, tray: Tray) -> Race {
    let search = AStar::new();
    let ours = move || cost(search.solve(&Fifteen, &tray, |tray: &Tray| tray.distance() as u64));
    Race::new(format!("A*, 15-puzzle, {name}"), fewest, ours).against("pathfinding", move || {
        peer_cost(peer::astar(&tray, next_trays, |tray| tray.distance() as u32, is_solved))
    })
}

fn amphipods() -> Race {
    let successors = |burrow: &Burrow| {
        let mut next = Vec::with_capacity(28);
        each_trip(burrow, |trip| {
            next.push((
                after(&Amphipods, burrow, trip),
                Amphipods.cost_of_move(burrow, trip) as u32,
            ));
        });
        next
    };
    let ours = || cost(gridplay::search::dijkstra(&Amphipods, &EXAMPLE));
    Race::new("Dijkstra, amphipods", 44_169, ours).against("pathfinding", move || {
        peer_cost(peer::dijkstra(&EXAMPLE, successors, |burrow| Amphipods.is_solved(burrow)))
    })
}

fn caves() -> Race {
    let successors =
        |&cell: &Cell| neighbours(cell).map(move |to| (to, Caves.cost_of_move(&cell, to) as u32));
    let theirs = move || {
        let estimate = |cell: &Cell| steps_left(cell) as u32;
        peer_cost(peer::astar(&(0, 0), successors, estimate, |cell| Caves.is_solved(cell)))
    };
    let ours = || cost(gridplay::search::astar(&Caves, &(0, 0), steps_left));
    Race::new("A*, a map with costs", 2815, ours).against("pathfinding", theirs)
}

/// `pathfinding` has no way to keep an estimate move by move.
fn ida_star() -> Race {
    let distance = |tray: &Tray| tray.distance() as u64;
    Race::new("IDA*, Korf's 12", 45, || {
        cost(gridplay::search::ida_star(&Fifteen, &KORF_12, Manhattan))
    })
    .against("a bare recursion", || bare_ida_star(KORF_12, Manhattan))
    .against("gridplay, by a closure", move || {
        cost(gridplay::search::ida_star(&Fifteen, &KORF_12, distance))
    })
    .against("bare, by a closure", move || bare_ida_star(KORF_12, distance))
    .against("pathfinding", || {
        peer_cost(peer::idastar(&KORF_12, next_trays, |tray| tray.distance() as u32, is_solved))
    })
}

fn long_ida_star() -> Race {
    let ours =
        || cost(IdaStar::new().limits(Limits::unlimited()).solve(&Fifteen, &KORF_2, Manhattan));
    Race::new("IDA*, Korf's 2", 55, ours)
        .against("a recursion over Rules", || ida_star_over_rules(KORF_2))
        .against("a bare recursion", || bare_ida_star(KORF_2, Manhattan))
}

/// IDA\* at its barest: no limits, no path, no list of moves, and no check for cycles but the
/// move back.
fn bare_ida_star(start: Tray, mut heuristic: impl Heuristic<Fifteen>) -> u64 {
    fn solves<H: Heuristic<Fifteen>>(
        h: &mut H,
        from: Tray,
        tray: Tray,
        estimate: u64,
        left: u64,
    ) -> bool {
        is_solved(&tray)
            || slides(tray).any(|slide| {
                let next = after(&Fifteen, &tray, slide);
                next != from && {
                    let estimate = h.estimate_after(&Fifteen, &next, slide, estimate);
                    estimate < left && solves(h, tray, next, estimate, left - 1)
                }
            })
    }
    let estimate = heuristic.estimate(&Fifteen, &start);
    let mut bounds = (estimate..).step_by(2);
    bounds.find(|&bound| solves(&mut heuristic, start, start, estimate, bound)).expect("a solution")
}

/// The same, but with its moves from [`Rules::moves`], as any generic search has them.
fn ida_star_over_rules(start: Tray) -> u64 {
    fn solves(lists: &mut [Vec<Slide>], from: Tray, tray: Tray, estimate: u64) -> bool {
        let left = lists.len() as u64;
        let Some((moves, deeper)) = lists.split_first_mut() else { return is_solved(&tray) };
        moves.clear();
        Fifteen.moves(&tray, moves);
        moves.iter().any(|&slide| {
            let next = after(&Fifteen, &tray, slide);
            next != from && {
                let estimate = Manhattan.estimate_after(&Fifteen, &next, slide, estimate);
                estimate < left && solves(deeper, tray, next, estimate)
            }
        })
    }
    let estimate = Manhattan.estimate(&Fifteen, &start);
    let lists = |bound| vec![Vec::new(); bound as usize];
    let mut bounds = (estimate..).step_by(2);
    bounds.find(|&bound| solves(&mut lists(bound), start, start, estimate)).expect("a solution")
}
