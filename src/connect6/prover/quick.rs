//! A quick search for a short win, with which the engine begins each turn.
//!
//! Whatever finds a win first, it is then shortened by iterative deepening over the number of turns.
//! A turn later the rest of that win is a part of the same search, so the count of turns falls.

use super::attacks::Prices;
use super::deepening;
use super::disproof_cache::DisproofCache;
use super::proof::Proof;
use super::search::{Finding, Reach, ThreatSearch};
use crate::Stop;
use crate::connect6::model::Board;
use crate::core::meter::Meter;

/// The most nodes for the exact search, and for each of the other passes.
const EXACT_NODES: u64 = 12_000;
const PASS_NODES: u64 = 500;
const CACHE_BYTES: usize = 8 << 10;
const CHAIN_BUDGET: u16 = 15;
/// As [`Prices::EVEN`], with only the best places for a spare stone.
const FEW_SPARES: Prices = Prices { free_spares: 6, other_spare: 1000, ..Prices::EVEN };

/// Sets `win` to the shortest win by double threats that it finds for the side to move, even if
/// `meter` then stops it. Where there is none, it spends about `nodes` at most.
///
/// The proof may answer all the blocks of a threat at once, so only its line and length count.
pub(crate) fn find_short_win(
    board: &Board,
    nodes: u64,
    meter: &mut Meter,
    win: &mut Option<Proof>,
) -> Result<(), Stop> {
    let chains = (Reach::merged(CHAIN_BUDGET), PASS_NODES.min(nodes / 4 + 32));
    *win = pass(board, Prices::CHAINS, chains, meter)?;
    if win.is_none() {
        *win = deepening::search(board, EXACT_NODES.min(nodes), meter, |_, _| {}).solved();
    }
    for turns in 1..win.as_ref().map_or(0, Proof::turn_count) {
        let (merged, exact) = (Reach::merged(turns as u16 - 1), Reach::exact(turns as u16 - 1));
        for (prices, reach) in [(FEW_SPARES, merged), (FEW_SPARES, exact), (Prices::EVEN, exact)] {
            if let Some(shorter) = pass(board, prices, (reach, PASS_NODES), meter)? {
                *win = Some(shorter);
                return Ok(());
            }
        }
    }
    meter.check()
}

fn pass(
    board: &Board,
    prices: Prices,
    pass: (Reach, u64),
    meter: &mut Meter,
) -> Result<Option<Proof>, Stop> {
    let mut search = ThreatSearch::new(prices, DisproofCache::new(CACHE_BYTES));
    let mover = (board.mover(), board.stones_due());
    let verdict = search.run(&mut board.lines().clone(), mover, pass, meter)?;
    Ok((verdict == Finding::Win).then(|| search.proof()))
}
