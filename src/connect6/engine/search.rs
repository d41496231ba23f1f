//! Principal variation search (PVS) below the root, with realization-probability depths.
//!
//! Depth is a budget in the unit of a turn's cost. Every turn spends some, and an unlikely turn
//! spends more (a late move reduction), so likely lines are followed furthest and the least likely
//! are pruned. Each level of the recursion fills two points, so the board bounds it.

use super::move_picker::MovePicker;
use super::nnue::{Evaluation, Evaluator, NETWORK};
use super::options::{Options, OwnScorer};
use super::params::{Params, TURN};
use super::refutations::Refutations;
use super::tables::Tables;
use super::transposition::{Bound, Entry};
use super::value::{self, INFINITE};
use crate::Stop;
use crate::connect6::model::lines::scramble;
use crate::connect6::model::{Board, Connect6, PointSet, ThreatSet, Turn};
use crate::connect6::prover::{Finding, ThreatSearch};
use crate::core::meter::Meter;

/// One thread's search.
pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) evaluator: Evaluator,
    threat_search: ThreatSearch,
    pub(super) meter: &'a mut Meter,
    pub(super) tables: &'a Tables,
    pub(super) options: &'a Options,
    pub(super) params: &'a Params,
    scorer: Option<OwnScorer>,
    /// The zone of the win by double threats that has just refuted a turn.
    refutation: Option<PointSet>,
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
    refutations: Refutations,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        board: &Board,
        options: &'a Options,
        tables: &'a Tables,
        meter: &'a mut Meter,
    ) -> Self {
        let mut scorer = options.scorer.as_ref().map(|source| source.0());
        if let Some(scorer) = &mut scorer {
            meter.expect_slow_nodes();
            scorer.reset(&Connect6, board);
        }
        let (network, params) = (options.network.as_ref().unwrap_or(&NETWORK), &options.params);
        let evaluator = Evaluator::with_network(board, network);
        let threat_search =
            ThreatSearch::new(params.prices(), tables.disproofs.clone()).with_killers();
        let board = board.clone();
        Self {
            board,
            evaluator,
            threat_search,
            meter,
            tables,
            options,
            params,
            scorer,
            refutation: None,
        }
    }

    /// Whether another thread is searching `turn`.
    pub(super) fn is_busy(&self, turn: Turn) -> bool {
        self.tables.busy.contains(self.key_of(turn))
    }

    fn key_of(&self, turn: Turn) -> u64 {
        self.board.key() ^ scramble(turn.code().into())
    }

    /// The value of `turn`. Unless it `is_first`, it is tried with a null window and `reduction`
    /// less depth, and only searched in full if that beats `alpha`.
    pub(super) fn try_turn(
        &mut self,
        turn: Turn,
        (depth, reduction): (i32, i32),
        (alpha, beta): (i32, i32),
        is_first: bool,
    ) -> Result<i32, Stop> {
        let (busy, key) = (&self.tables.busy, self.key_of(turn));
        self.refutation = None;
        self.enter(turn);
        let mut scout = || self.search(depth - reduction, -alpha - 1, -alpha);
        let mut reply = match is_first {
            true => Ok(-INFINITE),
            false if depth > reduction => busy.during(key, scout),
            false => scout(),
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

        let (key, params, depth) = (self.board.key(), self.params, depth.max(0));
        let stored = self.tables.transpositions.probe(key);
        if let Some(entry) = stored.filter(|entry| is_cutoff(entry, depth, alpha, beta)) {
            return Ok(entry.value);
        }

        let evaluation = self.evaluate();
        let (value, lead) = (evaluation.value, self.lead(evaluation.value, alpha, beta));
        let for_threats = if is_forced { 0 } else { params.threat_reduction(evaluation) };
        let reduced = depth - params.lead_reduction(lead) - for_threats;
        let estimate = Entry { value, bound: Bound::Exact, depth: 0, turn: None };
        let entry = if reduced <= 0 && value >= beta {
            Entry { bound: Bound::Lower, ..estimate }
        } else if let Some(win) = self.find_win(depth, evaluation.attack)? {
            win
        } else if reduced <= 0 {
            estimate
        } else {
            let tt_move = stored.and_then(|entry| entry.turn);
            Entry { depth, ..self.try_turns(danger, tt_move, reduced, (alpha, beta))? }
        };
        self.tables.transpositions.store(key, entry);
        Ok(entry.value)
    }

    /// How far `value` is above a null window, or else 0. The margins are in the network's points, so
    /// they say nothing of a win, or of a user's scores.
    fn lead(&self, value: i32, alpha: i32, beta: i32) -> i32 {
        let is_in_points = self.scorer.is_none() && !value::is_lost(-beta.abs());
        if is_in_points && beta - alpha == 1 { value - beta } else { 0 }
    }

    /// The static evaluation: the network's, with the value of the user's scorer if there is one.
    pub(super) fn evaluate(&mut self) -> Evaluation {
        let (evaluation, noise) = (self.evaluator.evaluate(&self.board), self.noise());
        let Some(scorer) = &mut self.scorer else {
            return Evaluation { value: evaluation.value + noise, ..evaluation };
        };
        let score = scorer.score(&Connect6, &self.board).for_player(self.board.mover());
        Evaluation { value: value::from_score(score, noise), ..evaluation }
    }

    fn noise(&self) -> i32 {
        let reach = self.options.noise();
        let chance = scramble(self.board.key() ^ self.options.seed) >> 32;
        ((chance * (2 * reach as u64 + 1)) >> 32) as i32 - reach
    }

    /// Looks for a win by double threats, the harder the more depth is left and the better its `odds`.
    fn find_win(&mut self, depth: i32, odds: i32) -> Result<Option<Entry>, Stop> {
        let (mover, stones) = ((self.board.mover(), 2), self.board.stone_count() + 2);
        for pass in
            self.params.threat_passes(depth, odds).filter(|_| self.options.searches_threats())
        {
            let search = &mut self.threat_search;
            if search.run(self.board.lines_mut(), mover, pass, self.meter)? == Finding::Win {
                let (value, turn) =
                    (value::win_by(stones + 4 * search.turns()), Some(search.first_turn()));
                self.refutation = Some(search.zone());
                let (bound, depth) = (Bound::Exact, Entry::ANY_DEPTH);
                return Ok(Some(Entry { value, bound, depth, turn }));
            }
        }
        Ok(None)
    }

    fn try_turns(
        &mut self,
        danger: ThreatSet,
        tt_move: Option<Turn>,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> Result<Entry, Stop> {
        let (is_forced, params) = (danger.need_two(), self.params);
        let left = depth - if is_forced { params.double_block } else { TURN };
        let best = Entry { value: -INFINITE, bound: Bound::Upper, depth, turn: tt_move };
        let mut node = Node {
            best,
            alpha,
            beta,
            left,
            is_forced,
            tried: 0,
            refutations: Refutations::default(),
        };
        if let Some(turn) = tt_move {
            self.consider(&mut node, turn, 0)?;
        }
        if node.best.value >= beta {
            return Ok(node.best);
        }
        let mut picker =
            MovePicker::new(&self.board, &mut self.evaluator, danger, params.width(depth));
        let extra = params.extra_allowed(left + if beta - alpha > 1 { params.pv_width } else { 0 });
        let mut deferred = Vec::new();
        // Costs count from the likeliest turn that does not lose.
        let mut base = None;
        while node.best.value < beta {
            let most = base.filter(|_| !is_forced).map_or(INFINITE, |base| base + extra);
            let Some(next) = picker.next(&mut self.board, &mut self.evaluator, most) else { break };
            let reduction = base.map_or(0, |base| params.reduction(next.cost - base));
            if Some(next.turn) != tt_move {
                if node.tried > 0 && self.is_busy(next.turn) {
                    deferred.push((next.turn, reduction));
                } else {
                    self.consider(&mut node, next.turn, reduction)?;
                }
            }
            // A turn that another thread has finished may end the search here.
            if let Some(free) = deferred.iter().position(|&(turn, _)| !self.is_busy(turn)) {
                let (turn, reduction) = deferred.remove(free);
                self.consider(&mut node, turn, reduction)?;
            }
            if !value::is_lost(node.best.value) {
                base.get_or_insert(next.cost);
            } else if !is_forced && node.tried >= params.losing_tries + depth / 2 {
                break;
            }
        }
        for (turn, reduction) in deferred {
            self.consider(&mut node, turn, reduction)?;
        }
        Ok(node.best)
    }

    fn consider(&mut self, node: &mut Node, turn: Turn, reduction: i32) -> Result<(), Stop> {
        if node.best.value >= node.beta || node.refutations.cover(&mut self.board, turn) {
            return Ok(());
        }
        let alpha = node.alpha.max(node.best.value);
        let value =
            self.try_turn(turn, (node.left, reduction), (alpha, node.beta), node.tried == 0)?;
        // Where both stones must block, a loss is a proof, so no turn may be skipped.
        if let Some(zone) = self.refutation.take().filter(|_| !node.is_forced) {
            node.refutations.add(zone);
        }
        let value = if node.is_forced { value } else { value::unproved(value) };
        node.tried += 1;
        node.best.value = node.best.value.max(value);
        if value > alpha {
            node.best.turn = Some(turn);
            node.best.bound = if value >= node.beta { Bound::Lower } else { Bound::Exact };
        }
        Ok(())
    }
}

/// Whether a stored result makes a search needless.
fn is_cutoff(entry: &Entry, depth: i32, alpha: i32, beta: i32) -> bool {
    let (is_floor, is_ceiling) = (entry.bound != Bound::Upper, entry.bound != Bound::Lower);
    let is_final =
        value::is_proved(entry.value) && if entry.value > 0 { is_floor } else { is_ceiling };
    let is_enough = (is_floor || entry.value <= alpha) && (is_ceiling || entry.value >= beta);
    is_final || entry.depth >= depth && is_enough
}
