//! Finds a game's mistakes by backward analysis.
//!
//! Each position is searched once, from the last to the first, with one transposition table. A
//! played turn takes its score from the position after it, so what is learned late in the game
//! improves the scores of earlier turns.

use super::Engine;
use super::analysis::Choice;
use super::annotation::{Annotation, TurnReview};
use super::opening;
use super::tables::Tables;
use super::value::LIKELY_POINTS;
use crate::connect6::model::{Board, Turn};
use crate::core::meter::Meter;
use crate::{Limits, Score, Stop};

/// The node limit for a whole game when the caller sets no bound on nodes or time. A round figure
/// that takes a few seconds on one core.
const DEFAULT_NODES: u64 = 2_000_000;

/// Reviews each turn of the game that led to `board`, and marks its mistakes. It searches two
/// million positions in all.
///
/// ```
/// use gridplay::connect6::{self, Mark, Record};
///
/// // Both sides have four in a row, and Black plays elsewhere.
/// let record: Record = "(;AB[JJ:MJ]AW[AA:AD]PL[B];B[CC];B[QC])".parse()?;
/// let annotation = connect6::annotate(record.board());
/// assert_eq!(annotation.turns()[0].mark(), Some(Mark::MissedWin));
/// assert!(record.with_annotation(&annotation).to_string().contains("C[Missed win"));
/// # Ok::<(), connect6::ParseError>(())
/// ```
pub fn annotate(board: &Board) -> Annotation {
    Annotator::new().annotate(board)
}

/// [`annotate`] with options.
///
/// ```
/// use gridplay::Limits;
/// use gridplay::connect6::Annotator;
///
/// let annotator = Annotator::new().limits(Limits::new().nodes(5000));
/// let mut numbers = Vec::new();
/// annotator.annotate_with_progress(&"j10 a1 s1".parse()?, |turn| numbers.push(turn.number()));
/// assert_eq!(numbers, [2, 1]);
/// # Ok::<(), gridplay::connect6::ParseError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Annotator {
    engine: Engine,
}

impl Annotator {
    /// An annotator on one thread, which searches two million positions in all for each game.
    pub fn new() -> Self {
        Self { engine: Engine::new().limits(Limits::new().nodes(DEFAULT_NODES)) }
    }

    /// Sets the limits for the whole game. The default of two million nodes applies unless `limits`
    /// bound nodes or time. Each position gets an equal share of the nodes and the time. Under
    /// [`Limits::unlimited`], each position gets the default node limit of an [`Engine`].
    pub fn limits(self, limits: Limits) -> Self {
        Self { engine: self.engine.limits(limits.or_nodes(DEFAULT_NODES)) }
    }

    /// As [`Engine::threads`].
    pub fn threads(self, threads: usize) -> Self {
        Self { engine: self.engine.threads(threads) }
    }

    /// Reviews each complete turn of the game that led to `board`.
    pub fn annotate(&self, board: &Board) -> Annotation {
        self.annotate_with_progress(board, |_| {})
    }

    /// As [`annotate`](Self::annotate), and calls `report` with each review as it is made, from the
    /// last turn to the first.
    pub fn annotate_with_progress(
        &self,
        board: &Board,
        mut report: impl FnMut(&TurnReview),
    ) -> Annotation {
        let engine = &self.engine;
        let mut meter = Meter::start(&engine.limits);
        let tables = engine.new_tables(&mut meter);
        let mut board = board.clone();
        let is_mid_turn =
            board.turns().last().is_some_and(|(side, _)| board.status().to_move() == Some(side));
        if is_mid_turn {
            board.undo();
        }
        let turns_left = board.turns().count();
        let mut analysis = BackwardAnalysis { engine, tables, meter, board, turns_left };
        let mut turns = Vec::new();
        let ending = analysis.run(|review| {
            report(&review);
            turns.push(review);
        });
        turns.reverse();
        Annotation { turns, stopped: ending.err() }
    }
}

impl Default for Annotator {
    fn default() -> Self {
        Self::new()
    }
}

/// The state of a backward analysis. `board` is taken back one turn at a time, and `meter` enforces
/// the limits of the whole game.
struct BackwardAnalysis<'a> {
    engine: &'a Engine,
    tables: Tables,
    meter: Meter,
    board: Board,
    turns_left: usize,
}

impl BackwardAnalysis<'_> {
    fn run(&mut self, mut emit: impl FnMut(TurnReview)) -> Result<(), Stop> {
        let mut reply = if self.turns_left > 0 { self.search(None)? } else { None };
        loop {
            let after = self.board.clone();
            let Some(turn) = self.board.undo_turn() else { return Ok(()) };
            let played = opening::book_score(&self.board, turn, &self.engine.options)
                .unwrap_or_else(|| Choice::leading_to(&after, turn, reply.as_ref()));
            let found = self.search(None)?.unwrap_or_else(|| played.clone());
            let is_proved_lost = found.score().is_loss();
            let review = self.compare(played, found)?;
            // This position's best turn becomes the `reply` from which the previous turn is scored.
            // It may count as a proved loss only if the search proved that every turn here loses.
            // It is not enough that the played turn and its best alternative do.
            let floor =
                if is_proved_lost { Score::LOSS } else { Score::new((-LIKELY_POINTS).into()) };
            reply = Some(Choice::new(review.best.score().max(floor), review.best.line().to_vec()));
            self.turns_left -= 1;
            emit(review);
        }
    }

    /// Builds the review that compares the `played` turn with the best turn that the search
    /// `found`.
    fn compare(&mut self, played: Choice, found: Choice) -> Result<TurnReview, Stop> {
        let mut review =
            TurnReview { number: self.turns_left, player: self.board.mover(), played, best: found };
        let is_proof = review.best.score().is_win();
        if review.best.turn() == review.played.turn() {
            if is_proof {
                review.played = review.best.clone();
            }
            review.best = review.played.clone();
        } else if review.mark().is_some() && !is_proof {
            // The played turn was scored from the position after it, so one turn deeper than the
            // alternative. Before the played turn is marked as a fault, the alternative is searched
            // in the same way.
            review.best = self.search(Some(review.best.turn()))?.unwrap_or(review.best);
        }
        if review.played.score() >= review.best.score() {
            review.best = review.played.clone();
        }
        Ok(review)
    }

    /// Searches the current position, and returns the score and line of `turn`, or of the best turn
    /// if `turn` is `None`. Returns `None` if the game is over.
    fn search(&mut self, turn: Option<Turn>) -> Result<Option<Choice>, Stop> {
        let meter = &mut Meter::start(&self.share_of_limits());
        let analysis = match turn {
            Some(turn) => self.engine.search_turn(&self.board, turn, &self.tables, meter),
            None => self.engine.search(&self.board, &self.tables, meter, |_| Ok(())),
        };
        self.meter.spend(meter.nodes())?;
        self.meter.check()?;
        Ok(analysis.ok().and_then(|analysis| analysis.choices.into_iter().next()))
    }

    /// The limits for one search: an equal share of the nodes and time that are left. One spare
    /// share is held back, so that the last search ends within the limits of the whole game.
    fn share_of_limits(&self) -> Limits {
        let parts = self.turns_left as u32 + 1;
        let limits = self.engine.limits.clone();
        let nodes = self.meter.nodes_left().map(|left| left / u64::from(parts));
        match self.meter.time_left() {
            Some(left) => limits.nodes(nodes.unwrap_or(u64::MAX)).time(left / parts),
            None => limits.nodes(nodes.unwrap_or(super::DEFAULT_NODES)),
        }
    }
}
