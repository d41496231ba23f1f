//! The exact search: iterative deepening over the budget, until a pass leaves nothing out.

use super::attacks::Prices;
use super::disproof_cache::DisproofCache;
use super::proof::Proof;
use super::search::{Finding, Reach, ThreatSearch};
use crate::connect6::model::Board;
use crate::core::meter::Meter;
use crate::{Outcome, Status, Stop};

const PRICES: Prices = Prices { unrelated: 1, free_spares: 6, other_spare: 4 };
/// Larger caches gain little, and every call pays for clearing one.
const MAX_CACHE_BYTES: usize = 16 << 20;
const FIRST_CACHE_BYTES: usize = 64 << 10;

/// Searches within `meter` and at most `nodes`. After each pass that found no win, it reports the
/// turns of that pass and the nodes so far.
pub(super) fn search(
    board: &Board,
    nodes: u64,
    meter: &mut Meter,
    mut report: impl FnMut(usize, u64),
) -> Outcome<Proof> {
    let Status::Turn(attacker) = board.status() else { return Outcome::Unsolvable(()) };
    let (mut lines, mover) = (board.lines().clone(), (attacker, board.stones_due()));
    let most_bytes = MAX_CACHE_BYTES.min(meter.room());
    let mut bytes = FIRST_CACHE_BYTES.min(most_bytes);
    let mut search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
    let (start, mut spent, mut budget) = (meter.nodes(), 0, 0);
    while spent < nodes {
        match search.run(&mut lines, mover, (Reach::exact(budget), nodes - spent), meter) {
            Ok(Finding::Win) => return Outcome::Solved(search.proof()),
            Ok(Finding::NoWin) => return Outcome::Unsolvable(()),
            Ok(Finding::Unknown) => {}
            Err(stop) => return stop.into(),
        }
        (spent, budget) = (meter.nodes() - start, budget + 1);
        report(budget.into(), spent);
        if bytes < most_bytes && spent > bytes as u64 / 16 {
            bytes = (bytes * 16).min(most_bytes);
            search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
        }
    }
    Stop::Nodes.into()
}
