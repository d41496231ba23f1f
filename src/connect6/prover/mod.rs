//! Proves wins by continuous double threats (VCDT), by threat-space search with iterative deepening.
//!
//! `attacks` generates the turns that may make a double threat, each with a cost. `search` is the
//! depth-first AND/OR search within a budget of such costs, which the engine runs too, and
//! `disproof_cache` remembers where it failed. `proof` is the tree that comes out, and its checker.

mod attacks;
mod disproof_cache;
mod proof;
mod search;

pub(super) use attacks::Prices;
pub(super) use disproof_cache::DisproofCache;
pub use proof::{Proof, ProofError};
pub(super) use search::{Reach, ThreatSearch, Verdict};

use crate::connect6::model::Board;
use crate::core::meter::Meter;
use crate::{Limits, Outcome, Status};

const DEFAULT_NODES: u64 = 10_000_000;
const PRICES: Prices = Prices { unrelated: 1, free_spares: 6, other_spare: 4 };
/// Larger tables gain little, and every call pays for clearing one.
const TABLE_BYTES: usize = 16 << 20;
const FIRST_TABLE_BYTES: usize = 64 << 10;

/// Seeks a win by double threats for the side to move, in at most ten million positions.
///
/// ```
/// use gridplay::connect6::{self, BLACK, Setup};
///
/// let stones = ["h8", "i8", "j8", "j10", "j11"].map(|point| point.parse().unwrap());
/// let board = Setup::new(19).stones(BLACK, stones).build()?;
/// let proof = connect6::prove(&board).solved().expect("Black wins");
/// proof.check(&board)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prove(board: &Board) -> Outcome<Proof> {
    Prover::new().prove(board)
}

/// [`prove`] with options.
///
/// The search is exact: `Solved` has a proof, and `Unsolvable` means that no win by continuous
/// double threats exists, wherever spare stones go. The side to move may still win in quieter ways.
/// Short proofs tend to be found first, but the shortest is not promised.
#[derive(Clone, Debug)]
#[must_use]
pub struct Prover {
    limits: Limits,
}

/// How far a [`Prover`] has come, after each pass that found no win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The attacker's turns in the longest lines of that pass.
    pub depth: usize,
    /// Positions visited so far.
    pub nodes: u64,
}

impl Prover {
    /// A prover that stops after ten million positions.
    pub const fn new() -> Self {
        Self { limits: Limits::new().nodes(DEFAULT_NODES) }
    }

    /// Replaces the limits. A node is a position in which the attacker is to move.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Seeks a win for the side to move. A finished game has none.
    pub fn prove(&self, board: &Board) -> Outcome<Proof> {
        self.prove_with_progress(board, |_| {})
    }

    /// As [`prove`](Self::prove), reporting on the way.
    pub fn prove_with_progress(
        &self,
        board: &Board,
        mut report: impl FnMut(&Progress),
    ) -> Outcome<Proof> {
        let Status::Turn(attacker) = board.status() else { return Outcome::Unsolvable(()) };
        let mut meter = Meter::start(&self.limits);
        let mut lines = board.lines().clone();
        let most_bytes = TABLE_BYTES.min(meter.room());
        let mut bytes = FIRST_TABLE_BYTES.min(most_bytes);
        let mut search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
        let mut budget = 0;
        loop {
            let mover = (attacker, board.stones_due());
            match search.run(&mut lines, mover, (Reach::exact(budget), u64::MAX), &mut meter) {
                Ok(Verdict::Win) => return Outcome::Solved(search.proof()),
                Ok(Verdict::NoWin) => return Outcome::Unsolvable(()),
                Ok(Verdict::Unknown) => {}
                Err(stop) => return stop.into(),
            }
            report(&Progress { depth: usize::from(budget) + 1, nodes: meter.nodes() });
            budget += 1;
            if bytes < most_bytes && meter.nodes() > bytes as u64 / 16 {
                bytes = (bytes * 16).min(most_bytes);
                search = ThreatSearch::new(PRICES, DisproofCache::new(bytes));
            }
        }
    }
}

impl Default for Prover {
    fn default() -> Self {
        Self::new()
    }
}
