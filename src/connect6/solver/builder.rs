//! The solver's public API, and its loop of iterative deepening.

use super::params;
use super::search::{Attempt, Context, Search, Stage};
use super::strategy::Strategy;
use crate::connect6::engine::Tables;
use crate::connect6::model::{Board, Turn};
use crate::connect6::prover::DisproofCache;
use crate::core::meter::Meter;
use crate::core::threads;
use crate::{Limits, Stop};

/// The node limit when the caller sets no bound on nodes or time. A round figure that takes under a
/// minute on one core.
const DEFAULT_NODES: u64 = 30_000_000;

/// Seeks any forced win for the side to move, in at most thirty million nodes.
///
/// ```
/// use gridplay::connect6::{self, Board};
///
/// let board: Board = "j10 i12 k12 g9 j9".parse()?;
/// assert!(connect6::prove(&board).is_unsolvable(), "double threats alone do not win");
/// let strategy = connect6::solve(&board).win().expect("White wins");
/// strategy.check(&board)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(board: &Board) -> Verdict {
    Solver::new().solve(board)
}

/// The result of a [`Solver`]. The solver can prove a win, but never that there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum Verdict {
    /// The side to move wins, with this strategy.
    Win(Strategy),
    /// The solver has nothing left to try. The side to move may still win.
    Unknown,
    /// A limit ended the search.
    Stopped(Stop),
    /// One side has won, or the board is full, so there is nothing to solve.
    GameOver,
}

impl Verdict {
    /// The strategy, if a win was found.
    pub fn win(self) -> Option<Strategy> {
        match self {
            Self::Win(strategy) => Some(strategy),
            _ => None,
        }
    }

    /// The limit that ended the search, if one did.
    pub const fn stopped(&self) -> Option<Stop> {
        match self {
            Self::Stopped(stop) => Some(*stop),
            _ => None,
        }
    }
}

/// How far a [`Solver`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolverProgress {
    /// The candidate first turn that the solver is trying to prove, or `None` between two
    /// iterations.
    pub turn: Option<Turn>,
    /// The number of nodes searched so far.
    pub nodes: u64,
}

/// [`solve`] with options.
///
/// ```
/// use gridplay::connect6::{Board, Solver};
/// use gridplay::{Limits, Stop};
///
/// let solver = Solver::new().threads(2).limits(Limits::new().nodes(10_000));
/// assert_eq!(solver.solve(&"j10".parse::<Board>()?).stopped(), Some(Stop::Nodes));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    limits: Limits,
    threads: usize,
}

impl Solver {
    /// A solver on one thread, which stops after thirty million nodes.
    pub const fn new() -> Self {
        Self { limits: Limits::new(), threads: 1 }
    }

    /// Sets the limits of each call. The default of thirty million nodes applies unless `limits`
    /// bound nodes or time. A node is a position that is searched or checked.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Searches on this many threads, which share out the defender's replies to the first turn.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Seeks a win for the side to move.
    pub fn solve(&self, board: &Board) -> Verdict {
        self.solve_with_progress(board, |_| {})
    }

    /// As [`solve`](Self::solve), and calls `report` as the search goes from one defence to the
    /// next.
    pub fn solve_with_progress(
        &self,
        board: &Board,
        mut report: impl FnMut(&SolverProgress),
    ) -> Verdict {
        if board.status().is_over() {
            return Verdict::GameOver;
        }
        self.deepen(board, &mut report, Search::attack).unwrap_or_else(Verdict::Stopped)
    }

    /// Seeks a win on `board` that begins with the first turn of `similar`, a strategy for a
    /// similar position, and reuses as much of that strategy as still holds. That makes building
    /// the opening book in `lab/` several times faster. This method is no part of the supported
    /// API.
    #[cfg(feature = "lab")]
    #[doc(hidden)]
    pub fn adapt(&self, board: &Board, similar: &Strategy) -> Option<Strategy> {
        let adapt = |search: &mut Search, stage: Stage, context: &mut Context| {
            search.adapt(&similar.root, stage, context)
        };
        self.deepen(board, &mut |_| {}, adapt).ok()?.win()
    }

    fn meter(&self) -> Meter {
        Meter::start(&self.limits.or_nodes(DEFAULT_NODES))
    }

    /// Iterative deepening: runs `attack` on the root once per pass. In each pass the engine
    /// searches deeper, and a win may contain more turns that are not double threats.
    fn deepen(
        &self,
        board: &Board,
        report: &mut dyn FnMut(&SolverProgress),
        attack: impl Fn(&mut Search, Stage, &mut Context) -> Attempt,
    ) -> Result<Verdict, Stop> {
        let meter = &mut self.meter();
        let eighth = meter.bytes_left() / 8;
        let table_bytes = |pass: usize| params::table_bytes(pass).min(2 * eighth);
        meter.charge(table_bytes(params::PASSES) + params::DISPROOF_BYTES.min(eighth))?;
        let disproofs = DisproofCache::new(params::DISPROOF_BYTES.min(eighth));
        let new_search = || Search::new(board, disproofs.clone());
        let mut helpers: Vec<_> =
            (1..threads::usable(self.threads)).map(|_| new_search()).collect();
        let mut search = new_search();
        let mut tables = Tables::new(table_bytes(0), meter);
        for pass in 0..params::PASSES {
            let due = board.stones_due();
            let stage = Stage { pass, ply: 0, first_turn: None, due, tables: &tables };
            let mut tell =
                |turn, meter: &Meter| report(&SolverProgress { turn, nodes: meter.total_nodes() });
            let context = &mut Context { meter, helpers: &mut helpers, report: &mut tell };
            if let Some(win) = attack(&mut search, stage, context)? {
                return Ok(Verdict::Win(Strategy { root: win.node }));
            }
            report(&SolverProgress { turn: None, nodes: meter.nodes() });
            if table_bytes(pass + 1) > table_bytes(pass) {
                tables = Tables::new(table_bytes(pass + 1), meter);
            }
        }
        Ok(Verdict::Unknown)
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stated_effort_lifts_the_default_nodes() {
        let nodes = |limits: Limits| Solver::new().limits(limits).meter().nodes_left();
        assert_eq!(nodes(Limits::new().memory(1 << 20)), Some(30_000_000));
        assert_eq!(nodes(Limits::unlimited()), None);
    }
}
