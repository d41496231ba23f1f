//! The playing engine: alpha-beta over whole turns, guided by a neural network.
//!
//! - `root` deepens iteratively, and `search` is the principal variation search below it, with late
//!   move reductions by the network's policy. Both run the prover's threat search for quick wins,
//!   and `refutations` skips the turns that such a win already answers.
//! - `move_picker` generates turns in stages, the likeliest first, and `nnue` is the network.
//! - `tables` holds what threads share: the lockless `transposition` table, and the marks by which
//!   they divide the work (ABDADA).
//! - `value` orders estimates and wins, and `params` has the tuned constants.
//! - `options` is what the user sets, and `analysis` what comes back.
//! - `levels` and `beginner` weaken the play, and `opening` takes it from the book or varies it.
//! - Built on the engine are the `bot` with its `clock`, and the `annotator`. `scorer` is the
//!   network as users see it.

mod analysis;
mod annotation;
mod annotator;
mod beginner;
mod bot;
mod clock;
#[cfg(feature = "lab")]
pub mod lab;
mod levels;
mod move_picker;
mod nnue;
mod opening;
mod options;
mod params;
mod plausible;
mod refutations;
mod root;
mod scorer;
mod search;
mod tables;
mod transposition;
mod value;

use std::sync::Arc;

pub use analysis::{Analysis, Choice};
pub use annotation::{Annotation, Mark, TurnReview};
pub use annotator::{Annotator, annotate};
pub use bot::Bot;
pub use levels::Level;
pub use scorer::Evaluator;

use crate::connect6::model::{Board, Connect6, PlayError, Turn};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::core::threads;
use crate::{Limits, Scorer, Stop};
use options::{Options, ScorerSource};
use params::Params;
use root::Root;
use search::Search;
pub(super) use tables::Tables;
use transposition::TranspositionTable;
pub(super) use value::LIKELY_POINTS;

/// The node limit of a search whose caller bounds neither nodes, time nor depth. It takes about
/// half a second on one core.
const DEFAULT_NODES: u64 = 300_000;
/// The default cap on the hash tables, in bytes: room for a few seconds of search.
const DEFAULT_TABLE_BYTES: usize = 32 << 20;
/// The largest multi-PV count: how many turns one search may rank. It is far more than anyone
/// reads.
const MAX_CHOICES: usize = 1000;

/// The best turn that the engine finds in a search of 300,000 positions.
///
/// ```
/// use gridplay::connect6::{self, Board};
///
/// let mut board: Board = "j10 a1 s1 k10 l10 a19 s19 m10 c7".parse()?;
/// board.play(connect6::best(&board)?.turn())?;
/// assert!(board.threats(connect6::BLACK).runs().is_empty(), "White has blocked the four");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
/// answer depends only on the position and the options. A [`Bot`] does keep its tables.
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
    /// An engine at full strength on one thread, whose search stops after 300,000 positions.
    pub const fn new() -> Self {
        Self {
            limits: Limits::new(),
            table_bytes: DEFAULT_TABLE_BYTES,
            threads: 1,
            options: Options::DEFAULT,
        }
    }

    /// Sets the limits of each search. The default of 300,000 nodes applies unless `limits` bound
    /// nodes or time, or a [depth](Self::depth) is set. A node is a position, in the main search or
    /// the threat search.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Caps the hash tables at `bytes`; 32 MiB by default. A short search allocates only what it
    /// can fill.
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

    /// Stops after searching this many turns deep, but at least one. This lifts the default bound on
    /// nodes.
    pub const fn depth(mut self, turns: usize) -> Self {
        self.options.max_depth = Some(turns);
        self
    }

    /// Turns the search for wins by double threats, in attack and defence, on or off.
    pub const fn threat_search(mut self, is_on: bool) -> Self {
        self.options.threat_search = is_on;
        self
    }

    /// Turns the [opening book](super::book_win) on or off. With the book, an engine at full
    /// strength plays the book's winning turn as Black, and as White avoids the first turns that
    /// the book lists as lost.
    pub const fn book(mut self, is_on: bool) -> Self {
        self.options.book = is_on;
        self
    }

    /// Scores the best `count` turns instead of only the best (multi-PV). `count` is clamped to
    /// between 1 and 1,000.
    pub fn choices(mut self, count: usize) -> Self {
        self.options.choices = count.clamp(1, MAX_CHOICES);
        self
    }

    /// Sets the strength level. The middle levels play some turns, at random, as a weaker level
    /// would, but only while a single [choice](Self::choices) is asked for.
    pub const fn level(mut self, level: Level) -> Self {
        self.options.level = level;
        self
    }

    /// Sets the random seed, which varies the opening and the choice among turns that are about
    /// equally good. With 0, the default, an engine at full strength always plays the turn that it
    /// scores highest.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Judges positions with `scorer` instead of the built-in evaluator.
    ///
    /// Each thread of each search works on a clone, and calls its hooks as [`Scorer`] describes.
    /// The engine still picks the turns to try, and finds wins by threats for itself. A seed adds
    /// noise of up to 12 points to the scores, and a weak level up to 900, so a clear advantage
    /// should score in the hundreds.
    pub fn scorer(mut self, scorer: impl Scorer<Connect6> + Clone + Send + Sync + 'static) -> Self {
        self.options.scorer = Some(ScorerSource(Arc::new(move || Box::new(scorer.clone()))));
        self
    }

    /// Finds a turn for the side to move. However tight the limits, the turn is legal, makes six if
    /// possible, and otherwise blocks all the opponent's threats if possible.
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
        mut report: impl FnMut(&Analysis),
    ) -> Result<Analysis, PlayError> {
        let meter = &mut Meter::start(&self.effective_limits());
        self.choose(board, &self.new_tables(meter), meter, |analysis| {
            report(analysis);
            Ok(())
        })
    }

    /// Scores `turn` for the side to move, by a search in which it is the only choice.
    ///
    /// ```
    /// use gridplay::connect6::{Board, Engine};
    ///
    /// let board: Board = "j10 a1 s1 k10 l10 a19 s19 m10 c7".parse()?;
    /// let analysis = Engine::new().score_turn(&board, "a10 s10".parse()?)?;
    /// assert_eq!(analysis.score().to_string(), "loss in 4");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the turn cannot be played.
    pub fn score_turn(&self, board: &Board, turn: Turn) -> Result<Analysis, PlayError> {
        let meter = &mut Meter::start(&self.effective_limits());
        self.search_turn(board, turn, &self.new_tables(meter), meter)
    }

    /// Runs [`search`](Self::search) as a player would: a weak level sometimes leaves the turn to a
    /// lower one, and a seed varies the opening.
    fn choose(
        &self,
        board: &Board,
        tables: &Tables,
        meter: &mut Meter,
        mut report: impl FnMut(&Analysis) -> Result<(), Stop>,
    ) -> Result<Analysis, PlayError> {
        if self.options.choices > 1 || board.status().is_over() {
            return self.search(board, tables, meter, report);
        }
        let mut random = Random::new(self.options.seed ^ board.key());
        let engine = self.clone().level(self.options.level.of_turn(&mut random));
        if engine.options.level == Level::Beginner {
            let analysis =
                engine.search_turn(board, beginner::turn(board, &mut random), tables, meter)?;
            let _ = report(&analysis);
            Ok(analysis)
        } else if self.options.seed != 0 && opening::is_varied(board, &engine.options) {
            let draw = |analysis: &Analysis| opening::draw(board, analysis, random.clone());
            let engine = engine.choices(opening::CHOICES);
            Ok(draw(&engine.search(board, tables, meter, |analysis| report(&draw(analysis)))?))
        } else {
            engine.search(board, tables, meter, report)
        }
    }

    /// Scores `turn` by searching the position after it, one turn less deep.
    fn search_turn(
        &self,
        board: &Board,
        turn: Turn,
        tables: &Tables,
        meter: &mut Meter,
    ) -> Result<Analysis, PlayError> {
        let mut after = board.clone();
        after.play(turn)?;
        if let Some(choice) = opening::book_score(board, turn, &self.options) {
            return Ok(Analysis { choices: vec![choice], depth: 0, nodes: 0, stopped: None });
        }
        let engine = self.clone().choices(1).depth(self.options.depth() - 1);
        let reply = engine.search(&after, tables, meter, |_| Ok(())).ok();
        let choice =
            Choice::leading_to(&after, turn, reply.as_ref().map(|reply| &reply.choices[0]));
        let (depth, stopped) = reply.map_or((0, None), |reply| (reply.depth + 1, reply.stopped));
        Ok(Analysis { choices: vec![choice], depth, nodes: meter.nodes(), stopped })
    }

    /// The caller's limits, plus the default node limit if the caller bounds neither nodes, time
    /// nor depth.
    fn effective_limits(&self) -> Limits {
        self.limits.or_nodes_unless(self.options.max_depth.is_some(), DEFAULT_NODES)
    }

    fn new_tables(&self, meter: &mut Meter) -> Tables {
        Tables::new(self.useful_table_bytes(), meter)
    }

    /// Skips the root's search for a win by double threats, for a caller that has just run its own.
    pub(crate) const fn without_root_prover(mut self) -> Self {
        self.options.root_prover = false;
        self
    }

    /// Prunes less than is best for play. The solver seeks its wins in just the lopsided positions
    /// and unlikely turns that play reduces.
    pub(crate) const fn for_solver(mut self) -> Self {
        self.options.params = Params::FOR_SOLVER;
        self
    }

    /// Searches within `meter` instead of the engine's limits, on tables that the caller may keep.
    /// An error from `report` ends the search.
    pub(crate) fn search(
        &self,
        board: &Board,
        tables: &Tables,
        meter: &mut Meter,
        mut report: impl FnMut(&Analysis) -> Result<(), Stop>,
    ) -> Result<Analysis, PlayError> {
        if board.status().is_over() {
            return Err(PlayError::GameOver);
        }
        tables.transpositions.begin_search();
        // Helper threads only fill the shared tables. The main thread alone gives the answer.
        let help = |(): &mut (), meter: &mut Meter| {
            Root::new(Search::new(board, &self.options, tables, meter)).deepen(|_| Ok(()))
        };
        let helpers = &mut vec![(); threads::usable(self.threads) - 1];
        let mut analysis = None;
        let _ = threads::fan_out(meter, helpers, help, |meter| {
            let mut root = Root::new(Search::new(board, &self.options, tables, meter));
            let ending =
                root.find_win().and_then(|()| root.deepen(|root| report(&root.analysis(None))));
            analysis = Some(root.analysis(ending.err()));
            meter.finish_group();
            ending
        });
        Ok(Analysis { nodes: meter.nodes(), ..analysis.expect("the main thread always runs") })
    }

    /// The size of the hash tables in bytes. Clearing them takes time, so they are no larger than
    /// the limits let the search fill.
    fn useful_table_bytes(&self) -> usize {
        // Under a time limit, assume that each thread stores one table entry a microsecond. The
        // real rate is well below that.
        let by_time = self
            .limits
            .time_limit()
            .map(|time| time.as_micros() * threads::usable(self.threads) as u128);
        let by_depth = 1000_u128 << (2 * self.options.depth()).min(64);
        let nodes = [self.effective_limits().node_limit().map(u128::from), by_time]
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
