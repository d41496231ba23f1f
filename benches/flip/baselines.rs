//! What the flip solvers are measured against.

use std::collections::VecDeque;

use bitgauss::BitMatrix;
use gridplay::flip::{self, Board, Grid, Ruleset};
use gridplay::search;

/// The lights of each button of the 4x4 board.
pub fn masks() -> [u16; 16] {
    std::array::from_fn(|button| {
        let distance =
            |light: usize| (light % 4).abs_diff(button % 4) + (light / 4).abs_diff(button / 4);
        (0..16).filter(|&light| distance(light) <= 1).map(|light| 1 << light).sum()
    })
}

const fn is_uniform(state: u16) -> bool {
    state == 0 || state == u16::MAX
}

/// A queue and a visited array. It gives only the number of presses.
pub fn textbook_bfs(masks: &[u16; 16], start: u16) -> Option<u64> {
    let mut visited = vec![false; 1 << 16];
    let mut queue = VecDeque::from([(start, 0_u8)]);
    visited[usize::from(start)] = true;
    while let Some((state, presses)) = queue.pop_front() {
        if is_uniform(state) {
            return Some(presses.into());
        }
        for next in masks.map(|mask| state ^ mask) {
            if !visited[usize::from(next)] {
                visited[usize::from(next)] = true;
                queue.push_back((next, presses + 1));
            }
        }
    }
    None
}

pub fn pathfinding_bfs(masks: &[u16; 16], start: u16) -> Option<u64> {
    let successors = |&state: &u16| masks.map(|mask| state ^ mask);
    let path = pathfinding::directed::bfs::bfs(&start, successors, |&state| is_uniform(state))?;
    Some(path.len() as u64 - 1)
}

/// The fewest lit-only presses by the crate's generic A*, guided by those under the `free` rules.
pub fn generic_astar(board: &Board, free: &Ruleset) -> Option<u64> {
    let estimate = |lights: &Grid| {
        let solution = flip::solve(&Board::new(free, lights.clone()).unwrap()).solved();
        solution.map_or(0, |solution| solution.presses())
    };
    Some(search::astar(board.rules(), board.lights(), estimate).solved()?.moves().len() as u64)
}

/// The board's linear system, with the lights as its last column.
pub fn dense_system(board: &Board) -> BitMatrix {
    let size = board.size();
    let mut matrix = BitMatrix::zeros(size.area(), size.area() + 1);
    for (index, cell) in size.cells().enumerate() {
        for light in board.rules().lights_of(cell).unwrap_or_default() {
            matrix.set_bit(light.y() * size.width() + light.x(), index, true);
        }
        matrix.set_bit(index, size.area(), board.get(cell) == Some(1));
    }
    matrix
}
