//! One null-window search to the end of the game, on an explicit stack.
//!
//! The search tests whether the root's value reaches a target, and is fail-soft. Repetitions are
//! never scored, so every bound in the transposition table holds whatever path leads to its
//! position, and there is no graph-history interaction. A cycle is cut off by mate distance
//! pruning, or else ends the search with [`Stop::Depth`].

use std::cmp::Reverse;

use super::cursor::peek;
use super::transposition::{DepthAndBound, Entry, Key, MAX_DEPTH, TranspositionTable};
use super::window::Window;
use crate::core::game::final_score;
use crate::core::meter::Meter;
use crate::search::walk::Walk;
use crate::{Game, Player, Score, Status, Stop};

/// The smallest subtree, in nodes, whose bound is stored in the transposition table. A smaller
/// subtree is cheaper to search again. On Connect Four, a threshold of 16 takes an eighth more
/// nodes than one of 8, and a threshold of 40 over a third more.
const MIN_NODES_TO_STORE: u64 = 12;
/// Move ordering by mobility is switched off after this many consecutive states in which all moves
/// left about equally many replies. The figure is a compromise, small enough that a search of a few
/// thousand states hardly notices the cost.
const MOBILITY_TRIALS: u32 = 200;

/// A stack frame: a state whose moves are being searched.
struct Frame<M> {
    key: Key,
    player: Player,
    /// The best score so far, from `player`'s point of view like every score within a frame. Scores
    /// passed between frames are from the first player's.
    best: Score,
    best_move: M,
    /// This frame's moves are `NullWindow::moves[first..]`, and `next` indexes the next to search.
    first: usize,
    next: usize,
    nodes_before: u64,
}

/// The transposition table and statistics that successive null-window searches of one game share.
pub(super) struct SearchCache<M> {
    pub(super) table: TranspositionTable<M>,
    /// Whether some line of play has repeated a position.
    has_cycle: bool,
    /// The number of visits to positions that were not in the transposition table. `revisits`
    /// counts the visits that found an entry but got no cut-off from it.
    first_visits: u64,
    revisits: u64,
    /// How many more consecutive states may gain nothing from move ordering by mobility (fewest
    /// replies first) before that ordering is switched off. It starts at [`MOBILITY_TRIALS`].
    mobility_trials: u32,
}

impl<M: Copy> SearchCache<M> {
    pub(super) fn new() -> Self {
        Self {
            table: TranspositionTable::new(),
            has_cycle: false,
            first_visits: 0,
            revisits: 0,
            mobility_trials: MOBILITY_TRIALS,
        }
    }

    /// Whether the game has cycles, or the same few positions are searched again and again at
    /// different depths, as in Nim. Retrograde analysis may then be quicker.
    const fn is_repetitive(&self) -> bool {
        self.has_cycle || self.revisits > 2 * self.first_visits
    }
}

pub(super) struct NullWindow<'a, G: Game> {
    walk: Walk<'a, G>,
    cache: &'a mut SearchCache<G::Move>,
    meter: &'a mut Meter,
    /// The null window, from the first player's point of view.
    window: Window,
    frames: Vec<Frame<G::Move>>,
    /// The moves of all frames that need a search, each with its ordering priority.
    moves: Vec<(i32, G::Move)>,
    legal_moves: Vec<G::Move>,
}

impl<'a, G: Game> NullWindow<'a, G> {
    pub(super) fn new(
        game: &'a G,
        root: &G::State,
        window: Window,
        cache: &'a mut SearchCache<G::Move>,
        meter: &'a mut Meter,
    ) -> Self {
        let walk = Walk::new(game, root);
        Self {
            walk,
            cache,
            meter,
            window,
            frames: Vec::new(),
            moves: Vec::new(),
            legal_moves: Vec::new(),
        }
    }

    /// Returns a bound on the root's value for `mover`, with the move that achieves it if it is a
    /// lower bound. If the game has cycles or often repeats positions, returns `None` once the node
    /// count reaches `pause_at`, so that retrograde analysis can run. `progress` gets the node
    /// count and the depth.
    pub(super) fn search(
        mut self,
        mover: Player,
        pause_at: u64,
        mut progress: impl FnMut(u64, usize),
    ) -> Result<Option<(Score, G::Move)>, Stop> {
        self.open(mover, self.key(), None)?;
        loop {
            let ply = self.frames.len() - 1;
            let frame = &mut self.frames[ply];
            let is_cut_off = frame.best >= self.window.for_player(frame.player).beta;
            let value = if !is_cut_off && frame.next < self.moves.len() {
                let (_, mv) = self.moves[frame.next];
                frame.next += 1;
                self.walk.enter(mv, self.meter)?;
                let Some(value) = self.visit()? else { continue };
                value
            } else if ply == 0 {
                return Ok(Some((frame.best, frame.best_move)));
            } else if self.meter.nodes() >= pause_at && self.cache.is_repetitive() {
                return Ok(None);
            } else {
                progress(self.meter.nodes(), ply);
                self.close()
            };
            self.back_up(value);
        }
    }

    #[inline]
    fn key(&self) -> Key {
        self.cache.table.key(self.walk.rules, &self.walk.state)
    }

    /// Returns the value of the state just entered if the transposition table gives a cut-off.
    /// Otherwise pushes a frame for the state and returns `None`.
    #[inline]
    fn visit(&mut self) -> Result<Option<Score>, Stop> {
        let ply = self.frames.len();
        let player = self.walk.rules.status(&self.walk.state).to_move().unwrap_or(Player::First);
        let key = self.key();
        let known = self.cache.table.get(key);
        if let Some(value) =
            known.and_then(|entry| entry.cutoff(ply, self.window.for_player(player)))
        {
            return Ok(Some(value.for_player(player)));
        }
        if ply > MAX_DEPTH.into() {
            return Err(Stop::Depth);
        }
        // Brent's cycle detection: compare with a single ancestor, the one at the last power-of-two
        // depth.
        self.cache.has_cycle |= key == self.frames[(1 << ply.ilog2()) - 1].key;
        self.cache.first_visits += u64::from(known.is_none());
        self.cache.revisits += u64::from(known.is_some());
        let table_move = known.filter(|entry| entry.bound.is_lower()).map(|entry| entry.best_move);
        self.open(player, key, table_move).map(|()| None)
    }

    /// Pushes a frame for the current state. Each move is first played once to see whether its
    /// result is known without a search, since a beta cut-off by such a move spares searching the
    /// others.
    #[inline]
    fn open(&mut self, player: Player, key: Key, table_move: Option<G::Move>) -> Result<(), Stop> {
        let game = self.walk.rules;
        let first = self.moves.len();
        let nodes_before = self.meter.nodes();
        self.legal_moves.clear();
        game.moves(&self.walk.state, &mut self.legal_moves);
        self.meter.reserve(&mut self.moves, self.legal_moves.len())?;
        self.meter.reserve(&mut self.frames, 1)?;
        // Rules that give a player the turn but no legal move are broken, so the search gives up.
        let mut best_move = *self.legal_moves.first().ok_or(Stop::GaveUp)?;
        let mut best = Score::MINUS_INFINITY;
        let ply = self.frames.len() + 1;
        let beta = self.window.for_player(player).beta;
        for &mv in &self.legal_moves {
            let settled = peek(
                &mut self.walk,
                mv,
                self.meter,
                #[inline(always)]
                |state| static_bound(game, state, ply, self.window),
            )?;
            match settled.map(|value| value.for_player(player)) {
                None => self.moves.push((0, mv)),
                Some(value) if value > best => (best, best_move) = (value, mv),
                Some(_) => {}
            }
            // Beta cut-off, before any move has been searched.
            if best >= beta {
                self.moves.truncate(first);
                break;
            }
        }
        if self.moves.len() > first + 1 {
            self.order_moves(first, player, table_move)?;
        }
        self.frames.push(Frame { key, player, best, best_move, first, next: first, nodes_before });
        Ok(())
    }

    /// Sorts `self.moves[first..]`: the transposition table's move first, then by descending
    /// priority.
    #[inline]
    fn order_moves(
        &mut self,
        first: usize,
        player: Player,
        table_move: Option<G::Move>,
    ) -> Result<(), Stop> {
        for (priority, mv) in &mut self.moves[first..] {
            *priority = self.walk.rules.move_priority(&self.walk.state, *mv);
        }
        if self.cache.mobility_trials > 0 && self.moves[first..].iter().all(|open| open.0 == 0) {
            self.rank_by_mobility(first, player)?;
        }
        self.moves[first..]
            .sort_by_key(|&(priority, mv)| (Some(mv) != table_move, Reverse(priority)));
        Ok(())
    }

    /// Sets the priorities of `self.moves[first..]` for a game that gives none: the moves that
    /// leave the opponent the fewest replies come first (fastest-first ordering). Where all moves
    /// leave about equally many, as in Connect Four or Hex, the game's own order is kept. After
    /// [`MOBILITY_TRIALS`] such states in a row, this is no longer called.
    fn rank_by_mobility(&mut self, first: usize, player: Player) -> Result<(), Stop> {
        let game = self.walk.rules;
        let (mut fewest, mut most) = (usize::MAX, 0);
        for (priority, mv) in &mut self.moves[first..] {
            self.legal_moves.clear();
            peek(&mut self.walk, *mv, self.meter, |state| {
                if game.status(state) != Status::Turn(player) {
                    game.moves(state, &mut self.legal_moves);
                }
            })?;
            let replies = self.legal_moves.len();
            (fewest, most) = (fewest.min(replies), most.max(replies));
            *priority = -(replies as i32);
        }
        if most > fewest + 1 {
            self.cache.mobility_trials = MOBILITY_TRIALS;
        } else {
            self.cache.mobility_trials -= 1;
            self.moves[first..].iter_mut().for_each(|open| open.0 = 0);
        }
        Ok(())
    }

    /// Pops the top frame, stores its bound in the transposition table, and returns that bound from
    /// the first player's point of view.
    #[inline]
    fn close(&mut self) -> Score {
        let frame = self.frames.pop().expect("a frame is open");
        let Frame { key, player, best, best_move, .. } = frame;
        self.moves.truncate(frame.first);
        // The table's replacement scheme prefers deep entries. A search to the end of the game has
        // no depth limit to store, so the logarithm of the subtree's size is stored as the depth.
        let work = self.meter.nodes() - frame.nodes_before;
        if work >= MIN_NODES_TO_STORE {
            let is_lower = best >= self.window.for_player(player).beta;
            let bound = DepthAndBound::new(work.ilog2() as usize, is_lower, !is_lower, true);
            let score = best.delayed(-(self.frames.len() as i32));
            let table = &mut self.cache.table;
            table.insert(Entry { key, score, bound, best_move, generation: table.generation });
        }
        best.for_player(player)
    }

    /// Undoes the move that the top frame was searching, and updates the frame's best score with
    /// that move's `value`.
    #[inline]
    fn back_up(&mut self, value: Score) {
        let frame = self.frames.last_mut().expect("the root's frame stays open");
        let (_, mv) = self.moves[frame.next - 1];
        self.walk.leave(mv);
        let value = value.for_player(frame.player);
        if value > frame.best {
            (frame.best, frame.best_move) = (value, mv);
        }
    }
}

/// Evaluates `state` without a search, for the first player: the result if the game is over, or
/// else a bound from `Game::score_bounds` that falls outside `window`. `None` means that a search
/// is needed.
#[inline(always)]
fn static_bound<G: Game>(game: &G, state: &G::State, ply: usize, window: Window) -> Option<Score> {
    let status = game.status(state);
    let Status::Turn(player) = status else {
        return final_score(game, state, status).map(|score| score.delayed(ply as i32));
    };
    // Mate distance pruning: a game that is not over lasts at least one more move.
    let (lower, upper) = game.score_bounds(state).into_inner();
    let lower = lower.max(Score::loss_in(1)).delayed(ply as i32);
    let upper = upper.min(Score::win_in(1)).delayed(ply as i32);
    let window = window.for_player(player);
    let fails_high = (lower >= window.beta).then_some(lower);
    let fails_low = (upper <= window.alpha).then_some(upper);
    fails_high.or(fails_low).map(|value| value.for_player(player))
}
