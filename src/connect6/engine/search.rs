//! Principal variation search (PVS) below the root, with realization-probability depths.
//!
//! Depth is a budget of log-probability. Every turn spends some, and a turn that the policy finds
//! unlikely spends more (a late move reduction), so likely lines are followed furthest and the least
//! likely are pruned. Each level of the recursion fills two points, so the board bounds its depth.

use super::move_picker::MovePicker;
use super::nnue::{Evaluation, NETWORK, Nnue};
use super::options::{Options, OwnScorer};
use super::params::{Params, TURN};
use super::refutations::Refutations;
use super::tables::Tables;
use super::transposition::{Bound, Entry};
use super::value::{self, Blend, INFINITE};
use crate::Stop;
use crate::connect6::model::lines::splitmix64;
use crate::connect6::model::{Board, Connect6, PointSet, ThreatSet, Turn};
use crate::connect6::prover::{Finding, ThreatSearch};
use crate::core::meter::Meter;

/// The state of one thread's search.
pub(super) struct Search<'a> {
    pub(super) board: Board,
    pub(super) nnue: Nnue,
    threat_search: ThreatSearch,
    pub(super) meter: &'a mut Meter,
    pub(super) tables: &'a Tables,
    pub(super) options: &'a Options,
    pub(super) params: &'a Params,
    scorer: Option<OwnScorer>,
    /// If a win by double threats has just refuted a turn, the relevance zone of that win.
    refutation: Option<PointSet>,
}

/// The state of the loop over one position's turns.
#[derive(Debug)]
struct Node {
    best: Entry,
    alpha: i32,
    beta: i32,
    /// The depth to which the likeliest turn is searched. Other turns are reduced from this.
    child_depth: i32,
    /// Whether both stones of the turn must block threats. Such a node tries every block, so if
    /// they all lose, the loss is proved.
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
        let params = &options.params;
        let nnue = Nnue::with_network(board, options.network.as_ref().unwrap_or(&NETWORK));
        let threat_search = ThreatSearch::new(params.prices(), tables.disproofs.clone());
        let board = board.clone();
        Self {
            board,
            nnue,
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
        self.board.key() ^ splitmix64(turn.code().into())
    }

    /// Plays `turn`, searches it, and takes it back. The first turn of a node gets the full window
    /// and depth. A later turn first gets a reduced null-window search, and is searched in full
    /// only if it beats `alpha`.
    pub(super) fn try_turn(
        &mut self,
        turn: Turn,
        (depth, reduction): (i32, i32),
        (alpha, beta): (i32, i32),
        is_first: bool,
    ) -> Result<i32, Stop> {
        let key = self.key_of(turn);
        self.refutation = None;
        self.enter(turn);
        let probed = (!is_first).then(|| self.probe(key, (depth, reduction), alpha));
        let value = match probed {
            Some(Ok(value)) if value <= alpha || value >= beta => Ok(value),
            Some(Err(stop)) => Err(stop),
            Some(Ok(_)) | None => self.search(depth, -beta, -alpha).map(|reply| -reply),
        };
        self.leave(turn);
        value
    }

    /// Tests with a null window whether the turn just played, whose hash is `key`, beats `alpha`.
    fn probe(&mut self, key: u64, (depth, reduction): (i32, i32), alpha: i32) -> Result<i32, Stop> {
        let busy = &self.tables.busy;
        let mut scout = || self.search(depth - reduction, -alpha - 1, -alpha);
        // ABDADA: the turn is marked as busy, so that other threads defer it. A leaf is searched
        // too quickly for that to pay.
        let value = -if depth > reduction { busy.during(key, scout) } else { scout() }?;
        // Late move reduction: a turn is searched again at full depth only if its reduced search
        // beats alpha.
        if reduction > 0 && depth > 0 && value > alpha {
            return Ok(-self.search(depth, -alpha - 1, -alpha)?);
        }
        Ok(value)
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

    /// Fail-soft negamax. The last turn must have blocked every threat, so the side to move cannot
    /// make six.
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

        // Transposition-table cutoff.
        let key = self.board.key();
        let depth = depth.max(0);
        let stored = self.tables.transpositions.probe(key);
        if let Some(entry) = stored.filter(|entry| is_cutoff(entry, depth, alpha, beta)) {
            return Ok(entry.value);
        }

        let params = self.params;
        let evaluation = self.evaluate();
        let lead = self.lead(evaluation.value, alpha, beta);
        let for_threats = if is_forced { 0 } else { params.threat_reduction(evaluation) };
        let reduced = depth - params.lead_reduction(lead) - for_threats;
        let leaf = Entry { value: evaluation.value, bound: Bound::Exact, depth: 0, turn: None };
        let entry = if reduced <= 0 && leaf.value >= beta {
            // Stand pat: the threat search could only raise a value that already fails high.
            Entry { bound: Bound::Lower, ..leaf }
        } else if let Some(win) = self.find_win(depth, evaluation.attack)? {
            win
        } else if reduced <= 0 {
            leaf
        } else {
            // Only the network's evaluation is averaged with the result of a shallow search. A
            // user's scorer is not known to be accurate enough for that.
            let is_blended = !is_forced && reduced <= params.static_depth && self.scorer.is_none();
            let share = if is_blended { params.static_share } else { 0 };
            let blend = Blend { evaluation: leaf.value, share };
            let tt_move = stored.and_then(|entry| entry.turn);
            let best = self.try_turns(danger, tt_move, reduced, blend.window((alpha, beta)))?;
            Entry { value: blend.apply(best.value), depth, ..best }
        };
        self.tables.transpositions.store(key, entry);
        Ok(entry.value)
    }

    /// How far the static evaluation `value` lies above `beta`, from which the node's depth
    /// reduction is computed. It is 0 unless the window is a null window. The reductions are tuned
    /// for the network's scale, so it is also 0 under a user's scorer, and where `beta` is a win or
    /// a loss.
    fn lead(&self, value: i32, alpha: i32, beta: i32) -> i32 {
        let is_in_points = self.scorer.is_none() && value::is_estimate(beta);
        if is_in_points && beta - alpha == 1 { value - beta } else { 0 }
    }

    /// The network's static evaluation, with its value replaced by the user's scorer's if there is
    /// one.
    pub(super) fn evaluate(&mut self) -> Evaluation {
        let evaluation = self.nnue.evaluate(&self.board);
        let noise = self.noise();
        let Some(scorer) = &mut self.scorer else {
            return Evaluation { value: evaluation.value + noise, ..evaluation };
        };
        let score = scorer.score(&Connect6, &self.board).for_player(self.board.mover());
        Evaluation { value: value::from_score(score, noise), ..evaluation }
    }

    /// The uniform noise that a weak level or a non-zero seed adds to the evaluation. It is a hash
    /// of the position, so that transpositions agree.
    fn noise(&self) -> i32 {
        let amplitude = self.options.noise();
        let hash = splitmix64(self.board.key() ^ self.options.seed) >> 32;
        ((hash * (2 * amplitude as u64 + 1)) >> 32) as i32 - amplitude
    }

    /// Runs the threat search for a win by double threats. Its effort grows with the remaining
    /// `depth`, and with the `odds` that there is such a win.
    fn find_win(&mut self, depth: i32, odds: i32) -> Result<Option<Entry>, Stop> {
        if !self.options.searches_threats() {
            return Ok(None);
        }
        let mover = (self.board.mover(), 2);
        let search = &mut self.threat_search;
        for pass in self.params.threat_passes(depth, odds) {
            if search.run(self.board.lines_mut(), mover, pass, self.meter)? == Finding::Win {
                self.refutation = Some(search.zone());
                return Ok(Some(Entry {
                    value: value::win_by(self.board.stone_count() + 2 + 4 * search.turns()),
                    bound: Bound::Exact,
                    depth: Entry::ANY_DEPTH,
                    turn: Some(search.first_turn()),
                }));
            }
        }
        Ok(None)
    }

    /// Searches the turns of an inner node: the transposition table's move first, then the others by
    /// falling probability.
    fn try_turns(
        &mut self,
        danger: ThreatSet,
        tt_move: Option<Turn>,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> Result<Entry, Stop> {
        let params = self.params;
        let is_forced = danger.need_two();
        let child_depth = depth - if is_forced { params.double_block } else { TURN };
        let mut node = Node {
            best: Entry { value: -INFINITE, bound: Bound::Upper, depth, turn: tt_move },
            alpha,
            beta,
            child_depth,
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
        let mut picker = MovePicker::new(&self.board, &mut self.nnue, danger, params.width(depth));
        let extra =
            params.extra_allowed(child_depth + if beta - alpha > 1 { params.pv_width } else { 0 });
        let mut deferred = Vec::new();
        // The negative log-probability of the likeliest turn that does not lose. Late move
        // reductions grow with a turn's excess over it.
        let mut base = None;
        while node.best.value < beta {
            // Late move pruning: the picker withholds turns whose negative log-probability exceeds
            // `most`.
            let most = base.filter(|_| !is_forced).map_or(INFINITE, |base| base + extra);
            let Some(next) = picker.next(&mut self.board, &mut self.nnue, most) else { break };
            let reduction = base.map_or(0, |base| params.reduction(next.cost - base));
            if Some(next.turn) != tt_move {
                if node.tried > 0 && self.is_busy(next.turn) {
                    deferred.push((next.turn, reduction));
                } else {
                    self.consider(&mut node, next.turn, reduction)?;
                }
            }
            // A turn that was deferred while another thread searched it is cheap once that thread
            // is done, and may cause a cutoff.
            if let Some(free) = deferred.iter().position(|&(turn, _)| !self.is_busy(turn)) {
                let (turn, reduction) = deferred.remove(free);
                self.consider(&mut node, turn, reduction)?;
            }
            if !value::is_lost(node.best.value) {
                base.get_or_insert(next.cost);
            } else if !is_forced && node.tried >= params.losing_tries + depth / 2 {
                // Move-count pruning: after this many losing turns, the node is a likely loss.
                break;
            }
        }
        for (turn, reduction) in deferred {
            self.consider(&mut node, turn, reduction)?;
        }
        Ok(node.best)
    }

    /// Searches one turn of `node`, unless a cutoff or a known refutation makes that needless.
    fn consider(&mut self, node: &mut Node, turn: Turn, reduction: i32) -> Result<(), Stop> {
        if node.best.value >= node.beta || node.refutations.cover(&mut self.board, turn) {
            return Ok(());
        }
        let alpha = node.alpha.max(node.best.value);
        let value = self.try_turn(
            turn,
            (node.child_depth, reduction),
            (alpha, node.beta),
            node.tried == 0,
        )?;
        // A node where both stones must block is not pruned by relevance zones: its loss counts as
        // proved, so every block must be tried.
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

/// Whether `entry` settles a search to `depth` in this window. A proved result holds at any depth.
fn is_cutoff(entry: &Entry, depth: i32, alpha: i32, beta: i32) -> bool {
    let is_floor = entry.bound != Bound::Upper;
    let is_ceiling = entry.bound != Bound::Lower;
    let is_final =
        value::is_proved(entry.value) && if entry.value > 0 { is_floor } else { is_ceiling };
    let is_enough = (is_floor || entry.value <= alpha) && (is_ceiling || entry.value >= beta);
    is_final || entry.depth >= depth && is_enough
}
