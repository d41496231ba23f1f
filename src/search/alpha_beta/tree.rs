//! Principal variation search to one depth, on a stack of its own.
//!
//! The first move of a state is searched with the whole window. Each later one is only asked
//! whether it is better, with a null window, and is searched again if it is. Between frames, values
//! and windows are in the first player's view; within one, in that of the player to move.

use std::mem;

use super::cursor::Cursor;
use super::table::{Claim, Entry, Table};
use super::value::{INFINITY, Value, Verdict, Window, for_player, score_of, value_of};
use crate::core::meter::Meter;
use crate::search::walk::{bytes_with_room, total};
use crate::{Game, Player, Score, Scorer, Status, Stop};

/// From this far before the horizon, scoring all moves to order them saves more than it costs.
const SORTING_DEPTH: usize = 3;

/// A state whose moves are being searched.
struct Frame<M> {
    key: u64,
    player: Player,
    /// The window that it was entered with.
    asked: Window,
    best: Value,
    best_move: M,
    /// Its moves are `first..` of the tree's list, and `next` is the one in hand.
    first: usize,
    next: usize,
    /// Whether the move in hand only has to show that it is better than the best.
    is_scouting: bool,
    is_final: bool,
}

impl<M> Frame<M> {
    fn window(&self) -> Window {
        Window { alpha: self.asked.alpha.max(self.best), beta: self.asked.beta }
    }
}

/// What is kept for each distance from the root.
#[derive(Clone)]
struct Ply<M> {
    /// The expected line from the latest state here, backwards.
    line: Vec<M>,
    /// The latest move to refute a line here, which may well refute the next.
    killer: Option<M>,
}

pub(super) struct Tree<'a, G: Game, S> {
    cursor: Cursor<'a, G, S>,
    table: Table<G::Move>,
    table_bytes: usize,
    depth: usize,
    frames: Vec<Frame<G::Move>>,
    moves: Vec<G::Move>,
    plies: Vec<Ply<G::Move>>,
}

impl<'a, G: Game, S: Scorer<G>> Tree<'a, G, S> {
    pub(super) fn new(game: &'a G, root: &G::State, scorer: S, meter: Meter) -> Self {
        // The rest is for the stacks.
        let table_bytes = meter.memory_limit() / 4 * 3;
        Self {
            cursor: Cursor::new(game, root, scorer, meter),
            table: Table::new(table_bytes),
            table_bytes,
            depth: 0,
            frames: Vec::new(),
            moves: Vec::new(),
            plies: Vec::new(),
        }
    }

    /// The first candidate and the scorer's estimate at the root, unless the game is over.
    pub(super) fn first_impression(&mut self) -> Option<(G::Move, Score)> {
        self.cursor.status().to_move()?;
        Some((self.cursor.find_candidates(None)?, self.cursor.judge(0).score()))
    }

    pub(super) const fn nodes(&self) -> u64 {
        self.cursor.meter.nodes()
    }

    /// The expected line of the search that has just finished.
    pub(super) fn line(&self) -> Vec<G::Move> {
        self.plies[0].line.iter().rev().copied().collect()
    }

    /// Searches the root to `depth`. After a stop, the tree is of no more use.
    pub(super) fn search(&mut self, depth: u16) -> Result<Verdict, Stop> {
        self.depth = depth.into();
        self.plies.resize(self.depth, Ply { line: Vec::new(), killer: None });
        self.cursor.meter.check()?;
        self.cursor.meter.hold(total([self.table_bytes, self.stack_bytes()]))?;
        let mut verdict = self.visit(Window::FULL)?;
        while let Some(frame) = self.frames.last() {
            let mv = self.moves[frame.next];
            if let Some(reply) = verdict {
                self.cursor.leave(mv);
                verdict = self.weigh(mv, reply);
            } else {
                let window = frame.window();
                let window = if frame.is_scouting { Window::null(window.alpha) } else { window };
                let window = window.for_player(frame.player);
                self.cursor.enter(mv)?;
                verdict = self.visit(window)?;
            }
        }
        Ok(verdict.expect("closing the last frame gives a verdict"))
    }

    /// Judges the state just reached, or opens a frame to search its moves.
    #[inline]
    fn visit(&mut self, window: Window) -> Result<Option<Verdict>, Stop> {
        let ply = self.frames.len();
        self.plies[ply].line.clear();
        Ok(match self.cursor.status() {
            Status::Turn(player) if ply + 1 == self.depth => {
                Some(self.search_last_ply(player, window.for_player(player))?)
            }
            Status::Turn(player) => self.open(player, window.for_player(player))?,
            Status::Won(_) | Status::Draw => Some(self.cursor.judge(ply)),
        })
    }

    /// Most states are one move from the horizon. They need no frame, and searching one again
    /// costs less than a cache miss in the table.
    #[inline]
    fn search_last_ply(&mut self, player: Player, asked: Window) -> Result<Verdict, Stop> {
        let ply = self.frames.len();
        let Some(mut best_move) = self.cursor.find_candidates(self.plies[ply].killer) else {
            return Ok(self.cursor.judge(ply));
        };
        let (mut best, mut is_final) = (-INFINITY, true);
        for at in 0..self.cursor.candidates.len() {
            let mv = self.cursor.candidates[at];
            let reply = self.cursor.glance_at(mv, ply)?;
            let value = for_player(reply.value, player);
            if value >= asked.beta {
                self.plies[ply].killer = Some(mv);
                return Ok(reply);
            }
            if value > best {
                (best, best_move) = (value, mv);
            }
            is_final &= reply.is_final;
        }
        if asked.contains(best) {
            self.plies[ply].line.push(best_move);
        }
        Ok(Verdict { value: for_player(best, player), is_final })
    }

    fn open(&mut self, player: Player, asked: Window) -> Result<Option<Verdict>, Stop> {
        let ply = self.frames.len();
        let key = self.cursor.key();
        let known = self.table.get(key).copied();
        if let Some(verdict) = known.and_then(|entry| self.recall(&entry, player, asked)) {
            return Ok(Some(verdict));
        }
        let Some(best_move) = self.cursor.find_candidates(self.plies[ply].killer) else {
            return Ok(Some(self.cursor.judge(ply)));
        };
        if self.depth - ply >= SORTING_DEPTH {
            self.cursor.sort_candidates(player)?;
        }
        self.cursor.prefer(known.map(|entry| entry.best_move));
        let first = self.moves.len();
        self.moves.extend_from_slice(&self.cursor.candidates);
        self.frames.push(Frame {
            key,
            player,
            asked,
            best: -INFINITY,
            best_move,
            first,
            next: first,
            is_scouting: false,
            is_final: true,
        });
        Ok(None)
    }

    /// The verdict that `entry` settles, if any. Values inside the window are searched again for
    /// their line, and deeper entries are passed over, so that the result is that of minimax.
    #[inline]
    fn recall(&self, entry: &Entry<G::Move>, player: Player, asked: Window) -> Option<Verdict> {
        let ply = self.frames.len();
        let (claim, depth) = (entry.claim, self.depth - ply);
        let value = value_of(entry.score, ply);
        let applies = claim.depth() == depth || (claim.is_final() && claim.depth() < depth);
        let settles = (value >= asked.beta && claim.is_floor())
            || (value <= asked.alpha && claim.is_ceiling());
        (applies && settles)
            .then_some(Verdict { value: for_player(value, player), is_final: claim.is_final() })
    }

    /// Takes in the verdict on `mv`, and gives that on the top frame if it is now finished.
    #[inline]
    fn weigh(&mut self, mv: G::Move, reply: Verdict) -> Option<Verdict> {
        let ply = self.frames.len() - 1;
        let frame = &mut self.frames[ply];
        let value = for_player(reply.value, frame.player);
        if frame.window().contains(value) {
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
        if value >= frame.asked.beta {
            frame.is_final = reply.is_final;
            self.plies[ply].killer = Some(mv);
            return self.close();
        }
        frame.is_final &= reply.is_final;
        frame.next += 1;
        frame.is_scouting = !frame.asked.is_null();
        if frame.next == self.moves.len() { self.close() } else { None }
    }

    fn close(&mut self) -> Option<Verdict> {
        let Frame { key, player, asked, best, best_move, first, is_final, .. } =
            self.frames.pop()?;
        let ply = self.frames.len();
        self.moves.truncate(first);
        let claim = Claim::new(self.depth - ply, best > asked.alpha, best < asked.beta, is_final);
        self.table.insert(Entry { key, score: score_of(best, ply), claim, best_move });
        Some(Verdict { value: for_player(best, player), is_final })
    }

    /// The stacks grow by a ply from one depth to the next, so they are measured only then.
    fn stack_bytes(&self) -> usize {
        total([
            self.cursor.bytes(),
            bytes_with_room(&self.frames, self.depth),
            bytes_with_room(&self.moves, 0),
            bytes_with_room(&self.plies, 0),
        ])
    }
}
