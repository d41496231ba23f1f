//! All cheapest paths, and the number of all paths.
//!
//! A\* runs on past its first solution and records each move that reaches a state at its least
//! cost. Those moves form the shortest-path graph. Its paths are counted backwards from the goals
//! in topological order (Kahn, 1962), so a cycle matters only where it lies on a path to a goal. To
//! count all paths, every move is taken to cost nothing, which makes all of them cheapest.

use std::collections::VecDeque;
use std::hash::Hash;
use std::{fmt, iter, mem};

use super::frontier::{Frontier, Label, NoEstimate};
use crate::core::hash_index::Id;
use crate::core::meter::{Meter, USER_CALL};
use crate::search::defaults::start_meter;
use crate::search::path::Trail;
use crate::search::progress::{Progress, Reporter};
use crate::search::visited::{Edge, NO_EDGE, Visited, edge_list};
use crate::{Count, Heuristic, Limits, Outcome, Puzzle, Reason, Stop};

/// The cost of following one edge, in the units of work that `Meter::poll` counts. It is high
/// enough that the limits are checked every few milliseconds, even when each edge adds two path
/// counts of a million bits.
const STEPS_PER_EDGE: usize = 128;

/// Finds all the cheapest paths from any of `starts` to a solved state, within 1 GiB.
///
/// [`AllPaths`] has the details, and takes a heuristic and other limits.
///
/// ```
/// use gridplay::search;
///
/// let corner = search::puzzle(|&(x, y): &(u32, u32)| [(x + 1, y), (x, y + 1)], |&at| at == (2, 1));
/// let paths = search::cheapest_paths(&corner, [(0, 0)]).into_result()?;
/// assert_eq!((paths.cost(), paths.count()?, paths.states().len()), (3, 3.into(), 6));
/// assert!(paths.iter()?.any(|path| path.states() == [(0, 0), (1, 0), (1, 1), (2, 1)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cheapest_paths<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    starts: impl IntoIterator<Item = P::State>,
) -> Outcome<CheapestPaths<P::State, P::Move>> {
    AllPaths::new().cheapest(puzzle, starts, NoEstimate)
}

/// Counts the paths of any cost from any of `starts` to a solved state, within 1 GiB. It expands
/// each state once, however many paths there are.
///
/// [`AllPaths`] has the details, and takes other limits.
///
/// ```
/// use gridplay::search::{self, Cycle};
///
/// let stairs = search::puzzle(|&left: &u32| left.saturating_sub(2)..left, |&left| left == 0);
/// assert_eq!(search::count_paths(&stairs, [80]).into_result()?, 37_889_062_373_143_906);
///
/// let ring = search::puzzle(|&at: &u32| [(at + 1) % 5, (at + 4) % 5], |&at| at == 0);
/// assert_eq!(search::count_paths(&ring, [2]).unsolvable(), Some(Cycle));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn count_paths<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    starts: impl IntoIterator<Item = P::State>,
) -> Outcome<Count, Cycle> {
    AllPaths::new().count(puzzle, starts)
}

/// The number of paths is infinite, because a cycle lies on a path to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[error("a cycle makes the number of paths infinite")]
pub struct Cycle;

impl Reason for Cycle {
    fn claim(&self) -> String {
        self.to_string()
    }
}

/// The searches for all paths, with options.
///
/// A path ends at its first solved state. Two moves between the same states make two paths. The
/// searches keep every state that they meet, and give no partial answer when stopped.
///
/// ```
#[doc = include_str!("../doc_games/fare.txt")]
/// // The tickets of `astar`'s example: two for a week and two for a day, in any order.
/// let outcome = gridplay::search::AllPaths::new().cheapest(&Fare, [16], |left: &u64| 2 * left);
/// assert_eq!(outcome.solved().unwrap().count(), Ok(6.into()));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AllPaths {
    limits: Limits,
}

impl AllPaths {
    /// A search within 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Bounds each call. The only default is 1 GiB of memory.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Finds all the cheapest paths, if the [`Heuristic`] is admissible.
    pub fn cheapest<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
        heuristic: impl Heuristic<P>,
    ) -> Outcome<CheapestPaths<P::State, P::Move>> {
        self.cheapest_with_progress(puzzle, starts, heuristic, |_| {})
    }

    /// As [`cheapest`](Self::cheapest), and tells `progress` how far it has come.
    pub fn cheapest_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
        heuristic: impl Heuristic<P>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<CheapestPaths<P::State, P::Move>> {
        let frontier = Frontier::new(puzzle, heuristic, start_meter(&self.limits));
        match search(frontier, starts, |cost| cost, Reporter::new(progress)) {
            Ok(paths) if paths.goals.is_empty() => Outcome::Unsolvable(()),
            ending => ending.map_or_else(Outcome::from, Outcome::Solved),
        }
    }

    /// Counts the paths of any cost.
    pub fn count<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Outcome<Count, Cycle> {
        self.count_with_progress(puzzle, starts, |_| {})
    }

    /// As [`count`](Self::count), and tells `progress` how far it has come.
    pub fn count_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Count, Cycle> {
        let frontier = Frontier::new(puzzle, NoEstimate, start_meter(&self.limits));
        match search(frontier, starts, |_| 0, Reporter::new(progress)) {
            Ok(paths) => paths.count.map_or_else(Outcome::Unsolvable, Outcome::Solved),
            Err(stop) => stop.into(),
        }
    }
}

/// Finds all cheapest paths. `weigh` maps each move's cost to the cost used in the search: the
/// identity, or zero to make every path a cheapest one.
fn search<P: Puzzle<State: Eq + Hash>>(
    mut frontier: Frontier<'_, P, impl Heuristic<P>>,
    starts: impl IntoIterator<Item = P::State>,
    weigh: impl Fn(u64) -> u64,
    mut reporter: Reporter<impl FnMut(&Progress)>,
) -> Result<CheapestPaths<P::State, P::Move>, Stop> {
    frontier.add_starts(starts)?;
    let starts = frontier.lists.visited.len();
    let mut graph = Predecessors { edges: Vec::new(), newest: Vec::new() };
    let mut goals = Vec::new();
    let mut least = u64::MAX;
    while let Some((id, estimate)) = frontier.close_next()? {
        let node = &frontier.lists.visited[id];
        let cost = node.label.cost;
        if cost.saturating_add(estimate) > least {
            break;
        } else if frontier.lists.rules.is_solved(&node.state) {
            // A cheaper goal can be found after a dearer one only if the heuristic overestimates.
            if mem::replace(&mut least, cost) > cost {
                goals.clear();
            }
            frontier.meter.poll(USER_CALL)?;
            frontier.meter.reserve(&mut goals, 1)?;
            goals.push(id);
        } else {
            frontier.expand_now(id, estimate, &weigh, |to, mv, is_cheaper, meter| {
                graph.add(id, to, mv, is_cheaper, meter)
            })?;
            reporter.offer(frontier.progress());
        }
    }
    let visited = frontier.lists.visited;
    let mut meter = frontier.meter;
    let (states, mut exits) = graph.leading_to(&goals, visited.len(), &mut meter)?;
    let count = graph.count_paths(&goals, starts, &mut exits, &mut meter)?;
    let count = if exits.iter().all(|&left| left == 0) { Ok(count) } else { Err(Cycle) };
    Ok(CheapestPaths { visited, graph, starts, goals, states, cost: least, count })
}

/// The moves that reach each state at its least cost, as a linked list for each state.
#[derive(Clone)]
struct Predecessors<M> {
    edges: Vec<Edge<M>>,
    /// For each state, the index in `edges` of the head of its linked list of incoming edges.
    /// States past the end of this vector have no edges.
    newest: Vec<u32>,
}

impl<M> Predecessors<M> {
    /// Records a move from `from` into `to`. If the move `is_cheaper` than the earlier edges into
    /// `to`, it replaces them.
    fn add(
        &mut self,
        from: Id,
        to: Id,
        mv: M,
        is_cheaper: bool,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let index = u32::try_from(self.edges.len() + 1).map_err(|_| Stop::Memory)? - 1;
        let lacking = (to as usize + 1).saturating_sub(self.newest.len());
        meter.extend(&mut self.newest, lacking, NO_EDGE)?;
        meter.reserve(&mut self.edges, 1)?;
        let older = mem::replace(&mut self.newest[to as usize], index);
        self.edges.push(Edge { from, mv, older: if is_cheaper { NO_EDGE } else { older } });
        Ok(())
    }

    /// The edges into the state `to`, newest first.
    fn edges_into(&self, to: Id) -> impl Iterator<Item = &Edge<M>> {
        edge_list(self.newest.get(to as usize).copied().unwrap_or(NO_EDGE), &self.edges)
    }

    /// The states that have an edge into `to`, once for each edge.
    fn sources(&self, to: Id) -> impl Iterator<Item = usize> {
        self.edges_into(to).map(|edge| edge.from as usize)
    }

    /// Searches backwards from `goals` in a graph of `len` states. Returns the states from which a
    /// goal can be reached, and each state's out-degree, counting only edges to such states.
    fn leading_to(
        &self,
        goals: &[Id],
        len: Id,
        meter: &mut Meter,
    ) -> Result<(Vec<Id>, Vec<u32>), Stop> {
        let mut exits = Vec::new();
        meter.extend(&mut exits, len as usize, 0)?;
        meter.charge(len as usize * size_of::<Id>())?;
        let mut states = goals.to_vec();
        let mut searched = 0;
        while let Some(&to) = states.get(searched) {
            searched += 1;
            for from in self.sources(to) {
                meter.poll(STEPS_PER_EDGE)?;
                states.extend((exits[from] == 0).then_some(from as Id));
                exits[from] += 1;
            }
        }
        Ok((states, exits))
    }

    /// Counts the paths from the start states, whose ids are below `starts`, to the goals, by
    /// Kahn's algorithm. `exits` holds each state's out-degree and is decremented for each edge
    /// followed, so a non-zero entry afterwards shows a cycle.
    fn count_paths(
        &self,
        goals: &[Id],
        starts: Id,
        exits: &mut [u32],
        meter: &mut Meter,
    ) -> Result<Count, Stop> {
        let mut ways = Vec::new();
        meter.extend(&mut ways, exits.len(), Count::default())?;
        goals.iter().for_each(|&goal| ways[goal as usize] = 1.into());
        let mut ready = VecDeque::from(goals.to_vec());
        let mut total = Count::default();
        let mut counts_made = exits.len();
        while let Some(to) = ready.pop_front() {
            // A state's path count is freed once it has been added to its predecessors' counts,
            // since all the big integers together may take quadratic memory.
            let onward = mem::take(&mut ways[to as usize]);
            if to < starts {
                total += &onward;
            }
            for from in self.sources(to) {
                counts_made += 1;
                meter.poll(STEPS_PER_EDGE)?;
                meter.check_states_fit::<Count>(counts_made)?;
                ways[from] += &onward;
                exits[from] -= 1;
                ready.extend((exits[from] == 0).then_some(from as Id));
            }
        }
        Ok(total)
    }
}

/// All the cheapest paths, as found by [`cheapest_paths`]. `S` is the state type and `M` the move
/// type.
#[derive(Clone)]
pub struct CheapestPaths<S, M> {
    visited: Visited<S, M, Label>,
    graph: Predecessors<M>,
    /// The number of start states, which have the lowest ids.
    starts: Id,
    goals: Vec<Id>,
    /// The states that lie on a cheapest path.
    states: Vec<Id>,
    cost: u64,
    count: Result<Count, Cycle>,
}

impl<S: Clone, M: Copy> CheapestPaths<S, M> {
    /// The cost of each path.
    pub const fn cost(&self) -> u64 {
        self.cost
    }

    /// The number of paths.
    ///
    /// # Errors
    ///
    /// There are infinitely many paths, because they can go round a cycle of moves that cost
    /// nothing.
    pub fn count(&self) -> Result<Count, Cycle> {
        self.count.clone()
    }

    /// The states that lie on any of the paths, each once.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> {
        self.states.iter().map(|&id| &self.visited[id].state)
    }

    /// The paths, each made when it is asked for, in time linear in its length.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn iter(&self) -> Result<impl Iterator<Item = Trail<S, M>>, Cycle> {
        self.count()?;
        Ok(self.goals.iter().flat_map(|&goal| self.paths_to(goal)))
    }

    /// Enumerates the paths to `goal` by a depth-first search backwards. Every state was reached
    /// from a start, so there is no dead end.
    fn paths_to(&self, goal: Id) -> impl Iterator<Item = Trail<S, M>> {
        let mut edges: Vec<&Edge<M>> = Vec::new();
        let mut next = Some(goal);
        iter::from_fn(move || {
            let at = next?;
            let trail = (at < self.starts).then(|| {
                let ids = edges.iter().rev().map(|edge| edge.from).chain([goal]);
                let states = ids.map(|id| self.visited[id].state.clone()).collect();
                let moves = edges.iter().rev().map(|edge| edge.mv).collect();
                Trail { states, moves, cost: self.cost }
            });
            let mut untried = self.graph.edges_into(at).next();
            while untried.is_none()
                && let Some(tried) = edges.pop()
            {
                untried = self.graph.edges.get(tried.older as usize);
            }
            edges.extend(untried);
            next = untried.map(|edge| edge.from);
            Some(trail)
        })
        .flatten()
    }
}

impl<S, M> fmt::Debug for CheapestPaths<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("CheapestPaths");
        fields.field("cost", &self.cost).field("count", &self.count).finish_non_exhaustive()
    }
}
