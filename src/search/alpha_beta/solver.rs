//! The exact solver, which narrows the value of a position down by null-window searches.
//!
//! The solver tests for short wins and losses first, since those are cheap to decide, and then
//! bisects. A null-window search cannot prove a draw by endless play, and repeats work where
//! positions recur at many depths. In such games the solver alternates between search and
//! retrograde analysis (dovetailing), and the first to finish gives the answer.

use std::cmp::Reverse;
use std::fmt;

use super::null_window::{NullWindow, SearchCache};
use super::window::Window;
use crate::core::game::final_score;
use crate::core::meter::Meter;
use crate::core::names::names;
use crate::search::defaults::start_meter;
use crate::search::progress::{Progress, Reporter};
use crate::search::retrograde::Tablebase;
use crate::search::walk::after;
use crate::{Game, Limits, Outcome, Player, Score, Status, Stop};

/// The default limit on nodes (moves applied). With rules as quick as Connect Four's, reaching it
/// takes under half a minute, and the hardest of 400 Connect Four middle games needs under three
/// million.
const DEFAULT_NODES: u64 = 200_000_000;
/// The nodes that the exact solver may spend on null-window search before it first tries retrograde
/// analysis instead. This round figure is enough to find a win in a few moves.
const FIRST_SLICE_NODES: u64 = 1000;

/// Finds the true value of a position and its best move, within 200 million nodes and 1 GiB. It
/// needs no scorer. Endless play is a draw.
///
/// [`Solver`] has the details, takes other limits, and keeps its table for further positions.
///
/// ```
#[doc = include_str!("../doc_games/matches.txt")]
/// use gridplay::{Score, search};
///
/// // The game of `alpha_beta`'s example: whoever takes the last match wins.
/// let solution = search::solve(&Matches, &(1001, Player::First)).solved().unwrap();
/// assert_eq!((solution.best_move(), solution.score()), (1, Score::win_in(501)));
/// ```
pub fn solve<G: Game<State: Eq>>(game: &G, state: &G::State) -> Outcome<Solution<G::Move>, Status> {
    Solver::new(game).solve(state)
}

/// The exact solver of one game, with a table that lasts from one position to the next.
///
/// The winner plays for the widest [margin](Game::margin) and then for the nearest end, and the
/// loser for the opposite. [`Game::score_bounds`] and [`Game::move_priority`] make it faster. In a
/// game whose positions recur it may have to keep every reachable state, as
/// [`retrograde`](crate::search::retrograde) does.
///
/// ```
#[doc = include_str!("../doc_games/matches.txt")]
/// use gridplay::Score;
/// use gridplay::search::{Solver, Verdict};
///
/// let mut solver = Solver::new(&Matches).every_move(true);
/// let solution = solver.solve(&(6, Player::First)).solved().unwrap();
/// let [win, loss] = [Score::win_in(3), Score::loss_in(4)];
/// assert_eq!(solution.scores(), [(2, win), (1, loss), (3, Score::loss_in(2))]);
/// assert_eq!(solver.verdict(&(8, Player::First)).solved(), Some(Verdict::Loss));
/// ```
#[must_use]
pub struct Solver<'a, G: Game> {
    game: &'a G,
    limits: Limits,
    every_move: bool,
    cache: SearchCache<G::Move>,
    /// Whether any search so far has found a win with a margin of victory.
    has_margins: bool,
    /// The table built by the latest retrograde analysis. It gives the exact score of every state
    /// that it contains, without a search.
    tablebase: Option<Tablebase<G::State, G::Move>>,
}

impl<'a, G: Game<State: Eq>> Solver<'a, G> {
    /// A solver with an empty transposition table, which grows as it is used.
    pub fn new(game: &'a G) -> Self {
        Self {
            game,
            limits: Limits::new(),
            every_move: false,
            cache: SearchCache::new(),
            has_margins: false,
            tablebase: None,
        }
    }

    /// Sets the limits of each call. The defaults are 200 million nodes and 1 GiB. A full
    /// transposition table does not stop the search.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.set_limits(limits);
        self
    }

    /// Sets the limits of later calls, as [`limits`](Self::limits) does, without consuming the
    /// solver.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Whether [`solve`](Self::solve) finds the score of every legal move, and not only of the
    /// best.
    pub const fn every_move(mut self, is_on: bool) -> Self {
        self.every_move = is_on;
        self
    }

    /// Finds the value of `state` and its best move. A game that is over is `Unsolvable`, with its
    /// final status. A stopped search gives no answer, but a further call reuses the transposition
    /// table.
    pub fn solve(&mut self, state: &G::State) -> Outcome<Solution<G::Move>, Status> {
        self.solve_with_progress(state, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come.
    pub fn solve_with_progress(
        &mut self,
        state: &G::State,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Solution<G::Move>, Status> {
        let mut reporter = Reporter::new(progress);
        self.run(state, |solver, mover, meter| {
            let scores = if solver.every_move {
                solver.score_moves(state, mover, meter, &mut reporter)?
            } else {
                let (score, mv) =
                    solver.narrow(state, mover, Precision::Score, meter, &mut reporter)?;
                Vec::from_iter(mv.map(|mv| (mv, score)))
            };
            // An unfinished game has no move only if its rules break the contract of `Game`.
            scores.first().ok_or(Stop::GaveUp)?;
            Ok(Solution { scores, nodes: meter.nodes() })
        })
    }

    /// Finds only whether the side to move wins, draws or loses, which is quicker.
    pub fn verdict(&mut self, state: &G::State) -> Outcome<Verdict, Status> {
        self.verdict_with_progress(state, |_| {})
    }

    /// As [`verdict`](Self::verdict), and tells `progress` how far it has come.
    pub fn verdict_with_progress(
        &mut self,
        state: &G::State,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Verdict, Status> {
        let mut reporter = Reporter::new(progress);
        self.run(state, |solver, mover, meter| {
            let (score, _) =
                solver.narrow(state, mover, Precision::Verdict, meter, &mut reporter)?;
            Ok(Verdict::of(score))
        })
    }

    /// Runs `work` with a fresh meter for the solver's limits, unless the game is over.
    fn run<T>(
        &mut self,
        state: &G::State,
        work: impl FnOnce(&mut Self, Player, &mut Meter) -> Result<T, Stop>,
    ) -> Outcome<T, Status> {
        let status = self.game.status(state);
        let Status::Turn(mover) = status else { return Outcome::Unsolvable(status) };
        let mut meter = start_meter(&self.limits.or_nodes(DEFAULT_NODES));
        self.cache.table.begin(self.game, state, meter.bytes_left());
        work(self, mover, &mut meter).map_or_else(Outcome::from, Outcome::Solved)
    }

    /// Each legal move with its score for `mover`, best first.
    fn score_moves(
        &mut self,
        state: &G::State,
        mover: Player,
        meter: &mut Meter,
        reporter: &mut Reporter<impl FnMut(&Progress)>,
    ) -> Result<Vec<(G::Move, Score)>, Stop> {
        let mut moves = Vec::new();
        self.game.moves(state, &mut moves);
        let mut scores = Vec::new();
        for mv in moves {
            meter.tick()?;
            let next = after(self.game, state, mv);
            let for_first = match self.game.status(&next) {
                Status::Turn(player) => self
                    .narrow(&next, player, Precision::Score, meter, reporter)?
                    .0
                    .for_player(player),
                over => final_score(self.game, &next, over).unwrap_or_default(),
            };
            scores.push((mv, for_first.for_player(mover).delayed(1)));
        }
        scores.sort_by_key(|&(_, score)| Reverse(score));
        Ok(scores)
    }

    /// Narrows the bounds on the value of `state` for `mover` by null-window searches, until they
    /// are as tight as `precision` asks. Returns the lower bound and the move that achieves it.
    fn narrow(
        &mut self,
        state: &G::State,
        mover: Player,
        precision: Precision,
        meter: &mut Meter,
        reporter: &mut Reporter<impl FnMut(&Progress)>,
    ) -> Result<(Score, Option<G::Move>), Stop> {
        // Every move scores above `LOSS`, so some search raises the lower bound and supplies a best
        // move.
        let (mut lower, mut upper) = (Score::LOSS, Score::win_in(1));
        let mut best_move = None;
        let nodes_before = meter.nodes();
        let mut pause_at = nodes_before + FIRST_SLICE_NODES;
        while !precision.is_met(lower, upper) {
            if let Some(tablebase) = &self.tablebase
                && let Some(score) = tablebase.score(state, mover)
            {
                return Ok((score, tablebase.best_move(state)));
            }
            self.tablebase = None;

            let target = next_target(lower, upper, self.has_margins);
            let window = Window::null(-target).for_player(mover.opponent());
            let searched = meter.scoped(|meter| {
                meter.charge(self.cache.table.max_bytes)?;
                let report = |nodes, depth| reporter.offer(Progress::at(nodes, depth));
                let search = NullWindow::new(self.game, state, window, &mut self.cache, meter);
                search.search(mover, pause_at, report)
            });
            match searched {
                Ok(Some((bound, mv))) if bound >= target => (lower, best_move) = (bound, Some(mv)),
                Ok(Some((bound, _))) => upper = bound,
                // The search paused for retrograde analysis. Each time slice is as long as all
                // earlier ones together, so restarts cost only a constant factor.
                Ok(None) => {
                    let spent = meter.nodes() - nodes_before;
                    pause_at = match self.build_tablebase(state, spent, meter, reporter) {
                        Ok(()) | Err(Stop::GaveUp) => meter.nodes() + spent,
                        // The tablebase does not fit in memory. The search may still find a forced
                        // win, so it goes on without further pauses.
                        Err(Stop::Memory) => u64::MAX,
                        Err(reason) => return Err(reason),
                    };
                }
                Err(Stop::Depth) => self.build_tablebase(state, u64::MAX, meter, reporter)?,
                Err(reason) => return Err(reason),
            }
            self.has_margins |= lower.margin().or(upper.margin()).is_some();
        }
        Ok((lower, best_move))
    }

    /// Builds the tablebase of all states reachable from `state`, or gives up after `max_nodes`.
    fn build_tablebase(
        &mut self,
        state: &G::State,
        max_nodes: u64,
        meter: &mut Meter,
        reporter: &mut Reporter<impl FnMut(&Progress)>,
    ) -> Result<(), Stop> {
        meter.scoped(|meter| {
            meter.charge(self.cache.table.bytes)?;
            self.tablebase = Some(Tablebase::build(self.game, state, max_nodes, meter, reporter)?);
            Ok(())
        })
    }
}

impl<G: Game> fmt::Debug for Solver<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// What a call must determine: the exact score, or only win, draw or loss.
#[derive(Clone, Copy, PartialEq)]
enum Precision {
    Score,
    Verdict,
}

impl Precision {
    fn is_met(self, lower: Score, upper: Score) -> bool {
        lower >= upper || (self == Self::Verdict && Verdict::of(lower) == Verdict::of(upper))
    }
}

/// The score that the next null-window search tests for, given the bounds `lower` and `upper` on
/// the position's value. It is above `lower` and at most `upper`. A loss is tested as the
/// opponent's win. While both a win and a loss are possible, the one that takes fewer moves is
/// tested first. If the game `has_margins` of victory, the win is always tested first.
fn next_target(lower: Score, upper: Score, has_margins: bool) -> Score {
    let is_win_nearer = has_margins || upper.moves_to_end() <= lower.moves_to_end();
    if lower.is_loss() && !(upper.is_win() && is_win_nearer) {
        (-next_win(-upper, -lower, has_margins)).successor()
    } else {
        next_win(lower, upper, has_margins)
    }
}

/// The winning score that the next null-window search tests for. `lower` and `upper` bound the
/// position's value, and `upper` must be a win. Successive tests find the margin of victory first
/// and then the number of moves to the win, each by exponential search and bisection. The number of
/// moves grows by a factor of only 1.5 per test, since a search's cost is exponential in it.
fn next_win(lower: Score, upper: Score, has_margins: bool) -> Score {
    let any_win = Score::win_in(usize::MAX);
    let nearest = upper.moves_to_end().unwrap_or(0);
    if !lower.is_win() {
        return if has_margins {
            any_win.with_margin(0).min(upper)
        } else {
            upper.delayed(nearest as i32 / 2)
        };
    }
    if let Some(least) = lower.margin().filter(|&least| Some(least) != upper.margin()) {
        let most = upper.margin().unwrap_or(i64::from(u32::MAX) + 1);
        let margin = (2 * least + 1).min((least + most + 1) / 2);
        return u32::try_from(margin).map_or(any_win, |margin| any_win.with_margin(margin));
    }
    let farthest = lower.moves_to_end().unwrap_or(0);
    upper.delayed((nearest / 2).min((farthest - nearest - 1) / 2) as i32)
}

/// The true value of a position, in a game with moves `M`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound(deserialize = "M: serde::Deserialize<'de>")))]
pub struct Solution<M> {
    /// Moves with their scores, best first. The list is never empty.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::core::stored::non_empty"))]
    scores: Vec<(M, Score)>,
    nodes: u64,
}

impl<M: Copy> Solution<M> {
    /// An optimal move: one that achieves the [`score`](Self::score).
    pub fn best_move(&self) -> M {
        self.scores[0].0
    }

    /// The result of best play for the side to move: a win or a loss with its margin and distance,
    /// or zero for a draw.
    pub fn score(&self) -> Score {
        self.scores[0].1
    }

    /// The best move with its score. If [`Solver::every_move`] is on, all other legal moves follow,
    /// best first.
    pub fn scores(&self) -> &[(M, Score)] {
        &self.scores
    }

    /// The number of search nodes (moves applied) that it took to find this solution.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// How best play ends for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Verdict {
    /// The opponent can force a win.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The side to move can force a win.
    Win,
}

names!(Verdict: Loss = "loss", Draw = "draw", Win = "win");

impl Verdict {
    const fn of(score: Score) -> Self {
        match score {
            _ if score.is_win() => Self::Win,
            _ if score.is_loss() => Self::Loss,
            _ => Self::Draw,
        }
    }
}
