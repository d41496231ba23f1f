//! Dijkstra's algorithm, to every state that can be reached.

use std::fmt;
use std::hash::Hash;

use super::frontier::{Frontier, Label};
use crate::core::hash_index::Id;
use crate::core::meter::USER_CALL;
use crate::search::defaults::start_meter;
use crate::search::path::Path;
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
}

impl Distances {
    /// A search within 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Bounds each call. The only default is 1 GiB of memory.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Finds the states that can be reached from `starts`. Stopped, it has the nearest ones, with
    /// their true distances.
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
        let mut frontier = Frontier::new(rules, |_: &R::State| 0, start_meter(&self.limits));
        let (mut order, mut reporter) = (Vec::new(), Reporter::new(progress));
        let search = || -> Result<(), Stop> {
            for start in starts {
                frontier.meter.poll(USER_CALL)?;
                frontier.add_start(start)?;
            }
            loop {
                frontier.meter.reserve(&mut order, 1)?;
                let Some((id, _)) = frontier.close_next()? else { return Ok(()) };
                order.push(id);
                frontier.expand(id, 0)?;
                reporter.offer(frontier.progress());
            }
        };
        let ending = search();
        let map = DistanceMap { visited: frontier.visited, order };
        match ending {
            Ok(()) => Outcome::Solved(map),
            Err(reason) => Outcome::Stopped { reason, best: Some(map) },
        }
    }
}

/// What [`distances`] finds: states `S`, each with its distance and the moves `M` that lead to it.
#[derive(Clone)]
pub struct DistanceMap<S, M> {
    visited: Visited<S, M, Label>,
    /// The closed states, nearest first. The distances of the others are not final.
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
