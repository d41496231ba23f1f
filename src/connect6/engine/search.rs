//! The alpha-beta search below the root.
//!
//! Depth is a budget in the unit of a turn's cost. Every turn spends some, and an unlikely turn
//! spends more, so likely lines are followed furthest and the least likely are left out. Each level
//! of the recursion fills two points, so the board bounds it.

use super::abdada::BusyTurns;
use super::move_picker::{BIT, MovePicker, Width};
use super::nnue::Evaluator;
use super::options::{Options, OwnScorer};
use super::params::{self, PRICES};
use super::transposition::{Bound, Entry, TranspositionTable};
use super::value::{self, INFINITE};
use crate::Stop;
use crate::connect6::model::board::Board;
use crate::connect6::model::lines::scramble;
use crate::connect6::model::point::Turn;
use crate::connect6::model::rules::Connect6;
use crate::connect6::model::threats::ThreatSet;
use crate::connect6::prover::{DisproofCache, Reach, ThreatSearch, Verdict};
use crate::core::meter::Meter;

/// What the likeliest turn spends where nothing needs blocking, where one stone must block, and
/// where both must.
pub(super) const TURN: i32 = 2 * BIT;
const SINGLE_BLOCK: i32 = 32;
const FORCED_BLOCK: i32 = 8;
/// How far a turn may overdraw the budget and still be tried.
const OVERDRAFT: i32 = 44;
/// The eighths of its extra cost that a less likely turn spends on top.
const REDUCTION_EIGHTHS: i32 = 6;
/// At the last turn of a line: the stones to choose from, and the turns to try while all lose.
const STONES: i32 = 10;
const LOSING_TRIES: i32 = 16;

/// The depth that a turn loses by costing `extra` more than the likeliest.
pub(super) fn reduction(extra: i32) -> i32 {
    extra * REDUCTION_EIGHTHS / 8
}

/// How much more than the likeliest a turn may cost, where that one leaves `depth`.
pub(super) fn extra_allowed(depth: i32) -> i32 {
    (depth + OVERDRAFT).max(0) * 8 / REDUCTION_EIGHTHS
}

/// What all threads of a search share.
#[derive(Debug)]
pub(super) struct Shared<'a> {
    pub(super) options: &'a Options,
    pub(super) table: TranspositionTable,
    /// `None` with one thread.
    pub(super) busy: Option<Box<BusyTurns>>,
    pub(super) failures: DisproofCache,
}

/// One thread's search.
pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) evaluator: Evaluator,
    pub(super) threat_search: ThreatSearch,
    pub(super) meter: Meter,
    pub(super) table: &'a TranspositionTable,
    pub(super) options: &'a Options,
    busy: Option<&'a BusyTurns>,
    scorer: Option<OwnScorer>,
}

/// The search of one position's turns, so far.
#[derive(Debug)]
struct Node {
    best: Entry,
    alpha: i32,
    beta: i32,
    /// The depth that the likeliest turn leaves.
    left: i32,
    /// Whether both stones must block, so that every turn gets tried.
    is_forced: bool,
    tried: i32,
}

impl<'a> Search<'a> {
    pub(super) fn new(board: &Board, shared: &'a Shared<'a>, meter: Meter) -> Self {
        let mut scorer = shared.options.new_scorer();
        if let Some(scorer) = &mut scorer {
            scorer.reset(&Connect6, board);
        }
        Self {
            board: board.clone(),
            evaluator: Evaluator::new(board),
            threat_search: ThreatSearch::new(PRICES, shared.failures.clone()),
            meter,
            table: &shared.table,
            options: shared.options,
            busy: shared.busy.as_deref(),
            scorer,
        }
    }

    /// Whether another thread is searching `turn`.
    pub(super) fn is_busy(&self, turn: Turn) -> bool {
        self.busy.is_some_and(|busy| busy.contains(self.key_of(turn)))
    }

    fn key_of(&self, turn: Turn) -> u64 {
        self.board.key() ^ scramble(turn.code().into())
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
        let busy = self
            .busy
            .filter(|_| !is_first && depth > reduction)
            .map(|busy| (busy, self.key_of(turn)));
        self.enter(turn);
        let mut scout = || self.search(depth - reduction, -alpha - 1, -alpha);
        let mut reply = match busy {
            _ if is_first => Ok(-INFINITE),
            Some((busy, key)) => busy.during(key, scout),
            None => scout(),
        };
        let beats = |reply: Result<i32, Stop>, bound: i32| reply.is_ok_and(|reply| -reply > bound);
        if !is_first && beats(reply, alpha) && reduction > 0 && depth > 0 {
            reply = self.search(depth, -alpha - 1, -alpha);
        }
        if is_first || beats(reply, alpha) && !beats(reply, beta - 1) {
            reply = self.search(depth, -beta, -alpha);
        }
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
        let danger = ThreatSet::new(self.board.lines(), self.board.mover().opponent());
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
        let entry = if depth == 0 {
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
            return value::from_score(score.for_player(self.board.mover()), self.noise());
        }
        self.evaluator.outlook(&self.board).value + self.noise()
    }

    fn noise(&self) -> i32 {
        let reach = self.options.noise();
        let chance = scramble(self.board.key() ^ self.options.seed) >> 32;
        ((chance * (2 * reach as u64 + 1)) >> 32) as i32 - reach
    }

    /// Looks for a win by double threats, the harder the more depth is left and the likelier the
    /// evaluator thinks one.
    fn seek_win(&mut self, depth: i32) -> Result<Option<Entry>, Stop> {
        let mut verdict = Verdict::NoWin;
        for effort in params::efforts(depth / TURN, self.evaluator.outlook(&self.board).attack) {
            if verdict != Verdict::Win {
                verdict = self.seek_win_with(effort)?;
            }
        }
        if verdict != Verdict::Win {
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

    pub(super) fn seek_win_with(&mut self, effort: (Reach, u64)) -> Result<Verdict, Stop> {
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
        danger: ThreatSet,
        tt_move: Option<Turn>,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> Result<Entry, Stop> {
        let is_forced = danger.need_two();
        let left = depth
            - if is_forced {
                FORCED_BLOCK
            } else if danger.is_empty() {
                TURN
            } else {
                SINGLE_BLOCK
            };
        let best = Entry { value: -INFINITE, bound: Bound::AtMost, depth, turn: tt_move };
        let mut node = Node { best, alpha, beta, left, is_forced, tried: 0 };
        if let Some(turn) = tt_move {
            self.consider(&mut node, turn, 0)?;
        }
        if node.best.value >= beta {
            return Ok(node.best);
        }
        let width = Width { stones: (STONES + depth / BIT) as usize, spread: 6 * BIT + depth / 2 };
        let mut picker = MovePicker::new(&self.board, &mut self.evaluator, danger, width);
        let mut put_off = Vec::new();
        // Costs count from the likeliest turn that does not lose.
        let mut base = None;
        while node.best.value < beta {
            let most =
                base.filter(|_| !is_forced).map_or(INFINITE, |base| base + extra_allowed(left));
            let Some(next) = picker.next(&mut self.board, &mut self.evaluator, most) else { break };
            let reduction = base.map_or(0, |base| reduction(next.cost - base));
            if Some(next.turn) != tt_move {
                if node.tried > 0 && self.is_busy(next.turn) {
                    put_off.push((next.turn, reduction));
                } else {
                    self.consider(&mut node, next.turn, reduction)?;
                }
            }
            // A turn that another thread has finished may end the search here.
            if let Some(free) = put_off.iter().position(|&(turn, _)| !self.is_busy(turn)) {
                let (turn, reduction) = put_off.remove(free);
                self.consider(&mut node, turn, reduction)?;
            }
            if !value::is_lost(node.best.value) {
                base.get_or_insert(next.cost);
            } else if !is_forced && node.tried >= LOSING_TRIES + depth / 2 {
                break;
            }
        }
        for (turn, reduction) in put_off {
            self.consider(&mut node, turn, reduction)?;
        }
        Ok(node.best)
    }

    fn consider(&mut self, node: &mut Node, turn: Turn, reduction: i32) -> Result<(), Stop> {
        if node.best.value >= node.beta {
            return Ok(());
        }
        let alpha = node.alpha.max(node.best.value);
        let value =
            self.try_turn(turn, (node.left, reduction), (alpha, node.beta), node.tried == 0)?;
        let value = if node.is_forced { value } else { value::unproved(value) };
        node.tried += 1;
        node.best.value = node.best.value.max(value);
        if value > alpha {
            node.best.turn = Some(turn);
            node.best.bound = if value >= node.beta { Bound::AtLeast } else { Bound::Exact };
        }
        Ok(())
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
