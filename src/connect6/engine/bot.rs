//! An engine for whole games: it keeps its transposition table between turns, manages a clock, and
//! ponders.

use std::time::Duration;

use super::Engine;
use super::analysis::Analysis;
use super::clock::Clock;
use super::levels::Level;
use super::tables::Tables;
use crate::connect6::model::{Board, PlayError};
use crate::core::meter::Meter;
use crate::core::threads;
use crate::{Limits, Stop};

/// An [`Engine`] that plays whole games.
///
/// A bot keeps its transposition table from one turn to the next, answers at once where its turn is
/// forced, can play by a clock, and can think on the opponent's time. It is given the whole board
/// each turn, so it needs no notice of takebacks or new games.
///
/// ```
/// use gridplay::connect6::{Board, Bot, Engine};
/// use std::time::Duration;
///
/// let mut bot = Bot::new(Engine::new()).clock(Duration::from_millis(500), Duration::ZERO);
/// let mut board = Board::default();
/// board.play(bot.best(&board)?.turn())?;
/// // The closure waits for the opponent, while the bot thinks on another thread.
/// let reply = bot.ponder(&board, || "k11 l10".parse())?;
/// board.play(reply)?;
/// board.play(bot.best(&board)?.turn())?;
/// assert!(bot.time_left() < Some(Duration::from_millis(500)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Bot {
    engine: Engine,
    /// The hash tables that are kept between turns. The weaker levels have `None`, since earlier
    /// searches would make them stronger than intended.
    tables: Option<Tables>,
    clock: Option<Clock>,
}

impl Bot {
    /// A bot with the options of `engine`, whose limits hold for each turn.
    pub fn new(engine: Engine) -> Self {
        Self { tables: lasting_tables(&engine), engine, clock: None }
    }

    /// Plays by a clock that starts at `total` and gains `increment` after each turn. The clock
    /// replaces the engine's limits on nodes and time. This call allocates the tables at their full
    /// [size](Engine::table_size), so that no turn pays for that.
    ///
    /// A reserve is kept for delays outside the search: an eighth of `total`, clamped to between 50
    /// ms and two seconds, and never more than two thirds of `total`. A turn takes at most half of
    /// the time above that reserve. A turn of under 20 ms runs on one thread.
    pub fn clock(mut self, total: Duration, increment: Duration) -> Self {
        self.clock = Some(Clock::new(total, increment));
        // Free the old tables first, to stay within the limit on memory.
        self.tables = None;
        self.tables = lasting_tables(&self.engine.clone().limits(self.without_effort_bound()));
        self
    }

    /// The time on the clock, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.clock.map(|clock| clock.left)
    }

    /// Sets the time on the clock, for a new game or to agree with a referee's clock. A bot that
    /// has no clock gets one, with no increment.
    pub fn set_time_left(&mut self, time: Duration) {
        self.clock.get_or_insert_with(|| Clock::new(time, Duration::ZERO)).left = time;
    }

    /// As [`Engine::best`], and takes the time that it uses off the clock.
    ///
    /// # Errors
    ///
    /// [`PlayError::GameOver`] if there is no turn to play.
    pub fn best(&mut self, board: &Board) -> Result<Analysis, PlayError> {
        self.best_with_progress(board, |_| {})
    }

    /// As [`best`](Self::best), reporting after each depth.
    ///
    /// # Errors
    ///
    /// [`PlayError::GameOver`] if there is no turn to play.
    pub fn best_with_progress(
        &mut self,
        board: &Board,
        mut report: impl FnMut(&Analysis),
    ) -> Result<Analysis, PlayError> {
        let Some(clock) = self.clock else {
            return self.search(board, self.engine.clone(), |analysis| {
                report(analysis);
                Ok(())
            });
        };
        let stopwatch = Meter::start(&Limits::new().time(clock.left));
        let time_left = || stopwatch.time_left().unwrap_or_default();
        let mut budget = clock.budget();
        let engine = self.engine.clone().limits(self.without_effort_bound().time(budget.hard));
        let engine = if budget.allows_threads() { engine } else { engine.threads(1) };
        let analysis = self.search(board, engine, |analysis| {
            report(analysis);
            budget.allows_more(analysis, clock.left - time_left()).then_some(()).ok_or(Stop::Time)
        })?;
        self.set_time_left(time_left().saturating_add(clock.increment));
        Ok(analysis)
    }

    /// Ponders: runs `wait`, which should return when the opponent has moved, and meanwhile
    /// searches `board` on another thread. That fills the tables for the next turn, and costs no
    /// time on the clock. The search ignores the engine's limits on nodes and time, and ends when
    /// `wait` returns or the engine's cancel token is triggered.
    ///
    /// Below the full level, and without the feature `parallel`, it only runs `wait`.
    pub fn ponder<T>(&mut self, board: &Board, wait: impl FnOnce() -> T) -> T {
        let Some(tables) = self.tables.as_ref().filter(|_| threads::usable(2) > 1) else {
            return wait();
        };
        // Stopping this `fan_out` would not stop the helpers of a multi-threaded search nested in
        // it, so each thread runs a single-threaded search on the shared tables.
        let engine = self.engine.clone().threads(1);
        let think = |(): &mut (), meter: &mut Meter| {
            let _ = engine.search(board, tables, meter, |_| Ok(()));
            Ok(())
        };
        let thinkers = &mut vec![(); threads::usable(self.engine.threads)];
        let meter = &mut Meter::start(&self.without_effort_bound());
        let mut result = None;
        let _ = threads::fan_out(meter, thinkers, think, |meter| {
            result = Some(wait());
            meter.finish_group();
            Ok(())
        });
        result.expect("the lead always runs")
    }

    fn search(
        &self,
        board: &Board,
        engine: Engine,
        report: impl FnMut(&Analysis) -> Result<(), Stop>,
    ) -> Result<Analysis, PlayError> {
        let meter = &mut Meter::start(&engine.effective_limits());
        let engine = if has_one_turn(board) { engine.depth(1).threads(1) } else { engine };
        match &self.tables {
            Some(tables) => engine.choose(board, tables, meter, report),
            None => engine.choose(board, &engine.new_tables(meter), meter, report),
        }
    }

    /// The engine's limits without their bounds on nodes and time, for a search that is ended by
    /// the clock or by the opponent's move. The memory limit and the cancel token stay.
    fn without_effort_bound(&self) -> Limits {
        self.engine.limits.clone().without_node_limit().time(Duration::MAX)
    }
}

/// The hash tables that a bot keeps between turns, or `None` below the full level. They are sized
/// for the nodes of a few turns under the limits of `engine`.
fn lasting_tables(engine: &Engine) -> Option<Tables> {
    const TURNS: usize = 4;
    let most = engine.table_bytes.min(engine.limits.memory_limit());
    let bytes = engine.useful_table_bytes().saturating_mul(TURNS).min(most);
    let is_full = engine.options.level == Level::Full;
    is_full.then(|| Tables::new(bytes, &mut Meter::start(&Limits::new())))
}

/// Whether the turn needs no search: the board is empty, so the centre is played, or only one turn
/// blocks the opponent's threats.
fn has_one_turn(board: &Board) -> bool {
    let threats = board.threats(board.mover().opponent());
    let is_forced = threats.stones_to_block() == Some(board.stones_due());
    board.stone_count() == 0 || is_forced && threats.blocks().len() == 1
}
