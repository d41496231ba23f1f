//! Principal variation search (PVS) to one depth, on an explicit stack.
//!
//! The first move of a state is searched with the whole window. Each later one is only asked
//! whether it is better, with a null window, and is searched again if it is. Between frames, values
//! and windows are in the first player's view; within one, in that of the player to move.

use std::mem;

use super::cursor::{Cursor, Guide};
use super::transposition::{DepthAndBound, Entry, Key, TranspositionTable};
use super::window::{Evaluation, Window};
use crate::core::meter::Meter;
use crate::{Game, Player, Score, Scorer, Status, Stop};

/// From this far before the horizon, scoring all moves to order them saves more than it costs.
const SORTING_DEPTH: usize = 3;

/// A state whose moves are being searched.
struct Frame<M> {
    key: Key,
    player: Player,
    /// The window that it was entered with.
    window: Window,
    best: Score,
    best_move: M,
    /// Its moves are `first..` of the shared list, and `next` is the one being searched.
    first: usize,
    next: usize,
    /// Whether that move is searched with a null window.
    is_scouting: bool,
    is_final: bool,
}

/// What is kept for each distance from the root.
#[derive(Clone)]
struct Ply<M> {
    /// The principal variation from the latest state at this ply, last move first.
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
}

impl<'a, G: Game, S: Scorer<G>> Pvs<'a, G, S> {
    pub(super) fn new(
        game: &'a G,
        root: &G::State,
        guide: &'a mut Guide<S>,
        table: &'a mut TranspositionTable<G::Move>,
        mut meter: Meter,
    ) -> Self {
        table.begin(game, root, meter.room());
        meter.keep(table.max_bytes()).expect("a part of the room fits");
        Self {
            cursor: Cursor::new(game, root, guide, meter),
            table,
            depth: 0,
            frames: Vec::new(),
            moves: Vec::new(),
            plies: Vec::new(),
        }
    }

    /// The first candidate and the scorer's estimate at the root, unless the game is over.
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

    /// Whether no deeper search could change `result`, that of the search that has just finished.
    pub(super) fn is_settled(&self, result: Evaluation) -> bool {
        // An outright win within the depth cannot be bettered. A win that the scorer claims lies at
        // the horizon or beyond.
        let trusted_depth = self.depth - usize::from(self.cursor.guide.claims_wins);
        let is_near = result.value.moves_to_end().is_some_and(|end| end <= trusted_depth);
        result.is_final || (is_near && result.value.margin().is_none())
    }

    /// Whether every legal move has been among the candidates wherever that matters.
    pub(super) const fn saw_all_moves(&self) -> bool {
        !self.cursor.guide.omits_moves
    }

    /// Searches the root to `depth`. After a stop, it cannot be used again.
    pub(super) fn search(&mut self, depth: u16) -> Result<Evaluation, Stop> {
        self.depth = depth.into();
        self.cursor.meter.reserve(&mut self.frames, self.depth)?;
        self.cursor.meter.reserve(&mut self.plies, 2)?;
        self.plies.resize(self.depth + 1, Ply { line: Vec::new(), killer: None });
        self.cursor.meter.check()?;
        let mut result = self.visit(Window::FULL)?;
        while let Some(frame) = self.frames.last() {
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

    /// Evaluates the state just reached, or opens a frame to search its moves.
    #[inline]
    fn visit(&mut self, window: Window) -> Result<Option<Evaluation>, Stop> {
        let ply = self.frames.len();
        self.plies[ply].line.clear();
        Ok(match self.cursor.status() {
            Status::Turn(player) if ply + 1 == self.depth && !self.table.has_recurrence() => {
                Some(self.search_last_ply(player, window.for_player(player))?)
            }
            Status::Turn(player) => self.open(player, window.for_player(player))?,
            Status::Won(_) | Status::Draw => Some(self.cursor.evaluate(ply)),
        })
    }

    /// Most states are one move from the horizon. They need no frame, and unless positions recur,
    /// searching one again costs less than a cache miss in the table.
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
            if value >= window.beta {
                self.plies[ply].killer = Some(mv);
                return Ok(reply);
            }
            if value > best {
                (best, best_move) = (value, mv);
            }
            is_final &= reply.is_final;
        }
        // A move that is left out this near the horizon can only spoil a result that is final here.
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
        // Where positions recur, the table's move has been confirmed so often that sorting is
        // waste.
        let trusts_table = known.is_some() && self.table.has_recurrence();
        if self.depth - ply >= SORTING_DEPTH && !trusts_table {
            self.cursor.sort_candidates(player)?;
        }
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
            is_scouting: false,
            is_final: true,
        });
        Ok(None)
    }

    /// The transposition cut-off that `entry` gives, if any. Values inside the window are searched
    /// again for their line, and deeper entries are passed over, so that the result is that of minimax.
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

    /// Backs the result of `mv` up to the top frame, and gives that frame's if it is now finished.
    #[inline]
    fn back_up(&mut self, mv: G::Move, reply: Evaluation) -> Option<Evaluation> {
        let ply = self.frames.len() - 1;
        let frame = &mut self.frames[ply];
        let value = reply.value.for_player(frame.player);
        if frame.window.above(frame.best).contains(value) {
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
        self.table.store(Entry {
            key,
            score,
            bound,
            best_move,
            generation: self.table.generation(),
        });
        Some(Evaluation { value: best.for_player(player), is_final })
    }
}
