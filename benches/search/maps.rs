//! Searches of a large grid beside `pathfinding`, with the same closures on both sides.

use gridplay::search::{self, AStar};
use pathfinding::prelude as peer;

use crate::race::Race;

const SIDE: u32 = 1000;
const FAR_CORNER: Cell = (SIDE - 1, SIDE - 1);
const CORNER_TO_CORNER: u64 = 5575;
const QUERIES: u32 = 50_000;

type Cell = (u32, u32);

/// What it costs to enter each cell, from 1 to 9.
#[derive(Clone, Copy)]
struct Grid(&'static [u8]);

fn noise(seed: u32) -> u32 {
    let mixed = u64::from(seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed.wrapping_mul(mixed ^ mixed >> 29) >> 32) as u32
}

#[inline]
fn number(&(x, y): &Cell) -> usize {
    (y * SIDE + x) as usize
}

#[inline]
fn steps(from: &Cell, to: Cell) -> u64 {
    (from.0.abs_diff(to.0) + from.1.abs_diff(to.1)).into()
}

impl Grid {
    #[inline]
    fn successors(self, &(x, y): &Cell) -> impl Iterator<Item = (Cell, u64)> + use<> {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let inside = around.into_iter().filter(|&(x, y)| x < SIDE && y < SIDE);
        inside.map(move |cell| (cell, self.0[number(&cell)].into()))
    }
}

pub fn races() -> Vec<Race> {
    let grid = Grid(Vec::from_iter((0..SIDE * SIDE).map(|at| 1 + (noise(at) % 9) as u8)).leak());
    let successors = move |cell: &Cell| grid.successors(cell);
    let is_goal = |cell: &Cell| *cell == FAR_CORNER;
    let estimate = |cell: &Cell| steps(cell, FAR_CORNER);
    let hashed = search::puzzle(successors, is_goal);
    let numbered = move || hashed.numbered(number);
    let peer_dijkstra = move || peer::dijkstra(&(0, 0), successors, is_goal).unwrap().1;
    let peer_astar = move || peer::astar(&(0, 0), successors, estimate, is_goal).unwrap().1;
    vec![
        Race::new("grid, Dijkstra", CORNER_TO_CORNER, move || {
            search::shortest_path([(0, 0)], successors, is_goal).solved().unwrap().cost()
        })
        .against("pathfinding", peer_dijkstra),
        Race::new("grid, A*", CORNER_TO_CORNER, move || {
            search::astar(&hashed, &(0, 0), estimate).solved().unwrap().cost()
        })
        .against("pathfinding", peer_astar),
        Race::new("grid, numbered, Dijkstra", CORNER_TO_CORNER, move || {
            search::dijkstra(&numbered(), &(0, 0)).solved().unwrap().cost()
        })
        .against("pathfinding", peer_dijkstra),
        Race::new("grid, numbered, A*", CORNER_TO_CORNER, move || {
            search::astar(&numbered(), &(0, 0), estimate).solved().unwrap().cost()
        })
        .against("pathfinding", peer_astar),
        short_queries(grid),
    ]
}

/// Each goal is at most three cells away in each direction, and a query meets a few dozen states. Both
/// sides give the states of the path.
fn short_queries(grid: Grid) -> Race {
    let successors = move |cell: &Cell| grid.successors(cell);
    let queries = || {
        (0..QUERIES).map(|query| {
            let draw = |which: u32, below: u32| noise(4 * query + which) % below;
            let start = (3 + draw(0, SIDE - 6), 3 + draw(1, SIDE - 6));
            (start, (start.0 + draw(2, 7) - 3, start.1 + draw(3, 7) - 3))
        })
    };
    let ours = move |(start, goal)| {
        let puzzle = search::puzzle(successors, |cell| *cell == goal);
        let outcome = AStar::new().solve_from(&puzzle, [start], |cell: &Cell| steps(cell, goal));
        outcome.solved().unwrap().cost()
    };
    let theirs = move |(start, goal)| {
        peer::astar(&start, successors, |cell| steps(cell, goal), |cell| *cell == goal).unwrap().1
    };
    Race::new("grid, 50,000 short A* queries", 704_697, move || queries().map(ours).sum())
        .against("pathfinding", move || queries().map(theirs).sum())
}
