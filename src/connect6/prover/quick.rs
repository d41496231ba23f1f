//! A quick search for a short win, with which the engine begins each turn.
//!
//! Once any win is found, iterative deepening over the number of turns seeks a shorter one. On the
//! engine's next turn that deepening finds the rest of the win again, or a shorter one, so the
//! engine gets closer to winning with every turn.

use super::attacks::Prices;
use super::deepening;
use super::disproof_cache::DisproofCache;
use super::proof::Proof;
use super::search::{DepthBound, Finding, ThreatSearch};
use crate::Stop;
use crate::connect6::model::Board;
use crate::core::meter::Meter;

/// The node limit of the complete iterative-deepening search. A round figure.
const EXACT_NODES: u64 = 12_000;
/// The node limit of each single pass at a fixed depth budget. A round figure.
const PASS_NODES: u64 = 500;
/// The size in bytes of the transposition table for one fixed-depth search: about two slots for
/// each node that the search may visit.
const CACHE_BYTES: usize = 8 << 10;
/// The depth budget, in turns of the attacker, of the first search. That search looks for a chain
/// of double threats, each of which uses a stone of the turn before.
const CHAIN_BUDGET: u16 = 15;
/// Depth costs with which every attack costs 1, and a stone that the double threat does not need is
/// tried only on its six best points. The cost of 1000 for any other exceeds every depth budget.
const FEW_SPARES: Prices = Prices { free_spares: 6, other_spare: 1000, ..Prices::EVEN };

/// Seeks a short win by double threats for the side to move, and stores the shortest found in
/// `win`, which stays valid even if `meter` stops the search. If there is no win, it spends at most
/// about `nodes` nodes.
///
/// The proof may merge all the blocks of a threat into one reply, so it need not pass
/// [`Proof::check`]. Use only its main line and its length.
pub(crate) fn find_short_win(
    board: &Board,
    nodes: u64,
    meter: &mut Meter,
    win: &mut Option<Proof>,
) -> Result<(), Stop> {
    let chains = (DepthBound::merged(CHAIN_BUDGET), PASS_NODES.min(nodes / 4 + 32));
    *win = pass(board, Prices::CHAINS, chains, meter)?;
    if win.is_none() {
        *win = deepening::search(board, EXACT_NODES.min(nodes), meter, |_, _| {}).solved();
    }
    for turns in 1..win.as_ref().map_or(0, Proof::turn_count) {
        let merged = DepthBound::merged(turns as u16 - 1);
        let exact = DepthBound::exact(turns as u16 - 1);
        for (prices, bound) in [(FEW_SPARES, merged), (FEW_SPARES, exact), (Prices::EVEN, exact)] {
            if let Some(shorter) = pass(board, prices, (bound, PASS_NODES), meter)? {
                *win = Some(shorter);
                return Ok(());
            }
        }
    }
    meter.check()
}

/// Runs one threat search with a fresh table. `pass` is its depth bound and its node limit.
fn pass(
    board: &Board,
    prices: Prices,
    pass: (DepthBound, u64),
    meter: &mut Meter,
) -> Result<Option<Proof>, Stop> {
    let mut search = ThreatSearch::new(prices, DisproofCache::new(CACHE_BYTES));
    let mover = (board.mover(), board.stones_due());
    let verdict = search.run(&mut board.lines().clone(), mover, pass, meter)?;
    Ok((verdict == Finding::Win).then(|| search.proof()))
}
