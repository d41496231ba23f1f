//! Alpha-beta search by iterative deepening.
//!
//! Each depth is a principal variation search (`pvs`) with a `transposition` table. Moves are
//! ordered by the table's move, static evaluations and killer moves. A `cursor` keeps the state,
//! the scorer and the meter in step, and `window` has the bounds that are passed down.

mod cursor;
mod pvs;
mod transposition;
mod window;

use self::pvs::Pvs;
use self::transposition::MAX_DEPTH;
use super::defaults::{DEFAULT_NODES, start_meter};
use crate::{Game, Limits, Outcome, Player, Score, Scorer, Status, Stop};

/// Finds the best move by looking `depth` moves ahead, within 1 GiB.
///
/// [`best`](Outcome::best) is `None` only once the game is over. [`AlphaBeta`] has the details,
/// and takes other limits.
///
/// ```
#[doc = include_str!("../doc_games/matches.txt")]
/// use gridplay::{Score, search};
///
/// // Take one to three matches; whoever takes the last wins. `Game` shows the rules.
/// let no_idea = |_: &(u32, Player)| Score::ZERO;
/// let analysis = search::alpha_beta(&Matches, &(10, Player::First), no_idea, 8).best().unwrap();
/// assert_eq!((analysis.best_move(), analysis.score()), (2, Score::win_in(5)));
/// ```
pub fn alpha_beta<G: Game>(
    game: &G,
    state: &G::State,
    scorer: impl Scorer<G>,
    depth: usize,
) -> Outcome<Analysis<G::Move>, Status> {
    AlphaBeta::new().depth(depth).solve(game, state, scorer)
}

/// Alpha-beta search with options.
///
/// It deepens a move at a time, and asks at each state whose turn it is, so players need not
/// alternate. The score is exactly that of plain minimax over the scorer's
/// [`candidates`](Scorer::candidates) to the same depth, provided that [`Game::key`] tells states
/// apart. Where the scorer offers no candidate, all legal moves are searched. Candidates are tried
/// in their order, unless their scores or earlier results suggest a better one. The transposition
/// table starts small and grows within the memory limit; a full table does not stop the search.
///
/// A position that recurs is not a draw unless [`Game::status`] says so.
///
/// ```
#[doc = include_str!("../doc_games/matches.txt")]
/// use gridplay::{Limits, Score, Stop, search::AlphaBeta};
///
/// let search = AlphaBeta::new().limits(Limits::new().nodes(1000));
/// let outcome = search.solve(&Matches, &(999, Player::First), |_: &_| Score::ZERO);
/// assert_eq!(outcome.stopped(), Some(Stop::Nodes));
/// assert!(outcome.best().unwrap().depth() >= 4);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AlphaBeta {
    limits: Limits,
    depth: Option<usize>,
}

impl AlphaBeta {
    /// A search as deep as ten million nodes and 1 GiB allow.
    pub const fn new() -> Self {
        Self { limits: Limits::new(), depth: None }
    }

    /// Bounds each call. The defaults are 1 GiB and, unless a depth is set, ten million nodes.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Looks this many moves ahead, counting both sides', and at least 1. This lifts the default
    /// bound on nodes. A search that would go beyond 8,191 moves ends with [`Stop::Depth`].
    pub fn depth(mut self, moves: usize) -> Self {
        self.depth = Some(moves.max(1));
        self
    }

    /// Finds the best move for the player whose turn it is.
    ///
    /// It is `Solved` at the full depth, or sooner if looking further can change nothing. Stopped,
    /// it has the deepest analysis that it finished, or else the first candidate at depth 0. A game
    /// that is over is `Unsolvable`, with how it ended.
    pub fn solve<G: Game>(
        &self,
        game: &G,
        state: &G::State,
        scorer: impl Scorer<G>,
    ) -> Outcome<Analysis<G::Move>, Status> {
        self.solve_with_progress(game, state, scorer, |_| {})
    }

    /// As [`solve`](Self::solve), and gives `progress` the analysis at each depth.
    pub fn solve_with_progress<G: Game>(
        &self,
        game: &G,
        state: &G::State,
        scorer: impl Scorer<G>,
        mut progress: impl FnMut(&Analysis<G::Move>),
    ) -> Outcome<Analysis<G::Move>, Status> {
        let default_nodes = if self.depth.is_some() { u64::MAX } else { DEFAULT_NODES };
        let meter = start_meter(&self.limits.or_nodes(default_nodes));
        let mut pvs = Pvs::new(game, state, scorer, meter);
        let Some((guess, score)) = pvs.fallback_move() else {
            return Outcome::Unsolvable(game.status(state));
        };
        let mover = game.status(state).to_move().unwrap_or(Player::First);
        let mut best =
            Analysis { line: vec![guess], score: score.for_player(mover), depth: 0, nodes: 0 };
        for depth in 1..=MAX_DEPTH {
            let searched = pvs.search(depth);
            best.nodes = pvs.nodes();
            let result = match searched {
                Ok(result) => result,
                Err(reason) => return Outcome::Stopped { reason, best: Some(best) },
            };
            best =
                Analysis { line: pvs.line(), score: result.value.for_player(mover), depth, ..best };
            progress(&best);
            let sees_the_end = best.score.moves_to_end().is_some_and(|end| end <= depth.into());
            if result.is_final || sees_the_end || self.depth == Some(depth.into()) {
                return Outcome::Solved(best);
            }
        }
        Outcome::Stopped { reason: Stop::Depth, best: Some(best) }
    }
}

impl Default for AlphaBeta {
    fn default() -> Self {
        Self::new()
    }
}

/// What [`alpha_beta`] makes of a state, in a game with moves `M`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound(deserialize = "M: serde::Deserialize<'de>")))]
pub struct Analysis<M> {
    /// Never empty.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::core::stored::non_empty"))]
    line: Vec<M>,
    score: Score,
    depth: u16,
    nodes: u64,
}

impl<M: Copy> Analysis<M> {
    /// The move to play.
    pub fn best_move(&self) -> M {
        self.line[0]
    }

    /// The best play of both sides, from the best move to the depth or the end of the game.
    pub fn line(&self) -> &[M] {
        &self.line
    }

    /// The score for the side to move. A win or a loss holds over the scorer's
    /// [`candidates`](Scorer::candidates), so it is a proof only if those are all the moves.
    pub const fn score(&self) -> Score {
        self.score
    }

    /// How many moves ahead the search looked.
    pub const fn depth(&self) -> usize {
        self.depth as usize
    }

    /// The moves applied so far, at all depths.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }
}
