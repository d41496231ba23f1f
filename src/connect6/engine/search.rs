//! The alpha-beta search below the root.
//!
//! Depth is a budget in the unit of a turn's cost. Every turn spends some, and an unlikely turn
//! spends more, so likely lines are followed furthest and the least likely are left out. Each level
//! of the recursion fills two points, so the board bounds it.

use super::evaluator::Evaluator;
use super::options::{Options, OwnScorer};
use super::picker::{BIT, Picker, Width};
use super::table::{Bound, Entry, Table};
use super::value::{self, INFINITE};
use crate::Stop;
use crate::connect6::board::Board;
use crate::connect6::lines::scramble;
use crate::connect6::point::Turn;
use crate::connect6::prover::{Prices, ThreatSearch, Verdict};
use crate::connect6::rules::Connect6;
use crate::connect6::threats::Gaps;
use crate::meter::Meter;

/// What the likeliest turn spends where nothing needs blocking.
pub(super) const TURN: i32 = 2 * BIT;
/// How far a turn may overdraw the budget and still be tried.
pub(super) const OVERDRAFT: i32 = 2 * BIT;
const PRICES: Prices = Prices { unrelated: 3, free_spares: 2, other_spare: 1000 };

/// One thread's search.
pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) evaluator: Evaluator,
    pub(super) threat_search: ThreatSearch,
    pub(super) meter: Meter,
    pub(super) table: &'a Table,
    pub(super) options: &'a Options,
    scorer: Option<OwnScorer>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        board: &Board,
        options: &'a Options,
        table: &'a Table,
        threat_bytes: usize,
        meter: Meter,
    ) -> Self {
        let mut scorer = options.new_scorer();
        if let Some(scorer) = &mut scorer {
            scorer.reset(&Connect6, board);
        }
        Self {
            board: board.clone(),
            evaluator: Evaluator::new(board),
            threat_search: ThreatSearch::new(PRICES, threat_bytes),
            meter,
            table,
            options,
            scorer,
        }
    }

    /// The value of `turn`. Unless it `is_first`, it is tried with a closed window and `reduction`
    /// less depth, and only searched in full if that beats `alpha`.
    pub(super) fn try_turn(
        &mut self,
        turn: Turn,
        (depth, reduction): (i32, i32),
        (alpha, beta): (i32, i32),
        is_first: bool,
    ) -> Result<i32, Stop> {
        self.enter(turn);
        let mut attempts = || {
            if is_first {
                return self.search(depth, -beta, -alpha);
            }
            let mut reply = self.search(depth - reduction, -alpha - 1, -alpha)?;
            if -reply > alpha && reduction > 0 && depth > 0 {
                reply = self.search(depth, -alpha - 1, -alpha)?;
            }
            if -reply > alpha && -reply < beta {
                reply = self.search(depth, -beta, -alpha)?;
            }
            Ok(reply)
        };
        let reply = attempts();
        self.leave(turn);
        Ok(-reply?)
    }

    fn enter(&mut self, turn: Turn) {
        for &point in turn.points() {
            self.board.put(point);
            if let Some(scorer) = &mut self.scorer {
                scorer.enter(&Connect6, &self.board, point);
            }
        }
    }

    fn leave(&mut self, turn: Turn) {
        for &point in turn.points().iter().rev() {
            if let Some(scorer) = &mut self.scorer {
                scorer.leave(&Connect6, &self.board, point);
            }
            self.board.undo();
        }
    }

    /// The value of the position after a turn that blocked every threat, so that the side to move
    /// has none of its own.
    fn search(&mut self, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stop> {
        self.meter.tick()?;
        let danger = Gaps::new(self.board.lines(), self.board.mover().opponent());
        let is_forced = danger.need_two();
        if is_forced && danger.pair_blocks().is_empty() {
            return Ok(-value::win_by(self.board.stone_count() + 4));
        }
        if self.board.stones_due() < 2 {
            return Ok(0);
        }

        let (key, depth) = (self.board.key(), depth.max(0));
        let known = self.table.get(key);
        if let Some(entry) = known.filter(|entry| settles(entry, depth, alpha, beta)) {
            return Ok(entry.value);
        }
        let entry = if depth == 0 && !is_forced {
            self.judge_leaf(beta)?
        } else if let Some(win) = self.seek_win(depth)? {
            win
        } else {
            self.try_turns(danger, known.and_then(|entry| entry.turn), depth, (alpha, beta))?
        };
        self.table.put(key, entry);
        Ok(entry.value)
    }

    fn judge_leaf(&mut self, beta: i32) -> Result<Entry, Stop> {
        let estimate = Entry { value: self.estimate(), bound: Bound::Exact, depth: 0, turn: None };
        if estimate.value >= beta {
            return Ok(Entry { bound: Bound::AtLeast, ..estimate });
        }
        Ok(self.seek_win(0)?.unwrap_or(estimate))
    }

    pub(super) fn estimate(&mut self) -> i32 {
        if let Some(scorer) = &mut self.scorer {
            let score = scorer.score(&Connect6, &self.board);
            return value::from_score(score.for_player(self.board.mover()));
        }
        self.evaluator.value(&self.board) + self.noise()
    }

    fn noise(&self) -> i32 {
        let reach = self.options.noise();
        let chance = scramble(self.board.key() ^ self.options.seed) >> 32;
        ((chance * (2 * reach as u64 + 1)) >> 32) as i32 - reach
    }

    /// Looks for a win by double threats, the harder the more depth is left.
    fn seek_win(&mut self, depth: i32) -> Result<Option<Entry>, Stop> {
        let turns = (depth / TURN).min(8);
        let effort = (6 + turns as u16, 24 << turns);
        if self.seek_win_with(effort)? != Verdict::Win {
            return Ok(None);
        }
        let turn = Some(self.threat_search.first_turn());
        Ok(Some(Entry {
            value: self.value_of_win(),
            bound: Bound::Exact,
            depth: Entry::ANY_DEPTH,
            turn,
        }))
    }

    pub(super) fn seek_win_with(&mut self, effort: (u16, u64)) -> Result<Verdict, Stop> {
        if !self.options.seeks_threats() {
            return Ok(Verdict::NoWin);
        }
        let mover = (self.board.mover(), self.board.stones_due());
        self.threat_search.run(self.board.lines_mut(), mover, effort, &mut self.meter)
    }

    /// The value of the win just found, whose last turn cannot be blocked.
    pub(super) fn value_of_win(&self) -> i32 {
        let stones = self.board.stones_due() + 4 * self.threat_search.turns();
        value::win_by(self.board.stone_count() + stones)
    }

    fn try_turns(
        &mut self,
        danger: Gaps,
        favourite: Option<Turn>,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> Result<Entry, Stop> {
        let is_forced = danger.need_two();
        let left = depth - if is_forced { TURN / 4 } else { TURN };
        let mut best = Entry { value: -INFINITE, bound: Bound::AtMost, depth, turn: favourite };
        let mut tried = 0;
        let mut consider = |search: &mut Self, best: &mut Entry, turn: Turn, reduction: i32| {
            let window = (alpha.max(best.value), beta);
            let value = search.try_turn(turn, (left, reduction), window, tried == 0)?;
            let value = if is_forced { value } else { value::unproved(value) };
            tried += 1;
            if value > window.0 {
                best.turn = Some(turn);
                best.bound = if value >= beta { Bound::AtLeast } else { Bound::Exact };
            }
            best.value = best.value.max(value);
            Ok(tried)
        };

        if let Some(turn) = favourite {
            consider(self, &mut best, turn, 0)?;
        }
        if best.value >= beta {
            return Ok(best);
        }
        let width = Width { stones: 12 + (depth / BIT) as usize, spread: 6 * BIT + depth / 2 };
        let mut picker = Picker::new(&self.board, &mut self.evaluator, danger, width);
        // Costs count from the likeliest turn that does not lose.
        let mut base = None;
        while best.value < beta {
            let most = base.filter(|_| !is_forced).map_or(INFINITE, |base| base + left + OVERDRAFT);
            let Some(next) = picker.next(&mut self.board, &mut self.evaluator, most) else { break };
            let reduction = base.map_or(0, |base| next.cost - base);
            let is_new = Some(next.turn) != favourite;
            let tried = if is_new { consider(self, &mut best, next.turn, reduction)? } else { 0 };
            if !value::is_lost(best.value) {
                base.get_or_insert(next.cost);
            } else if !is_forced && tried >= 12 + depth / 2 {
                break;
            }
        }
        Ok(best)
    }
}

/// Whether a stored result answers a search.
fn settles(entry: &Entry, depth: i32, alpha: i32, beta: i32) -> bool {
    let (is_floor, is_ceiling) = (entry.bound != Bound::AtMost, entry.bound != Bound::AtLeast);
    let is_final =
        value::is_proved(entry.value) && if entry.value > 0 { is_floor } else { is_ceiling };
    let is_enough = (is_floor || entry.value <= alpha) && (is_ceiling || entry.value >= beta);
    is_final || entry.depth >= depth && is_enough
}
