//! The exact search: iterative deepening over the budget, until a pass leaves nothing out.

use super::attacks::Prices;
use super::disproof_cache::DisproofCache;
use super::proof::Proof;
use super::search::{Finding, Reach, ThreatSearch};
use crate::connect6::model::Board;
use crate::core::meter::Meter;
use crate::{Outcome, Reason, Status, Stop};

const PRICES: Prices = Prices { unrelated: 1, free_spares: 6, other_spare: 4 };
/// Larger caches gain little, and every call pays for clearing one.
const MAX_CACHE_BYTES: usize = 16 << 20;
const FIRST_CACHE_BYTES: usize = 64 << 10;

/// What a [`Prover`](super::Prover) has proved where it returns no proof.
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
    /// The side to move has no win by double threats. It may still have a quieter one.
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

/// Searches within `meter` and at most `nodes`. After each pass that found no win, it reports the
/// turns of that pass and the nodes so far.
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
    let most_bytes = MAX_CACHE_BYTES.min(meter.room());
    let mut bytes = FIRST_CACHE_BYTES.min(most_bytes);
    let mut search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
    let start = meter.nodes();
    let mut spent = 0;
    let mut budget = 0;
    while spent < nodes {
        match search.run(&mut lines, mover, (Reach::exact(budget), nodes - spent), meter) {
            Ok(Finding::Win) => return Outcome::Solved(search.proof()),
            Ok(Finding::NoWin) => return Outcome::Unsolvable(NoWin::ByDoubleThreats),
            Ok(Finding::Unknown) => {}
            Err(stop) => return stop.into(),
        }
        spent = meter.nodes() - start;
        budget += 1;
        report(budget.into(), spent);
        if bytes < most_bytes && spent > bytes as u64 / 16 {
            bytes = (bytes * 16).min(most_bytes);
            search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
        }
    }
    Stop::Nodes.into()
}
