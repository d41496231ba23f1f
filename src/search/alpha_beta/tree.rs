//! Principal variation search to one depth, on a stack of its own.
//!
//! The first move of a state is searched with the whole window. Each later one is only asked
//! whether it is better, with a null window, and is searched again if it is. Between frames, values
//! and windows are in the first player's view; within one, in that of the player to move.

use std::mem;

use super::table::{Bound, Entry, Table};
use super::value::{INFINITY, Value, Window, for_player, score_of, value_of};
use crate::meter::Meter;
use crate::search::walk::{Walk, bytes_with_room, total};
use crate::{Game, Player, Score, Scorer, Status, Stop};

/// What the search of a state found: its value if that is inside the window, else a bound on it.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    value: Value,
    /// Whether it rests on finished games alone, and so holds at every greater depth.
    pub(super) is_final: bool,
}

impl Verdict {
    /// The score, if this is the verdict on the root.
    pub(super) fn score(self) -> Score {
        score_of(self.value, 0)
    }
}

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
    walk: Walk<'a, G>,
    scorer: S,
    meter: Meter,
    table: Table<G::Move>,
    table_bytes: usize,
    depth: usize,
    frames: Vec<Frame<G::Move>>,
    moves: Vec<G::Move>,
    candidates: Vec<G::Move>,
    plies: Vec<Ply<G::Move>>,
}

impl<'a, G: Game, S: Scorer<G>> Tree<'a, G, S> {
    pub(super) fn new(game: &'a G, root: &G::State, mut scorer: S, meter: Meter) -> Self {
        scorer.reset(game, root);
        // The rest is for the stacks.
        let table_bytes = meter.memory_limit() / 4 * 3;
        Self {
            walk: Walk::new(game, root),
            scorer,
            meter,
            table: Table::new(table_bytes),
            table_bytes,
            depth: 0,
            frames: Vec::new(),
            moves: Vec::new(),
            candidates: Vec::new(),
            plies: Vec::new(),
        }
    }

    /// The first candidate and the scorer's estimate at the root, unless the game is over.
    pub(super) fn first_impression(&mut self) -> Option<(G::Move, Score)> {
        self.walk.rules.status(&self.walk.state).to_move()?;
        self.find_candidates();
        Some((*self.candidates.first()?, self.scorer.score(self.walk.rules, &self.walk.state)))
    }

    pub(super) const fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// The expected line of the search that has just finished.
    pub(super) fn line(&self) -> Vec<G::Move> {
        self.plies[0].line.iter().rev().copied().collect()
    }

    /// Searches the root to `depth`. After a stop, the tree is of no more use.
    pub(super) fn search(&mut self, depth: u16) -> Result<Verdict, Stop> {
        self.depth = depth.into();
        self.plies.resize(self.depth + 1, Ply { line: Vec::new(), killer: None });
        self.meter.check()?;
        self.meter.hold(total([self.table_bytes, self.stack_bytes()]))?;
        let mut verdict = self.visit(Window::FULL);
        while let Some(frame) = self.frames.last() {
            let mv = self.moves[frame.next];
            if let Some(reply) = verdict {
                self.scorer.leave(self.walk.rules, &self.walk.state, mv);
                self.walk.leave(mv);
                verdict = self.weigh(mv, reply);
            } else {
                let window = frame.window();
                let window = if frame.is_scouting { Window::null(window.alpha) } else { window };
                let window = window.for_player(frame.player);
                self.meter.tick()?;
                self.walk.enter(mv);
                self.scorer.enter(self.walk.rules, &self.walk.state, mv);
                verdict = self.visit(window);
            }
        }
        Ok(verdict.expect("closing the last frame gives a verdict"))
    }

    /// Judges the state just reached, or opens a frame to search its moves.
    #[inline]
    fn visit(&mut self, window: Window) -> Option<Verdict> {
        let ply = self.frames.len();
        self.plies[ply].line.clear();
        let end = match self.walk.rules.status(&self.walk.state) {
            Status::Turn(_) if ply == self.depth => return Some(self.estimate()),
            Status::Turn(player) => return self.open(player, window.for_player(player)),
            Status::Won(player) => Score::WIN.for_player(player),
            Status::Draw => Score::ZERO,
        };
        Some(Verdict { value: value_of(end, ply), is_final: true })
    }

    #[inline]
    fn estimate(&mut self) -> Verdict {
        let score = self.scorer.score(self.walk.rules, &self.walk.state);
        Verdict { value: value_of(score, self.frames.len()), is_final: false }
    }

    fn open(&mut self, player: Player, asked: Window) -> Option<Verdict> {
        let key = self.walk.rules.key(&self.walk.state);
        let known = self.table.get(key).copied();
        if let Some(verdict) = known.and_then(|entry| self.recall(&entry, player, asked)) {
            return Some(verdict);
        }
        self.find_candidates();
        let Some(&best_move) = self.candidates.first() else { return Some(self.estimate()) };
        let first = self.moves.len();
        self.moves.extend_from_slice(&self.candidates);
        let favourites = [self.plies[self.frames.len()].killer, known.map(|entry| entry.best_move)];
        for favourite in favourites.into_iter().flatten() {
            move_to_front(&mut self.moves[first..], favourite);
        }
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
        None
    }

    /// The verdict that `entry` settles, if any. Values inside the window are searched again for
    /// their line, and deeper entries are passed over, so that the result is that of minimax.
    #[inline]
    fn recall(&self, entry: &Entry<G::Move>, player: Player, asked: Window) -> Option<Verdict> {
        let ply = self.frames.len();
        let (known_depth, depth) = (usize::from(entry.depth), self.depth - ply);
        let value = value_of(entry.score, ply);
        let applies = known_depth == depth || (entry.is_final && known_depth < depth);
        let settles = (value >= asked.beta && entry.bound != Bound::AtMost)
            || (value <= asked.alpha && entry.bound != Bound::AtLeast);
        (applies && settles)
            .then_some(Verdict { value: for_player(value, player), is_final: entry.is_final })
    }

    fn find_candidates(&mut self) {
        self.candidates.clear();
        self.scorer.candidates(self.walk.rules, &self.walk.state, &mut self.candidates);
        if self.candidates.is_empty() {
            self.walk.rules.moves(&self.walk.state, &mut self.candidates);
        }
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
        // At the horizon the window makes no difference, and a second search would be wasted.
        frame.is_scouting = !frame.asked.is_null() && ply + 1 < self.depth;
        if frame.next == self.moves.len() { self.close() } else { None }
    }

    fn close(&mut self) -> Option<Verdict> {
        let Frame { key, player, asked, best, best_move, first, is_final, .. } =
            self.frames.pop()?;
        let ply = self.frames.len();
        self.moves.truncate(first);
        let bound = match best {
            _ if best >= asked.beta => Bound::AtLeast,
            _ if best <= asked.alpha => Bound::AtMost,
            _ => Bound::Exact,
        };
        let (score, depth) = (score_of(best, ply), (self.depth - ply) as u16);
        self.table.insert(Entry { key, score, bound, depth, is_final, best_move });
        Some(Verdict { value: for_player(best, player), is_final })
    }

    /// The stacks grow by a ply from one depth to the next, so they are measured only then.
    fn stack_bytes(&self) -> usize {
        total([
            self.walk.bytes(),
            bytes_with_room(&self.frames, self.depth),
            bytes_with_room(&self.moves, 0),
            bytes_with_room(&self.plies, 0),
        ])
    }
}

/// Keeps the order of the other moves.
#[inline]
fn move_to_front<M: Copy + Eq>(moves: &mut [M], favourite: M) {
    if let Some(at) = moves.iter().position(|&mv| mv == favourite) {
        for later in (1..=at).rev() {
            moves.swap(later, later - 1);
        }
    }
}
