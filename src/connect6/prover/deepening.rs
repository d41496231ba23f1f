//! The complete threat search: iterative deepening on the depth budget, until a pass finds a win or
//! prunes no attack.

use super::attacks::Prices;
use super::disproof_cache::DisproofCache;
use super::proof::Proof;
use super::search::{DepthBound, Finding, ThreatSearch};
use crate::connect6::model::Board;
use crate::core::meter::Meter;
use crate::{Outcome, Reason, Status, Stop};

/// The extra depth budget that unpromising attacks use up. The amounts are small, so that iterative
/// deepening reaches every attack after a few passes.
const PRICES: Prices = Prices { unrelated: 1, free_spares: 6, other_spare: 4, late: 0 };
/// The largest size of the transposition table, in bytes. Larger tables gain little, and take
/// longer to clear.
const MAX_CACHE_BYTES: usize = 16 << 20;
/// The initial size of the transposition table, in bytes. It is small so that easy positions do not
/// pay for clearing a large table.
const FIRST_CACHE_BYTES: usize = 64 << 10;

/// What a [`Prover`](super::Prover) has established when it reports that there is no win to prove.
///
/// ```
/// use gridplay::connect6::{self, NoWin};
///
/// let outcome = connect6::prove(&"j10 i12 k12 g9 j9".parse()?);
/// assert_eq!(outcome.unsolvable(), Some(NoWin::ByDoubleThreats));
/// # Ok::<(), connect6::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum NoWin {
    /// The side to move has no win by continuous double threats. It may still win by less forcing
    /// play.
    #[error("there is no win by double threats")]
    ByDoubleThreats,
    /// One side has won, or the board is full.
    #[error("the game is over")]
    GameOver,
}

impl Reason for NoWin {
    fn claim(&self) -> String {
        self.to_string()
    }
}

/// Seeks a win by double threats with iterative deepening, within the limits of `meter` and at most
/// `nodes` nodes. After each inconclusive pass it calls `report` with the depth of that pass in the
/// attacker's turns, and the nodes so far.
pub(super) fn search(
    board: &Board,
    nodes: u64,
    meter: &mut Meter,
    mut report: impl FnMut(usize, u64),
) -> Outcome<Proof, NoWin> {
    let Status::Turn(attacker) = board.status() else {
        return Outcome::Unsolvable(NoWin::GameOver);
    };
    let mut lines = board.lines().clone();
    let mover = (attacker, board.stones_due());
    let most_bytes = MAX_CACHE_BYTES.min(meter.bytes_left());
    let mut bytes = FIRST_CACHE_BYTES.min(most_bytes);
    let mut search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
    let start = meter.nodes();
    let mut spent = 0;
    let mut budget = 0;
    while spent < nodes {
        match search.run(&mut lines, mover, (DepthBound::exact(budget), nodes - spent), meter) {
            Ok(Finding::Win) => return Outcome::Solved(search.proof()),
            Ok(Finding::NoWin) => return Outcome::Unsolvable(NoWin::ByDoubleThreats),
            Ok(Finding::Unknown) => {}
            Err(stop) => return stop.into(),
        }
        spent = meter.nodes() - start;
        budget += 1;
        report(budget.into(), spent);
        // Replace the transposition table with one 16 times as large once the nodes searched
        // outnumber half of its 8-byte slots.
        if bytes < most_bytes && spent > bytes as u64 / 16 {
            bytes = (bytes * 16).min(most_bytes);
            search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
        }
    }
    Stop::Nodes.into()
}
