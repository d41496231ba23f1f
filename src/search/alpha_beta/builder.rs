//! The options of alpha-beta search, and its iterative deepening.

use std::fmt;

use super::analysis::Analysis;
use super::cursor::TrackedScorer;
use super::pvs::Pvs;
use super::transposition::{MAX_DEPTH, TranspositionTable};
use crate::search::defaults::{DEFAULT_NODES, start_meter};
use crate::{Game, Limits, Outcome, Player, Scorer, Status, Stop};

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
/// The search deepens iteratively, and asks at each state whose turn it is, so players need not
/// alternate. The score is exactly that of plain minimax over the scorer's
/// [`candidates`](Scorer::candidates) to the same depth, with its
/// [`noisy_moves`](Scorer::noisy_moves) played out at the horizon. Where the scorer offers no
/// candidate, all legal moves are searched. Candidates are tried in their order, unless their
/// scores or earlier results suggest a better order. The transposition table starts small and grows
/// within the memory limit; a full table does not stop the search. A [`session`](Self::session)
/// keeps the table between calls.
///
/// Repetitions are not detected: such lines are searched to the full depth. The exact solver,
/// [`solve`](super::solve), proves draws by endless play.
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
#[derive(Clone, Debug, Default)]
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
    /// The outcome is `Solved` at the full depth, or sooner if a deeper search can change nothing,
    /// as when the score [is exact](Analysis::is_exact). A stopped search gives the deepest
    /// analysis that it finished, or else the first candidate at depth 0. A game that is over is
    /// `Unsolvable`, with its final status.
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
        progress: impl FnMut(&Analysis<G::Move>),
    ) -> Outcome<Analysis<G::Move>, Status> {
        self.session(game, scorer).solve_with_progress(state, progress)
    }

    /// A search with these options that keeps its transposition table from one call to the next.
    pub fn session<'a, G: Game, S: Scorer<G>>(&self, game: &'a G, scorer: S) -> Session<'a, G, S> {
        let tracked = TrackedScorer { scorer, omits_moves: false, claims_wins: false };
        Session { options: self.clone(), game, tracked, table: TranspositionTable::new() }
    }
}

/// An [`AlphaBeta`] search whose transposition table lasts from move to move.
///
/// A session is tied to one game and one scorer, so it gives the scores of a fresh search, whatever
/// positions came before.
///
/// ```
#[doc = include_str!("../doc_games/matches.txt")]
/// use gridplay::{Score, search::AlphaBeta};
///
/// let mut session = AlphaBeta::new().depth(12).session(&Matches, |_: &_| Score::ZERO);
/// let first = session.solve(&(50, Player::First)).best().unwrap();
/// let again = session.solve(&(50, Player::First)).best().unwrap();
/// assert!(again.score() == first.score() && again.nodes() < first.nodes());
/// ```
pub struct Session<'a, G: Game, S> {
    options: AlphaBeta,
    game: &'a G,
    tracked: TrackedScorer<S>,
    table: TranspositionTable<G::Move>,
}

impl<G: Game, S: Scorer<G>> Session<'_, G, S> {
    /// Gives the later calls another depth or other limits, such as the time for the next move.
    pub fn set_options(&mut self, options: AlphaBeta) {
        self.options = options;
    }

    /// Finds the best move for the player whose turn it is, as [`AlphaBeta::solve`] does.
    pub fn solve(&mut self, state: &G::State) -> Outcome<Analysis<G::Move>, Status> {
        self.solve_with_progress(state, |_| {})
    }

    /// As [`solve`](Self::solve), and gives `progress` the analysis at each depth.
    pub fn solve_with_progress(
        &mut self,
        state: &G::State,
        mut progress: impl FnMut(&Analysis<G::Move>),
    ) -> Outcome<Analysis<G::Move>, Status> {
        let AlphaBeta { limits, depth: wanted_depth } = &self.options;
        let meter = start_meter(&limits.or_nodes_unless(wanted_depth.is_some(), DEFAULT_NODES));
        let mut pvs = Pvs::new(self.game, state, &mut self.tracked, &mut self.table, meter);
        let status = self.game.status(state);
        let Some((guess, estimate)) = pvs.fallback_move() else {
            return Outcome::Unsolvable(status);
        };
        let mover = status.to_move().unwrap_or(Player::First);
        let score = estimate.for_player(mover);
        let mut best = Analysis { line: vec![guess], score, depth: 0, nodes: 0, is_exact: false };
        for depth in 1..=MAX_DEPTH {
            let searched = pvs.search(depth);
            best.nodes = pvs.nodes();
            let result = match searched {
                Ok(result) => result,
                Err(reason) => return Outcome::Stopped { reason, best: Some(best) },
            };
            let is_settled = pvs.is_settled(result);
            let is_exact = is_settled && pvs.saw_all_moves();
            let score = result.value.for_player(mover);
            best = Analysis { line: pvs.line(), score, depth, is_exact, ..best };
            progress(&best);
            if is_settled || *wanted_depth == Some(depth.into()) {
                return Outcome::Solved(best);
            }
        }
        Outcome::Stopped { reason: Stop::Depth, best: Some(best) }
    }
}

impl<G: Game, S> fmt::Debug for Session<'_, G, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("options", &self.options).finish_non_exhaustive()
    }
}
