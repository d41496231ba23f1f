//! Dijkstra's algorithm, to every state that can be reached: all at once, or lazily.

use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use super::frontier::{Frontier, Label, NoEstimate};
use crate::core::hash_index::Id;
use crate::search::defaults::start_meter;
use crate::search::path::{Path, Trail};
use crate::search::progress::{Progress, Reporter};
use crate::search::visited::{Node, Visited};
use crate::{Limits, Never, Outcome, Rules, Stop};

/// Finds every state that can be reached from `starts`, with its distance from the nearest of
/// them, within 1 GiB.
///
/// Where every move can be undone at the same cost, start from the solved states: the distances
/// then make a pattern database, and the farthest state is the puzzle's hardest level.
/// [`Distances`] takes other limits.
///
/// ```
/// use gridplay::{Rules, search};
///
/// /// Sort a stack of five pancakes by turning over the top few.
/// struct Pancakes;
///
/// impl Rules for Pancakes {
///     type State = [u8; 5];
///     type Move = usize;
///
///     fn moves(&self, _: &[u8; 5], out: &mut Vec<usize>) {
///         out.extend(2..=5);
///     }
///
///     fn apply(&self, stack: &mut [u8; 5], top: usize) {
///         stack[..top].reverse();
///     }
/// }
///
/// let map = search::distances(&Pancakes, [[1, 2, 3, 4, 5]]).solved().unwrap();
/// assert_eq!((map.len(), map.get(&[5, 4, 3, 2, 1])), (120, Some(1)));
///
/// let (hardest, flips) = map.farthest().unwrap();
/// assert_eq!((flips, map.path_to(hardest).unwrap().moves().len()), (5, 5));
/// ```
pub fn distances<R: Rules<State: Eq + Hash>>(
    rules: &R,
    starts: impl IntoIterator<Item = R::State>,
) -> Outcome<DistanceMap<R::State, R::Move>, Never> {
    Distances::new().solve(rules, starts)
}

/// Yields the states that can be reached from `starts`, nearest first, each with its distance. It
/// searches only as far as it is asked to, and within 1 GiB.
///
/// [`Distances::reach`] takes other limits, and a greatest distance.
///
/// ```
/// use gridplay::{Stop, search};
///
/// let sums = search::rules(|&sum: &u64| [(sum + 7, 1), (sum + 30, 2)]);
/// let is_round = |reached: &Result<_, _>| !matches!(reached, Ok((sum, _)) if sum % 25 != 0);
/// let nearest: Result<Vec<_>, Stop> = search::reach(&sums, [1]).filter(is_round).take(2).collect();
/// assert_eq!(nearest?, [(75, 6), (50, 7)]);
/// # Ok::<(), Stop>(())
/// ```
pub fn reach<R: Rules<State: Eq + Hash>>(
    rules: &R,
    starts: impl IntoIterator<Item = R::State>,
) -> Reach<'_, R> {
    Distances::new().reach(rules, starts)
}

/// The search for all reachable states, with options.
///
/// A distance is the least sum of [costs](Rules::cost_of_move), and so by default the fewest moves.
/// Solved states are passed through like any other.
///
/// ```
#[doc = include_str!("../doc_games/fare.txt")]
/// use gridplay::{Limits, search::Distances};
///
/// // The tickets of `astar`'s example. What a stopped search has found is exact.
/// let outcome = Distances::new().limits(Limits::new().nodes(50)).solve(&Fare, [365]);
/// let nearest = outcome.best().unwrap();
/// assert_eq!((nearest.get(&357), nearest.get(&0)), (Some(17), None));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Distances {
    limits: Limits,
    within: Option<u64>,
}

impl Distances {
    /// A search within 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new(), within: None }
    }

    /// Bounds each call. The only default is 1 GiB of memory.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Limits the search to the states at most `distance` from a start.
    ///
    /// ```
    /// use gridplay::search::{self, Distances};
    ///
    /// let plane = search::rules(|&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
    /// assert_eq!(Distances::new().within(5).solve(&plane, [(0, 0)]).solved().unwrap().len(), 61);
    /// ```
    pub const fn within(mut self, distance: u64) -> Self {
        self.within = Some(distance);
        self
    }

    /// Yields the states one at a time, as [`reach`] does. The limits cover the whole iteration.
    pub fn reach<'a, R: Rules<State: Eq + Hash>>(
        &self,
        rules: &'a R,
        starts: impl IntoIterator<Item = R::State>,
    ) -> Reach<'a, R> {
        let mut frontier = Frontier::new(rules, NoEstimate, start_meter(&self.limits));
        frontier.cap_keys(self.within.unwrap_or(u64::MAX));
        let status = Some(frontier.add_starts(starts));
        Reach { frontier, order: Vec::new(), status }
    }

    /// Finds the states that can be reached from `starts`. A stopped search gives the nearest
    /// states, with their true distances.
    pub fn solve<R: Rules<State: Eq + Hash>>(
        &self,
        rules: &R,
        starts: impl IntoIterator<Item = R::State>,
    ) -> Outcome<DistanceMap<R::State, R::Move>, Never> {
        self.solve_with_progress(rules, starts, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come.
    pub fn solve_with_progress<R: Rules<State: Eq + Hash>>(
        &self,
        rules: &R,
        starts: impl IntoIterator<Item = R::State>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<DistanceMap<R::State, R::Move>, Never> {
        let mut reach = self.reach(rules, starts);
        let mut reporter = Reporter::new(progress);
        loop {
            match reach.advance() {
                Ok(Some(_)) => reporter.offer(reach.frontier.progress()),
                Ok(None) => return Outcome::Solved(reach.into_map()),
                Err(reason) => return Outcome::Stopped { reason, best: Some(reach.into_map()) },
            }
        }
    }
}

/// The iterator of [`reach`]. If a limit stops the search, the iterator yields one `Err` and ends.
#[must_use = "iterators are lazy"]
pub struct Reach<'a, R: Rules> {
    frontier: Frontier<'a, R, NoEstimate>,
    /// The states whose distances are final, nearest first. The last is expanded only when the
    /// iterator's next item is asked for.
    order: Vec<Id>,
    /// `Some(Ok)` while the iteration runs, `Some(Err)` if adding the start states hit a limit that
    /// has yet to be yielded, and `None` once the iteration has ended.
    status: Option<Result<(), Stop>>,
}

impl<R: Rules<State: Eq + Hash>> Reach<'_, R> {
    /// The states that have been yielded, with the paths to them.
    pub fn into_map(self) -> DistanceMap<R::State, R::Move> {
        DistanceMap { visited: self.frontier.lists.visited, order: self.order }
    }

    /// One step of Dijkstra's algorithm: expands the state closed last, then closes and returns the
    /// nearest open state.
    #[inline]
    fn advance(&mut self) -> Result<Option<Id>, Stop> {
        self.status.transpose()?;
        if let Some(&last) = self.order.last() {
            self.frontier.expand(last, 0)?;
        }
        self.frontier.meter.reserve(&mut self.order, 1)?;
        let next = self.frontier.close_next()?.map(|(id, _)| id);
        self.order.extend(next);
        Ok(next)
    }
}

impl<R: Rules<State: Eq + Hash>> Iterator for Reach<'_, R> {
    type Item = Result<(R::State, u64), Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let running = self.status?.and_then(|()| self.frontier.meter.resume());
        let next = running.and_then(|()| self.advance()).transpose();
        self.status.take_if(|_| !matches!(next, Some(Ok(_))));
        let node = next?.map(|id| &self.frontier.lists.visited[id]);
        Some(node.map(|node| (node.state.clone(), node.label.cost)))
    }
}

impl<R: Rules<State: Eq + Hash>> FusedIterator for Reach<'_, R> {}

impl<R: Rules> fmt::Debug for Reach<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reach").field("yielded", &self.order.len()).finish_non_exhaustive()
    }
}

/// What [`distances`] finds: states `S`, each with its distance and the moves `M` that lead to it.
#[derive(Clone)]
pub struct DistanceMap<S, M> {
    visited: Visited<S, M, Label>,
    /// The closed states, nearest first. The other states in `visited` have only tentative
    /// distances.
    order: Vec<Id>,
}

impl<S: Clone + Eq + Hash, M: Copy> DistanceMap<S, M> {
    /// The number of states.
    pub const fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether there are no states.
    pub const fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// The distance of `state`, if it was reached.
    pub fn get(&self, state: &S) -> Option<u64> {
        self.closed(state).map(|node| node.label.cost)
    }

    /// A cheapest path from one of the starts to `state`, if it was reached.
    pub fn path_to(&self, state: &S) -> Option<Path<S, M>> {
        self.closed(state).map(|node| self.visited.path(node))
    }

    /// As [`path_to`](Self::path_to), with the states on the way.
    pub fn trail_to(&self, state: &S) -> Option<Trail<S, M>> {
        self.closed(state).map(|node| self.visited.trail(node, node.label.cost))
    }

    /// The states with their distances, nearest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&S, u64)> + ExactSizeIterator {
        self.order.iter().map(|&id| (&self.visited[id].state, self.visited[id].label.cost))
    }

    /// A state with the greatest distance, and that distance.
    pub fn farthest(&self) -> Option<(&S, u64)> {
        self.iter().next_back()
    }

    fn closed(&self, state: &S) -> Option<&Node<S, M, Label>> {
        self.visited.find(state).filter(|node| !node.label.is_open)
    }
}

impl<S, M> fmt::Debug for DistanceMap<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DistanceMap").field("len", &self.order.len()).finish_non_exhaustive()
    }
}
