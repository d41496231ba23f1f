//! Principal variation search (PVS) to one depth, on an explicit stack.
//!
//! The first move of a state is searched with the full window. Each later move is searched with a
//! null window, and is re-searched if it proves better. Values and windows passed between frames
//! are from the first player's point of view; within a frame, from that of the player to move.

use std::mem;

use super::cursor::{Cursor, TrackedScorer};
use super::transposition::{DepthAndBound, Entry, Key, TranspositionTable};
use super::window::{Evaluation, Window};
use crate::core::meter::Meter;
use crate::{Game, Player, Score, Scorer, Status, Stop};

/// The least remaining depth, in plies, at which moves are sorted by static evaluation. Nearer the
/// horizon, scoring every move costs more than the better ordering saves.
const SORTING_DEPTH: usize = 3;

/// A stack frame: a state whose moves are being searched.
struct Frame<M> {
    key: Key,
    player: Player,
    /// The alpha-beta window on entry to this state.
    window: Window,
    best: Score,
    best_move: M,
    /// This frame's moves are `Pvs::moves[first..]`, and `next` indexes the one being searched.
    first: usize,
    next: usize,
    /// The index of the first move that still needs sorting, if any. Sorting is put off until the
    /// search reaches that move.
    unsorted: Option<usize>,
    /// Whether the current move is being searched with a null window.
    is_scouting: bool,
    is_final: bool,
}

/// The search data for one distance from the root.
#[derive(Clone)]
struct Ply<M> {
    /// The principal variation from the state most recently searched at this ply, last move first.
    line: Vec<M>,
    /// The killer move: the latest to cause a cut-off at this ply.
    killer: Option<M>,
}

pub(super) struct Pvs<'a, G: Game, S> {
    cursor: Cursor<'a, G, S>,
    table: &'a mut TranspositionTable<G::Move>,
    depth: usize,
    frames: Vec<Frame<G::Move>>,
    moves: Vec<G::Move>,
    plies: Vec<Ply<G::Move>>,
    child_hashes: Vec<u64>,
}

impl<'a, G: Game, S: Scorer<G>> Pvs<'a, G, S> {
    pub(super) fn new(
        game: &'a G,
        root: &G::State,
        tracked: &'a mut TrackedScorer<S>,
        table: &'a mut TranspositionTable<G::Move>,
        mut meter: Meter,
    ) -> Self {
        table.begin(game, root, meter.bytes_left());
        meter.charge(table.max_bytes).expect("a part of the room fits");
        Self {
            cursor: Cursor::new(game, root, tracked, meter),
            table,
            depth: 0,
            frames: Vec::new(),
            moves: Vec::new(),
            plies: Vec::new(),
            child_hashes: Vec::new(),
        }
    }

    /// The move to play if no iteration finishes: the root's first candidate, with the root's
    /// static evaluation. `None` if the game is over.
    pub(super) fn fallback_move(&mut self) -> Option<(G::Move, Score)> {
        self.cursor.status().to_move()?;
        Some((self.cursor.find_candidates(None)?, self.cursor.evaluate(0).value))
    }

    pub(super) const fn nodes(&self) -> u64 {
        self.cursor.meter.nodes()
    }

    /// The principal variation of the search that has just finished.
    pub(super) fn line(&self) -> Vec<G::Move> {
        self.plies[0].line.iter().rev().copied().collect()
    }

    /// Whether no deeper search could change `result`, which the latest iteration returned.
    pub(super) fn is_settled(&self, result: Evaluation) -> bool {
        // No deeper search can improve on a win or loss that has no margin of victory and lies
        // within the search depth. But if the scorer has rated unfinished games as won or lost, a
        // win or loss at the last ply may be only the scorer's rating, so that ply is not trusted.
        let trusted_depth = self.depth - usize::from(self.cursor.tracked.claims_wins);
        let is_near = result.value.moves_to_end().is_some_and(|end| end <= trusted_depth);
        result.is_final || (is_near && result.value.margin().is_none())
    }

    /// Whether the scorer's candidate moves included every legal move wherever that matters. If
    /// not, the search's result cannot be called exact.
    pub(super) const fn saw_all_moves(&self) -> bool {
        !self.cursor.tracked.omits_moves
    }

    /// Searches the root to `depth`. After an error, this `Pvs` must not be used again.
    pub(super) fn search(&mut self, depth: u16) -> Result<Evaluation, Stop> {
        self.depth = depth.into();
        self.cursor.meter.reserve(&mut self.frames, self.depth)?;
        self.cursor.meter.reserve(&mut self.plies, 2)?;
        self.plies.resize(self.depth + 1, Ply { line: Vec::new(), killer: None });
        self.cursor.meter.check()?;
        let mut result = self.visit(Window::FULL)?;
        while let Some(frame) = self.frames.last() {
            if frame.unsorted == Some(frame.next) {
                self.sort_moves()?;
                continue;
            }
            let mv = self.moves[frame.next];
            let ply = self.frames.len() - 1;
            let window = frame.window.above(frame.best);
            let window = if frame.is_scouting { Window::null(window.alpha) } else { window };
            let window = window.for_player(frame.player);
            if let Some(reply) = result {
                self.cursor.leave(mv);
                result = self.back_up(mv, reply);
            } else if ply + 1 == self.depth {
                let reply = self.cursor.search_leaf(mv, ply, 0, window)?;
                result = self.back_up(mv, reply);
            } else {
                self.cursor.enter(mv)?;
                result = self.visit(window)?;
            }
        }
        Ok(result.expect("closing the last frame gives a result"))
    }

    /// Returns the value of the state just reached, or pushes a frame to search its moves and
    /// returns `None`.
    #[inline]
    fn visit(&mut self, window: Window) -> Result<Option<Evaluation>, Stop> {
        let ply = self.frames.len();
        self.plies[ply].line.clear();
        Ok(match self.cursor.status() {
            Status::Turn(player) if ply + 1 == self.depth && !self.table.has_recurrence => {
                Some(self.search_last_ply(player, window.for_player(player))?)
            }
            Status::Turn(player) => self.open(player, window.for_player(player))?,
            Status::Won(_) | Status::Draw => Some(self.cursor.evaluate(ply)),
        })
    }

    /// Searches a frontier node, one ply above the horizon, without a frame or the transposition
    /// table. Most nodes are of this kind, and unless positions recur, searching one again costs
    /// less than the cache miss of a probe.
    #[inline]
    fn search_last_ply(&mut self, player: Player, window: Window) -> Result<Evaluation, Stop> {
        let ply = self.frames.len();
        let Some(mut best_move) = self.cursor.find_candidates(self.plies[ply].killer) else {
            return Ok(self.cursor.evaluate(ply));
        };
        let mut best = Score::MINUS_INFINITY;
        let mut is_final = true;
        for at in 0..self.cursor.candidates.len() {
            let mv = self.cursor.candidates[at];
            let reply =
                self.cursor.search_leaf(mv, ply, 0, window.above(best).for_player(player))?;
            let value = reply.value.for_player(player);
            // Beta cut-off.
            if value >= window.beta {
                self.plies[ply].killer = Some(mv);
                return Ok(reply);
            }
            if value > best {
                (best, best_move) = (value, mv);
            }
            is_final &= reply.is_final;
        }
        // One ply above the horizon, the result can be exact only if every candidate ends the game.
        // So only then is it worth checking whether the scorer omitted a legal move.
        if is_final {
            self.cursor.note_omitted_moves();
        }
        if window.contains(best) {
            self.plies[ply].line.push(best_move);
        }
        Ok(Evaluation { value: best.for_player(player), is_final })
    }

    fn open(&mut self, player: Player, window: Window) -> Result<Option<Evaluation>, Stop> {
        let ply = self.frames.len();
        let key = self.table.key(self.cursor.walk.rules, &self.cursor.walk.state);
        let known = self.table.probe(key, self.depth - ply);
        if let Some(result) = known.and_then(|entry| self.table_cutoff(&entry, player, window)) {
            return Ok(Some(result));
        }
        let Some(best_move) = self.cursor.find_candidates(self.plies[ply].killer) else {
            return Ok(Some(self.cursor.evaluate(ply)));
        };
        self.cursor.note_omitted_moves();
        // In a game whose positions recur, the transposition table's move is reliable enough that
        // sorting the others is wasted work.
        let trusts_table = known.is_some() && self.table.has_recurrence;
        let is_sorted = self.depth - ply >= SORTING_DEPTH && !trusts_table;
        self.cursor.move_to_front(known.map(|entry| entry.best_move));
        let first = self.moves.len();
        self.cursor.meter.reserve(&mut self.moves, self.cursor.candidates.len())?;
        self.moves.extend_from_slice(&self.cursor.candidates);
        self.frames.push(Frame {
            key,
            player,
            window,
            best: Score::MINUS_INFINITY,
            best_move,
            first,
            next: first,
            // Staged move ordering: the transposition table's move often causes a cut-off, so the
            // other moves are sorted only after it has been searched.
            unsorted: is_sorted.then_some(first + usize::from(known.is_some())),
            is_scouting: false,
            is_final: true,
        });
        Ok(None)
    }

    /// Sorts the top frame's remaining moves. Their table entries are prefetched together, so that
    /// the cache misses overlap.
    fn sort_moves(&mut self) -> Result<(), Stop> {
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        frame.unsorted = None;
        let game = self.cursor.walk.rules;
        self.child_hashes.clear();
        let note_hash = |child: &G::State| self.child_hashes.push(game.key(child));
        self.cursor.sort(&mut self.moves[frame.next..], frame.player, note_hash)?;
        self.table.prefetch(&self.child_hashes);
        Ok(())
    }

    /// The value with which the transposition table's `entry` cuts off the search, if it does. A
    /// value inside `window` gives no cut-off, since its principal variation is needed. Nor does an
    /// entry from a deeper search, so that the result equals fixed-depth minimax.
    #[inline]
    fn table_cutoff(
        &self,
        entry: &Entry<G::Move>,
        player: Player,
        window: Window,
    ) -> Option<Evaluation> {
        let ply = self.frames.len();
        let depth = self.depth - ply;
        let is_final = entry.bound.is_final();
        let applies = entry.bound.depth() == depth || (is_final && entry.bound.depth() < depth);
        let value = entry.cutoff(ply, window).filter(|_| applies)?;
        Some(Evaluation { value: value.for_player(player), is_final })
    }

    /// Updates the top frame with `reply`, the result of `mv`. Returns the frame's own result if
    /// that finishes it.
    #[inline]
    fn back_up(&mut self, mv: G::Move, reply: Evaluation) -> Option<Evaluation> {
        let ply = self.frames.len() - 1;
        let frame = &mut self.frames[ply];
        let value = reply.value.for_player(frame.player);
        if frame.window.above(frame.best).contains(value) {
            // The null-window search failed high, so re-search the move with the full window.
            if frame.is_scouting {
                frame.is_scouting = false;
                return None;
            }
            self.plies[ply].line = mem::take(&mut self.plies[ply + 1].line);
            self.plies[ply].line.push(mv);
        }
        if value > frame.best {
            (frame.best, frame.best_move) = (value, mv);
        }
        // Beta cut-off.
        if value >= frame.window.beta {
            frame.is_final = reply.is_final;
            self.plies[ply].killer = Some(mv);
            return self.close();
        }
        frame.is_final &= reply.is_final;
        frame.next += 1;
        frame.is_scouting = !frame.window.is_null();
        if frame.next == self.moves.len() { self.close() } else { None }
    }

    fn close(&mut self) -> Option<Evaluation> {
        let Frame { key, player, window, best, best_move, first, is_final, .. } =
            self.frames.pop()?;
        let ply = self.frames.len();
        self.moves.truncate(first);
        let bound =
            DepthAndBound::new(self.depth - ply, best > window.alpha, best < window.beta, is_final);
        let score = best.delayed(-(ply as i32));
        let generation = self.table.generation;
        self.table.store(Entry { key, score, bound, best_move, generation });
        Some(Evaluation { value: best.for_player(player), is_final })
    }
}
