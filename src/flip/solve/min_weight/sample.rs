//! A first search of a huge board, on a punctured code: a random sample of its buttons.
//!
//! A solution with few presses also has few in the sample, where rows are short and cheap to add.
//! Each row records which generators were added to it, so that the best row can be expanded into a
//! solution of the whole board.

use super::code::{Best, Code, size_of_span};
use super::information_sets;
use crate::Stop;
use crate::flip::model::Grid;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{BLOCK_BYTES, Particular, Row, System};

/// The search on a random sample of the buttons runs only on a board with more buttons than this. A
/// round figure.
const MIN_BUTTONS: usize = 1 << 18;
/// The search on a random sample of the buttons runs only if the null space has more vectors than
/// this. A round figure.
const MIN_SOLUTIONS: u64 = 1 << 16;
/// How many buttons are sampled for each generator of the null space. A round figure.
const SAMPLES_PER_GENERATOR: usize = 32;
/// The most nodes for one round of the Brouwer-Zimmermann algorithm on the sampled buttons, for
/// each starting solution. A round figure.
const NODES_PER_CANDIDATE: u64 = 1 << 25;

pub(super) fn suits(system: System<'_>) -> bool {
    let buttons = system.rules.button_size().area();
    let orders = system.orders();
    !system.is_split()
        && buttons > MIN_BUTTONS.max(2 * SAMPLES_PER_GENERATOR * orders.len())
        && size_of_span(&orders) > MIN_SOLUTIONS
}

/// For each solution in `candidates`, searches its coset for few presses on a random sample of the
/// buttons. The result replaces the candidate if it also has fewer presses on the whole board.
pub(super) fn improve(
    system: System<'_>,
    candidates: &mut [Particular],
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let ring = system.ring();
    let orders = system.orders();
    let rank = orders.len();
    let area = system.rules.button_size().area();
    let length = (SAMPLES_PER_GENERATOR * rank).next_multiple_of(4096);
    let mut buttons: Vec<_> = (0..length).map(|_| job.random.below(area)).collect();
    buttons.sort_unstable();
    let sample = |grid: &Grid| -> Row {
        [ring.row_from(buttons.iter().map(|&button| grid.at(button))), ring.zeros(rank)].concat()
    };

    job.meter.charge(rank.saturating_mul(ring.blocks(length + rank) * BLOCK_BYTES))?;
    job.meter.charge(2 * candidates[0].grid.bytes())?;
    let mut code = Code { ring, length, generators: Vec::new(), orders };
    for index in 0..rank {
        job.meter.spend(system.nodes_each())?;
        let mut row = sample(&system.generator(index, &mut job.meter)?);
        ring.set(&mut row, length + index, 1);
        code.generators.push(row);
    }
    for candidate in candidates {
        let mut best = Best::new(&code, sample(&candidate.grid), job.fewest);
        information_sets::quick_search(&mut best, job)?;
        information_sets::prove(&mut best, NODES_PER_CANDIDATE, job)?;
        let times: Vec<_> = (0..rank).map(|index| ring.get(&best.row, length + index)).collect();
        let mut grid = system.quiet(&times, &mut job.meter)?;
        grid.add(&candidate.grid, 1, ring.modulus);
        let presses = grid.total();
        if presses < candidate.presses {
            (candidate.grid, candidate.presses) = (grid, presses);
            job.found(presses);
        }
    }
    Ok(())
}
