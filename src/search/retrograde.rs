//! Retrograde analysis.
//!
//! A breadth-first search lists every reachable state and the moves into it. Results then propagate
//! backwards from the finished games, the widest margin and shortest distance first, as in
//! Dijkstra's algorithm. So the first win that reaches a state is its mover's best win, and the
//! last loss is its mover's least bad loss. A state that is never decided is a draw.

use std::collections::BinaryHeap;
use std::hash::Hash;
use std::{fmt, mem};

use super::defaults::start_meter;
use super::progress::{Progress, Reporter};
use super::visited::{Edge, NO_EDGE, Node, Visited, edge_list};
use super::walk::after;
use crate::core::game::final_score;
use crate::core::meter::{Meter, USER_CALL};
use crate::{Game, Limits, Never, Outcome, Player, Score, Stop};

/// The cost of following one move backwards (a cache miss or two), in the units of work that
/// [`Meter::poll`] counts between checks of the limits.
const STEPS_PER_EDGE: usize = 64;

/// Solves every position that can be reached from `start`, within 1 GiB. Endless play is a draw.
///
/// [`Retrograde`] takes other limits.
///
/// ```
#[doc = include_str!("doc_games/matches.txt")]
/// use gridplay::{Score, search};
///
/// // The game of `alpha_beta`'s example: whoever takes the last match wins.
/// let table = search::retrograde(&Matches, &(21, Player::First)).solved().unwrap();
/// let later = (10, Player::Second);
/// assert_eq!(table.score(&later, Player::Second), Some(Score::win_in(5)));
/// assert_eq!((table.best_move(&later), table.states().len()), (Some(2), 42));
/// ```
pub fn retrograde<G: Game<State: Eq>>(
    game: &G,
    start: &G::State,
) -> Outcome<Tablebase<G::State, G::Move>, Never> {
    Retrograde::new().solve(game, start)
}

/// Retrograde analysis with options. It keeps every state and every move, so the game must be
/// small.
///
/// ```
#[doc = include_str!("doc_games/matches.txt")]
/// use gridplay::{Limits, Stop, search::Retrograde};
///
/// let search = Retrograde::new().limits(Limits::new().memory(1 << 20));
/// assert_eq!(search.solve(&Matches, &(u32::MAX, Player::First)).stopped(), Some(Stop::Memory));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Retrograde {
    limits: Limits,
}

impl Retrograde {
    /// An analysis within 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Bounds each call. The only default is 1 GiB of memory.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Solves every position that can be reached from `start`. A stopped analysis gives no partial
    /// answer.
    pub fn solve<G: Game<State: Eq>>(
        &self,
        game: &G,
        start: &G::State,
    ) -> Outcome<Tablebase<G::State, G::Move>, Never> {
        self.solve_with_progress(game, start, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far the listing of states has come.
    pub fn solve_with_progress<G: Game<State: Eq>>(
        &self,
        game: &G,
        start: &G::State,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Tablebase<G::State, G::Move>, Never> {
        let mut meter = start_meter(&self.limits);
        Tablebase::build(game, start, u64::MAX, &mut meter, &mut Reporter::new(progress))
            .map_or_else(Outcome::from, Outcome::Solved)
    }
}

/// What [`retrograde`] finds: states `S`, each with its true value and its best move `M`.
#[derive(Clone)]
pub struct Tablebase<S, M> {
    /// Every reachable state. Here a node's `mv` is the best move out of its state, not the move
    /// into it.
    visited: Visited<S, M, Label>,
}

#[derive(Clone)]
struct Label {
    /// The state's value for the first player, which is zero until the state is decided.
    score: Score,
    mover: Player,
    /// The number of moves from this state whose results are still unknown.
    undecided_moves: u32,
    /// The index of the head of the linked list of edges into this state.
    last_edge: u32,
}

impl<S: Clone + Eq + Hash, M: Copy> Tablebase<S, M> {
    /// The result of best play for `player`: a win or a loss with its margin and distance, or zero
    /// for a draw. It is `None` for a state that cannot be reached.
    pub fn score(&self, state: &S, player: Player) -> Option<Score> {
        Some(self.visited.find(state)?.label.score.for_player(player))
    }

    /// An optimal move in `state`. Following these moves always ends a won game. Returns `None`
    /// once the game is over, and for a state that cannot be reached.
    pub fn best_move(&self, state: &S) -> Option<M> {
        self.visited.find(state)?.mv
    }

    /// Every reachable state, finished games too, from the start outwards.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> {
        (0..self.visited.len()).map(|id| &self.visited[id].state)
    }

    /// Runs the retrograde analysis from `start`. Fails with [`Stop::GaveUp`] if listing the states
    /// takes more than `max_nodes` nodes.
    pub(super) fn build(
        game: &impl Game<State = S, Move = M>,
        start: &S,
        max_nodes: u64,
        meter: &mut Meter,
        reporter: &mut Reporter<impl FnMut(&Progress)>,
    ) -> Result<Self, Stop> {
        let mut table = Self { visited: Visited::new() };
        let edges = table.list_states(game, start, max_nodes, meter, reporter)?;
        table.propagate_results(&edges, meter)?;
        table.choose_drawing_moves(&edges, meter)?;
        Ok(table)
    }

    /// Lists all reachable states breadth first, scores the finished games, and returns the edges.
    fn list_states(
        &mut self,
        game: &impl Game<State = S, Move = M>,
        start: &S,
        max_nodes: u64,
        meter: &mut Meter,
        reporter: &mut Reporter<impl FnMut(&Progress)>,
    ) -> Result<Vec<Edge<M>>, Stop> {
        let unseen = |state| {
            let label = Label {
                score: Score::ZERO,
                mover: Player::First,
                undecided_moves: 0,
                last_edge: NO_EDGE,
            };
            Node::start(state, label)
        };
        self.visited.insert(game, unseen(start.clone()), meter)?;
        let mut edges = Vec::new();
        let mut moves = Vec::new();
        let mut from = 0;
        while from < self.visited.len() {
            let Node { state, label, .. } = &mut self.visited[from];
            let status = game.status(state);
            moves.clear();
            game.moves(state, &mut moves);
            label.score = final_score(game, state, status).unwrap_or_default();
            label.mover = status.to_move().unwrap_or(Player::First);
            label.undecided_moves = moves.len() as u32;
            // A finished game has no moves, so no node is counted for it and no limit is checked.
            // Millions may come in a row, so check the limits here.
            meter.poll(USER_CALL)?;
            match (edges.len() + moves.len()) as u64 {
                nodes if nodes > max_nodes => return Err(Stop::GaveUp),
                nodes if nodes >= NO_EDGE.into() => return Err(Stop::Memory),
                _ => meter.reserve(&mut edges, moves.len())?,
            }
            for &mv in &moves {
                meter.tick()?;
                let next = after(game, &self.visited[from].state, mv);
                let (_, node) = self.visited.insert(game, unseen(next), meter)?;
                let older = mem::replace(&mut node.label.last_edge, edges.len() as u32);
                edges.push(Edge { from, mv, older });
            }
            reporter.offer(Progress::at(meter.nodes(), 0));
            from += 1;
        }
        Ok(edges)
    }

    /// Propagates results backwards from the finished games, which gives every won or lost state
    /// its score and best move.
    fn propagate_results(&mut self, edges: &[Edge<M>], meter: &mut Meter) -> Result<(), Stop> {
        let mut queue = Vec::new();
        meter.reserve(&mut queue, self.visited.len() as usize)?;
        // The queue holds each state known to be won or lost, with its score from the winner's
        // side.
        let mut queue = BinaryHeap::from(queue);
        for id in 0..self.visited.len() {
            meter.poll(STEPS_PER_EDGE)?;
            let score = self.visited[id].label.score;
            queue.extend((score != Score::ZERO).then_some((score.max(-score), id)));
        }
        while let Some((win, id)) = queue.pop() {
            let Label { score, last_edge, .. } = self.visited[id].label;
            for edge in edge_list(last_edge, edges) {
                meter.poll(STEPS_PER_EDGE)?;
                let Node { label, mv, .. } = &mut self.visited[edge.from];
                label.undecided_moves -= 1;
                let is_decided =
                    score.for_player(label.mover).is_win() || label.undecided_moves == 0;
                if is_decided && label.score == Score::ZERO {
                    (label.score, *mv) = (score.delayed(1), Some(edge.mv));
                    queue.push((win.delayed(1), edge.from));
                }
            }
        }
        Ok(())
    }

    /// Gives each drawn state, as its best move, a move to another drawn state.
    fn choose_drawing_moves(&mut self, edges: &[Edge<M>], meter: &mut Meter) -> Result<(), Stop> {
        for id in 0..self.visited.len() {
            meter.poll(STEPS_PER_EDGE)?;
            let Label { score: Score::ZERO, last_edge, .. } = self.visited[id].label else {
                continue;
            };
            for edge in edge_list(last_edge, edges) {
                meter.poll(STEPS_PER_EDGE)?;
                self.visited[edge.from].mv.get_or_insert(edge.mv);
            }
        }
        Ok(())
    }
}

impl<S, M> fmt::Debug for Tablebase<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase").field("states", &self.visited.len()).finish_non_exhaustive()
    }
}
