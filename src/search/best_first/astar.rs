//! A\* and Dijkstra's algorithm, to the cheapest solution.

use std::hash::Hash;

use super::frontier::{Frontier, NoEstimate};
use crate::core::hash_index::Id;
use crate::search::defaults::start_meter;
use crate::search::path::{Route, Trail};
use crate::search::progress::{Progress, Reporter};
use crate::{Heuristic, Limits, Outcome, Puzzle, Stop};

/// Finds the cheapest solution by A\*, within 1 GiB.
///
/// [`AStar`] has the details, and takes other limits.
///
/// ```
/// use gridplay::{Puzzle, Rules, search};
///
/// /// Cover so many days with tickets: a day costs 3, and a week 14.
/// struct Fare;
///
/// impl Rules for Fare {
///     type State = u64;
///     type Move = u64;
///
///     fn moves(&self, left: &u64, out: &mut Vec<u64>) {
///         out.extend([1, 7].into_iter().filter(|days| days <= left));
///     }
///
///     fn apply(&self, left: &mut u64, days: u64) {
///         *left -= days;
///     }
///
///     fn cost_of_move(&self, _: &u64, days: u64) -> u64 {
///         if days == 1 { 3 } else { 14 }
///     }
/// }
///
/// impl Puzzle for Fare {
///     fn is_solved(&self, left: &u64) -> bool {
///         *left == 0
///     }
/// }
///
/// let two_a_day = |left: &u64| 2 * left;
/// let route = search::astar(&Fare, &16, two_a_day).solved().unwrap();
/// assert_eq!((route.cost(), route.moves().len()), (34, 4));
/// ```
pub fn astar<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
    heuristic: impl Heuristic<P>,
) -> Outcome<Route<P::State, P::Move>> {
    AStar::new().solve(puzzle, start, heuristic)
}

/// Finds the cheapest solution by Dijkstra's algorithm: [`astar`] with an estimate of zero.
///
/// ```
#[doc = include_str!("../doc_games/fare.txt")]
/// // The tickets of `astar`'s example.
/// assert_eq!(gridplay::search::dijkstra(&Fare, &16).solved().unwrap().cost(), 34);
/// ```
pub fn dijkstra<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
) -> Outcome<Route<P::State, P::Move>> {
    astar(puzzle, start, NoEstimate)
}

/// A\* with options.
///
/// The search tries all legal moves, and keeps every state that it meets, with the move that led
/// there and about 40 bytes more. The solution is the cheapest if the [`Heuristic`] is admissible,
/// consistent or not. A heuristic that overestimates often finds a solution sooner, but not always
/// the cheapest.
///
/// ```
#[doc = include_str!("../doc_games/fare.txt")]
/// use gridplay::{Limits, search::AStar};
///
/// // The tickets of `astar`'s example, with too few nodes for a year.
/// let hasty = AStar::new().limits(Limits::new().nodes(50));
/// let mut at_least = 0;
/// let outcome =
///     hasty.solve_with_progress(&Fare, &365, |left: &u64| 2 * left, |at| at_least = at.lower_bound);
/// assert_eq!((outcome.best(), at_least), (None, 730));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AStar {
    limits: Limits,
}

impl AStar {
    /// A search within 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Bounds each call. The only default is 1 GiB of memory.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Finds the cheapest solution. A stopped search gives no partial answer.
    pub fn solve<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        heuristic: impl Heuristic<P>,
    ) -> Outcome<Route<P::State, P::Move>> {
        self.solve_with_progress(puzzle, start, heuristic, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come. A search that is
    /// stopped reports once more, with the [`lower_bound`](Progress::lower_bound) that it proved.
    pub fn solve_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        heuristic: impl Heuristic<P>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Route<P::State, P::Move>> {
        let mut frontier = Frontier::new(puzzle, heuristic, start_meter(&self.limits));
        let mut reporter = Reporter::new(progress);
        let ending = search([start.clone()], &mut frontier, &mut reporter);
        let visited = &frontier.lists.visited;
        let route =
            |(id, cost)| Route::new(visited.path(&visited[id]), cost, frontier.meter.nodes());
        reporter.conclude(ending, frontier.progress()).map(route)
    }

    /// Finds the cheapest solution from any of `starts`, and the states on the way.
    pub fn solve_from<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
        heuristic: impl Heuristic<P>,
    ) -> Outcome<Trail<P::State, P::Move>> {
        self.solve_from_with_progress(puzzle, starts, heuristic, |_| {})
    }

    /// As [`solve_from`](Self::solve_from), and reports as
    /// [`solve_with_progress`](Self::solve_with_progress) does.
    pub fn solve_from_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
        heuristic: impl Heuristic<P>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Trail<P::State, P::Move>> {
        let mut frontier = Frontier::new(puzzle, heuristic, start_meter(&self.limits));
        let mut reporter = Reporter::new(progress);
        let ending = search(starts, &mut frontier, &mut reporter);
        let visited = &frontier.lists.visited;
        let trail = |(id, cost)| visited.trail(&visited[id], cost);
        reporter.conclude(ending, frontier.progress()).map(trail)
    }
}

/// Runs A\* until a solved state is closed. Returns that state's id and the cost of the path to it.
fn search<P: Puzzle<State: Eq + Hash>>(
    starts: impl IntoIterator<Item = P::State>,
    frontier: &mut Frontier<'_, P, impl Heuristic<P>>,
    reporter: &mut Reporter<impl FnMut(&Progress)>,
) -> Result<Option<(Id, u64)>, Stop> {
    frontier.add_starts(starts)?;
    while let Some((id, estimate)) = frontier.close_next()? {
        let last = &frontier.lists.visited[id];
        if frontier.lists.rules.is_solved(&last.state) {
            let cost = if frontier.lists.has_reopened {
                frontier.lists.visited.trail(last, 0).priced(frontier.lists.rules).cost
            } else {
                last.label.cost
            };
            return Ok(Some((id, cost)));
        }
        frontier.expand(id, estimate)?;
        reporter.offer(frontier.progress());
    }
    Ok(None)
}
