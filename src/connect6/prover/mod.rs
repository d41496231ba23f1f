//! Proves wins by continuous double threats (VCDT), by threat-space search with iterative
//! deepening.
//!
//! `attacks` generates the turns that may make a double threat, each with a cost. `search` is the
//! depth-first AND/OR search within a budget of such costs, which the engine runs too, and
//! `disproof_cache` is its transposition table. `deepening` raises the budget until the answer is
//! exact, and `quick` finds a short win for the engine. `proof` holds the resulting proof tree and
//! its checker. `win_in_n` bounds the search by turns, to find the shortest win and all winning
//! first turns.

mod attacks;
mod deepening;
mod disproof_cache;
mod proof;
mod quick;
mod search;
mod win_in_n;

pub(super) use attacks::{Prices, ordering_score};
pub use deepening::NoWin;
pub(super) use disproof_cache::DisproofCache;
pub use proof::{Proof, ProofError};
pub(super) use quick::find_short_win;
pub(super) use search::{DepthBound, Finding, ThreatSearch};

use crate::connect6::model::{Board, Turn};
use crate::core::meter::Meter;
use crate::{Limits, Never, Outcome};
use win_in_n::WinInN;

/// The node limit, in positions, when the caller sets no bound on nodes or time. A round figure.
const DEFAULT_NODES: u64 = 10_000_000;

/// Seeks a win by double threats for the side to move, in at most ten million positions.
///
/// ```
/// use gridplay::connect6::{self, BLACK, Setup};
///
/// let stones = ["h8", "i8", "j8", "j10", "j11"].map(|point| point.parse().unwrap());
/// let board = Setup::new(19).stones(BLACK, stones).build()?;
/// let proof = connect6::prove(&board).solved().expect("Black wins");
/// assert_eq!(proof.check(&board), Ok(()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prove(board: &Board) -> Outcome<Proof, NoWin> {
    Prover::new().prove(board)
}

/// [`prove`] with options.
///
/// The search is exact: `Solved` has a proof, and `Unsolvable` means that no win by continuous
/// double threats exists, wherever the attacker puts stones that a threat does not need. The side
/// to move may still win by less forcing play. Short proofs tend to be found first, but the
/// shortest is not promised.
///
/// ```
/// use gridplay::connect6::{Board, Prover};
/// use gridplay::Limits;
///
/// let prover = Prover::new().limits(Limits::new().nodes(1000));
/// assert!(prover.prove(&"j10 k11 l10".parse::<Board>()?).is_unsolvable());
/// # Ok::<(), gridplay::connect6::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Prover {
    limits: Limits,
}

/// The progress of a [`Prover`], reported after each pass of iterative deepening that found no win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The depth of the finished pass, in turns of the attacker.
    pub depth: usize,
    /// Positions visited so far.
    pub nodes: u64,
}

impl Prover {
    /// A prover that stops after ten million positions.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Sets the limits of each call. The default of ten million nodes applies unless `limits` bound
    /// nodes or time. A node is a position in which the attacker is to move.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Seeks a win for the side to move.
    pub fn prove(&self, board: &Board) -> Outcome<Proof, NoWin> {
        self.prove_with_progress(board, |_| {})
    }

    /// As [`prove`](Self::prove), and calls `report` after each pass of iterative deepening.
    pub fn prove_with_progress(
        &self,
        board: &Board,
        mut report: impl FnMut(&Progress),
    ) -> Outcome<Proof, NoWin> {
        let report = |depth, nodes| report(&Progress { depth, nodes });
        deepening::search(board, u64::MAX, &mut self.meter(), report)
    }

    /// Seeks the win by double threats that takes the fewest turns, as [`Proof::win_in`] counts
    /// them. A stopped search may have a win that is not proved the shortest.
    ///
    /// ```
    /// use gridplay::connect6::{Board, Prover};
    ///
    /// let board: Board = "j10 m12 l7 i9 i11 i10 h8 j9 k9 l9 g9".parse()?;
    /// let proof = Prover::new().shortest(&board).solved().expect("Black wins");
    /// let turns = proof.win_in(&board);
    /// let answers = |turns| Prover::new().winning_turns(&board, turns).solved().unwrap();
    /// assert!(answers(turns).contains(&proof.turn()) && answers(turns - 1).is_empty());
    /// # Ok::<(), gridplay::connect6::ParseError>(())
    /// ```
    pub fn shortest(&self, board: &Board) -> Outcome<Proof, NoWin> {
        let mut meter = self.meter();
        let proof = match deepening::search(board, u64::MAX, &mut meter, |_, _| {}) {
            Outcome::Solved(proof) => proof,
            no_win => return no_win,
        };
        match WinInN::new(board.mover(), &mut meter).shorter(board, proof.win_in(board)) {
            Ok(shorter) => Outcome::Solved(shorter.unwrap_or(proof)),
            Err(reason) => Outcome::Stopped { reason, best: Some(proof) },
        }
    }

    /// Every first turn that wins by double threats within `turns` turns, as [`Proof::win_in`]
    /// counts them. Wins by less forcing play are not sought. A stone that makes six by itself is
    /// listed as a turn of one stone. A stopped search returns the turns found so far.
    pub fn winning_turns(&self, board: &Board, turns: usize) -> Outcome<Vec<Turn>, Never> {
        let mut found = Vec::new();
        if turns == 0 || board.status().is_over() {
            return Outcome::Solved(found);
        }
        match WinInN::new(board.mover(), &mut self.meter()).first_turns(board, turns, &mut found) {
            Ok(()) => Outcome::Solved(found),
            Err(reason) => Outcome::Stopped { reason, best: Some(found) },
        }
    }

    fn meter(&self) -> Meter {
        Meter::start(&self.limits.or_nodes(DEFAULT_NODES))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stated_effort_lifts_the_default_nodes() {
        let nodes = |limits: Limits| Prover::new().limits(limits).meter().nodes_left();
        assert_eq!(nodes(Limits::new().memory(1 << 20)), Some(10_000_000));
        assert_eq!(nodes(Limits::unlimited()), None);
    }
}
