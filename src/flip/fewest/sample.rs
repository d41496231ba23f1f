//! A first search of a huge board, on a random sample of its buttons.
//!
//! A solution with few presses has few in the sample too, and there a row costs next to nothing.
//! Each row carries the generators that went into it, so the winner can be made in full.

use super::code::{Best, Code, size_of_span};
use super::{Candidate, information};
use crate::Stop;
use crate::core::random::Random;
use crate::flip::grid::Grid;
use crate::flip::linear::{BLOCK_BYTES, Row, System};
use crate::flip::work::Work;

const MIN_BUTTONS: usize = 1 << 18;
const MIN_SOLUTIONS: u64 = 1 << 16;
const SAMPLES_PER_GENERATOR: usize = 32;
const NODES_PER_SWEEP: u64 = 1 << 25;

pub(super) fn suits(system: System<'_>) -> bool {
    let (buttons, orders) = (system.rules.button_size().area(), system.orders());
    buttons > MIN_BUTTONS.max(2 * SAMPLES_PER_GENERATOR * orders.len())
        && size_of_span(&orders) > MIN_SOLUTIONS
}

pub(super) fn improve(
    system: System<'_>,
    candidates: &mut [Candidate],
    random: &mut Random,
    work: &mut Work<'_>,
) -> Result<(), Stop> {
    let (ring, orders) = (system.ring(), system.orders());
    let (rank, area) = (orders.len(), system.rules.button_size().area());
    let length = (SAMPLES_PER_GENERATOR * rank).next_multiple_of(4096);
    let mut buttons: Vec<_> = (0..length).map(|_| random.below(area)).collect();
    buttons.sort_unstable();
    let sample = |grid: &Grid| -> Row {
        [ring.row_from(buttons.iter().map(|&button| grid.at(button))), ring.zeros(rank)].concat()
    };

    work.keep(rank, ring.blocks(length + rank) * BLOCK_BYTES)?;
    work.keep(2, candidates[0].grid.bytes())?;
    let mut code = Code { ring, length, generators: Vec::new(), orders };
    for index in 0..rank {
        work.spend(system.nodes_each())?;
        let mut row = sample(&system.generator(index, work)?);
        ring.set(&mut row, length + index, 1);
        code.generators.push(row);
    }
    for candidate in candidates {
        let mut best = Best::alone(&code, sample(&candidate.grid));
        information::glance(&code, &mut best, random, work)?;
        information::prove(&code, &mut best, NODES_PER_SWEEP, random, work)?;
        let times: Vec<_> = (0..rank).map(|index| ring.get(&best.row, length + index)).collect();
        let mut grid = system.quiet(&times, work)?;
        grid.add(&candidate.grid, 1, ring.modulus);
        let presses = grid.total();
        if presses < candidate.presses {
            (candidate.grid, candidate.presses) = (grid, presses);
            work.found(presses);
        }
    }
    Ok(())
}
