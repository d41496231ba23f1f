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

/// The node limit of the iterative-deepening search that runs if the first, narrower search finds
/// no win. A round figure.
const EXACT_NODES: u64 = 12_000;
/// The node limit of each threat search that runs at one fixed depth budget. A round figure.
const PASS_NODES: u64 = 500;
/// The size in bytes of the transposition table for one fixed-depth search: about two slots for
/// each node that the search may visit.
const CACHE_BYTES: usize = 8 << 10;
/// The depth budget, in turns of the attacker, of the first search that `find_short_win` runs. That
/// search looks for a chain of double threats, each of which uses a stone of the turn before.
const CHAIN_BUDGET: u16 = 15;
/// Depth costs with which every attack that is tried costs 1. If one stone makes the double threat
/// alone, the other is tried only on its six best points: any other point costs 1000, which exceeds
/// every depth budget.
const FEW_SPARES: Prices = Prices { free_spares: 6, other_spare: 1000, ..Prices::EVEN };

/// Seeks a short win by double threats for the side to move. The shortest win found is stored in
/// `win`, and is valid even if `meter` stops the search. If there is no win, the search visits at
/// most about `nodes` nodes.
///
/// The proof may have one branch for all the ways to block a threat, so it need not pass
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

/// Runs one threat search with an empty transposition table. `pass` holds the search's depth bound
/// and node limit.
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
