//! The playing engine: alpha-beta over whole turns, guided by a neural network.
//!
//! - `root` deepens iteratively, and `search` is the principal variation search below it, with late
//!   move reductions by the network's policy. Both run the prover's threat search for quick wins.
//! - `move_picker` generates turns in stages, the likeliest first, and `nnue` is the network.
//! - `tables` holds what threads share: the lockless `transposition` table, and the marks by which
//!   they divide the work (`abdada`).
//! - `value` orders estimates and wins, and `params` has the tuned constants.
//! - `options` is what the user sets, and `analysis` what comes back.

mod abdada;
mod analysis;
pub mod lab;
mod move_picker;
mod nnue;
mod options;
mod params;
mod root;
mod search;
mod tables;
mod transposition;
mod value;

use std::sync::Arc;

pub use analysis::{Analysis, Choice};
pub use options::Level;

use crate::connect6::model::{Board, Connect6, PlayError};
use crate::core::meter::Meter;
use crate::core::threads;
use crate::{Limits, Scorer};
use options::{Options, ScorerSource};
use root::Root;
use search::Search;
use tables::Tables;
use transposition::TranspositionTable;

const DEFAULT_NODES: u64 = 300_000;
const DEFAULT_TABLE_BYTES: usize = 32 << 20;
const MAX_CHOICES: usize = 1000;

/// The best turn that the engine finds in 300,000 positions.
///
/// # Errors
///
/// [`PlayError::GameOver`] if there is no turn to play.
pub fn best(board: &Board) -> Result<Analysis, PlayError> {
    Engine::new().best(board)
}

/// [`best`] with options.
///
/// An engine keeps nothing from one search to the next, so with one thread and no time limit its
/// answer depends only on the position and the options.
///
/// ```
/// use gridplay::Limits;
/// use gridplay::connect6::{Board, Engine};
/// use std::time::Duration;
///
/// let engine = Engine::new().limits(Limits::new().time(Duration::from_millis(20)));
/// let mut board = Board::default();
/// for _ in 0..3 {
///     board.play(engine.best(&board)?.turn())?;
/// }
/// assert_eq!(board.stones().len(), 5);
/// # Ok::<(), gridplay::connect6::PlayError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Engine {
    limits: Limits,
    table_bytes: usize,
    threads: usize,
    options: Options,
}

impl Engine {
    /// The full level on one thread, stopping after 300,000 positions.
    pub const fn new() -> Self {
        Self {
            limits: Self::default_limits(),
            table_bytes: DEFAULT_TABLE_BYTES,
            threads: 1,
            options: Options::DEFAULT,
        }
    }

    /// The limits of a new engine: 300,000 nodes.
    pub const fn default_limits() -> Limits {
        Limits::new().nodes(DEFAULT_NODES)
    }

    /// Replaces the [default limits](Self::default_limits), their bound on nodes included. A node is
    /// a position, in the main search or the threat search.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Caps the tables at `bytes`; 32 MiB by default. A short search takes only what it can fill.
    pub const fn table_size(mut self, bytes: usize) -> Self {
        self.table_bytes = bytes;
        self
    }

    /// Searches on this many threads, which share one table. More than one makes play vary from run
    /// to run, and needs the feature `parallel`.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Stops after searching this many turns deep, but at least one.
    pub const fn depth(mut self, turns: usize) -> Self {
        self.options.max_depth = turns;
        self
    }

    /// Turns the search for wins by double threats, in attack and defence, on or off.
    pub const fn threat_search(mut self, is_on: bool) -> Self {
        self.options.threat_search = is_on;
        self
    }

    /// Weighs the best `count` turns instead of only the best: at least 1, and at most 1,000.
    pub fn choices(mut self, count: usize) -> Self {
        self.options.choices = count.clamp(1, MAX_CHOICES);
        self
    }

    /// Plays at a weaker level.
    pub const fn level(mut self, level: Level) -> Self {
        self.options.level = level;
        self
    }

    /// Varies the choice among turns that are about as good. With 0, the default, the full level
    /// takes the best as it sees it.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Judges positions with `scorer` instead of the built-in evaluator.
    ///
    /// Each thread of each search works on a clone, and keeps to the hooks of [`Scorer`]. The engine
    /// still picks the turns to try, and finds wins by threats for itself. A seed makes its scores
    /// stray by a dozen points and a level by up to 900, so it should count in hundreds.
    pub fn scorer(mut self, scorer: impl Scorer<Connect6> + Clone + Send + Sync + 'static) -> Self {
        self.options.scorer = Some(ScorerSource(Arc::new(move || Box::new(scorer.clone()))));
        self
    }

    /// Finds a turn for the side to move. However tight the limits, it is a legal one that makes
    /// six if that can be done, and otherwise blocks all threats if that can.
    ///
    /// # Errors
    ///
    /// [`PlayError::GameOver`] if there is no turn to play.
    pub fn best(&self, board: &Board) -> Result<Analysis, PlayError> {
        self.best_with_progress(board, |_| {})
    }

    /// As [`best`](Self::best), reporting after each depth.
    ///
    /// # Errors
    ///
    /// [`PlayError::GameOver`] if there is no turn to play.
    pub fn best_with_progress(
        &self,
        board: &Board,
        report: impl FnMut(&Analysis),
    ) -> Result<Analysis, PlayError> {
        let mut meter = Meter::start(&self.limits);
        let tables = Tables::new(self.useful_table_bytes(), &mut meter);
        self.search(board, &tables, &mut meter, report)
    }

    /// Searches within `meter` instead of the engine's limits, on tables that the caller may keep.
    pub(crate) fn search(
        &self,
        board: &Board,
        tables: &Tables,
        meter: &mut Meter,
        mut report: impl FnMut(&Analysis),
    ) -> Result<Analysis, PlayError> {
        if board.status().is_over() {
            return Err(PlayError::GameOver);
        }
        tables.transpositions.begin_search();
        // Helpers only fill the tables. The answer, and why it stopped, are the lead's.
        let help = |(): &mut (), meter: &mut Meter| {
            Root::new(Search::new(board, &self.options, tables, meter)).deepen(|_| {})
        };
        let (helpers, mut analysis) = (&mut vec![(); threads::usable(self.threads) - 1], None);
        let _ = threads::fan_out(meter, helpers, help, |meter| {
            let mut root = Root::new(Search::new(board, &self.options, tables, meter));
            let ending =
                root.find_win().and_then(|()| root.deepen(|root| report(&root.analysis(None))));
            analysis = Some(root.analysis(ending.err()));
            meter.dismiss_team();
            ending
        });
        Ok(Analysis { nodes: meter.nodes(), ..analysis.expect("the lead always runs") })
    }

    /// Clearing a table takes time, so it is no larger than the limits let the search fill.
    fn useful_table_bytes(&self) -> usize {
        // A thread stores well under one entry a microsecond.
        let by_time = self
            .limits
            .time_limit()
            .map(|time| time.as_micros() * threads::usable(self.threads) as u128);
        let by_depth = 1000_u128 << (2 * self.options.depth()).min(64);
        let nodes = [self.limits.node_limit().map(u128::from), by_time]
            .into_iter()
            .flatten()
            .fold(by_depth, u128::min);
        let bytes = usize::try_from(nodes * TranspositionTable::BYTES_PER_ENTRY as u128)
            .unwrap_or(usize::MAX);
        bytes.min(self.table_bytes).min(self.limits.memory_limit())
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
