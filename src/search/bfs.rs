//! Breadth-first search.

use std::hash::Hash;

use super::bidirectional;
use super::defaults::start_meter;
use super::path::{Path, Trail};
use super::progress::{Progress, Reporter, outcome_of};
use super::visited::{Batch, Node, Visited};
use super::walk::{Halt, each_child};
use crate::core::meter::{Meter, USER_CALL};
use crate::{Limits, Outcome, Puzzle, Rules, Stop};

/// Finds the fewest moves from `start` to a solved state, within 1 GiB.
///
/// It tries all legal moves, since [`Puzzle::branches`] need not keep the shortest way. The
/// [module's example](super) shows it at work, and [`Bfs`] takes other limits.
///
/// ```
#[doc = include_str!("doc_games/fare.txt")]
/// // Cover 13 days with the fewest tickets, each for a day or a week.
/// let path = gridplay::search::bfs(&Fare, &13).solved().unwrap();
/// assert_eq!(path.moves().len(), 7);
/// ```
pub fn bfs<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
) -> Outcome<Path<P::State, P::Move>> {
    Bfs::new().solve(puzzle, start)
}

/// Finds the fewest moves from any of `starts` to any of `goals` by searching from both ends,
/// within 1 GiB.
///
/// The search from the goals follows `reverse`, which must lead from each state to exactly its
/// predecessors under `rules`. Where every move can be undone, pass `rules` again.
///
/// Where the number of states grows exponentially with depth, it visits about the square root of
/// the number that [`bfs`] visits. [`Bfs::solve_between`] takes other limits.
///
/// ```
/// use gridplay::search;
///
/// let leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
/// let knight = search::rules(|&(x, y): &(i32, i32)| leaps.map(|(dx, dy)| (x + dx, y + dy)));
/// let trail = search::bidirectional_bfs(&knight, &knight, [(0, 0)], [(7, 7)]).solved().unwrap();
/// assert_eq!(trail.moves().len(), 6);
///
/// let up = search::rules(|&n: &i32| [n + 1, n + 7]);
/// let down = search::rules(|&n: &i32| [n - 1, n - 7]);
/// assert_eq!(search::bidirectional_bfs(&up, &down, [0], [20]).solved().unwrap().cost(), 8);
/// ```
pub fn bidirectional_bfs<R: Rules<State: Eq + Hash>>(
    rules: &R,
    reverse: &impl Rules<State = R::State, Move = R::Move>,
    starts: impl IntoIterator<Item = R::State>,
    goals: impl IntoIterator<Item = R::State>,
) -> Outcome<Trail<R::State, R::Move>> {
    Bfs::new().solve_between(rules, reverse, starts, goals)
}

/// Breadth-first search with options.
///
/// It counts moves, whatever they [cost](crate::Rules::cost_of_move). It keeps every state
/// that it meets, with the move that led to it and about 20 bytes more.
///
/// ```
/// # use gridplay::{Puzzle, Rules};
/// # struct Endless;
/// # impl Rules for Endless {
/// #     type State = u64;
/// #     type Move = u64;
/// #     fn moves(&self, _: &u64, out: &mut Vec<u64>) { out.extend([1, 2]) }
/// #     fn apply(&self, sum: &mut u64, step: u64) { *sum += step }
/// # }
/// # impl Puzzle for Endless { fn is_solved(&self, _: &u64) -> bool { false } }
/// use gridplay::{Limits, Stop, search::Bfs};
///
/// let outcome = Bfs::new().limits(Limits::new().memory(1 << 20)).solve(&Endless, &0);
/// assert_eq!(outcome.stopped(), Some(Stop::Memory));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Bfs {
    limits: Limits,
}

impl Bfs {
    /// A search within 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new() }
    }

    /// Bounds each call. The only default is 1 GiB of memory.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Finds the fewest moves from `start` to a solved state. A stopped search gives no partial
    /// answer.
    pub fn solve<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
    ) -> Outcome<Path<P::State, P::Move>> {
        self.solve_with_progress(puzzle, start, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come.
    pub fn solve_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        start: &P::State,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Path<P::State, P::Move>> {
        outcome_of(search(puzzle, [start.clone()], &self.limits, progress, Visited::path))
    }

    /// Finds the fewest moves from any of `starts` to a solved state, and the states on the way.
    pub fn solve_from<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Outcome<Trail<P::State, P::Move>> {
        self.solve_from_with_progress(puzzle, starts, |_| {})
    }

    /// As [`solve_from`](Self::solve_from), and tells `progress` how far it has come.
    pub fn solve_from_with_progress<P: Puzzle<State: Eq + Hash>>(
        &self,
        puzzle: &P,
        starts: impl IntoIterator<Item = P::State>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Trail<P::State, P::Move>> {
        let trail = |visited: &Visited<_, _>, last: &_| visited.trail(last, 0).priced(puzzle);
        outcome_of(search(puzzle, starts, &self.limits, progress, trail))
    }

    /// Finds the fewest moves from any of `starts` to any of `goals`, as [`bidirectional_bfs`]
    /// does.
    ///
    /// If the sides meet by a step of `reverse` that no move of `rules` mirrors, the search ends
    /// with [`Stop::GaveUp`].
    pub fn solve_between<R: Rules<State: Eq + Hash>>(
        &self,
        rules: &R,
        reverse: &impl Rules<State = R::State, Move = R::Move>,
        starts: impl IntoIterator<Item = R::State>,
        goals: impl IntoIterator<Item = R::State>,
    ) -> Outcome<Trail<R::State, R::Move>> {
        self.solve_between_with_progress(rules, reverse, starts, goals, |_| {})
    }

    /// As [`solve_between`](Self::solve_between), and tells `progress` how far it has come.
    pub fn solve_between_with_progress<R: Rules<State: Eq + Hash>>(
        &self,
        rules: &R,
        reverse: &impl Rules<State = R::State, Move = R::Move>,
        starts: impl IntoIterator<Item = R::State>,
        goals: impl IntoIterator<Item = R::State>,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Trail<R::State, R::Move>> {
        let search = bidirectional::Search::new(start_meter(&self.limits), Reporter::new(progress));
        outcome_of(search.run(rules, reverse, starts, goals))
    }
}

/// Searches breadth first, and returns `answer` applied to the first solved node. `Visited` stores
/// states in order of discovery, so it also serves as the queue.
fn search<P: Puzzle<State: Eq + Hash>, T>(
    puzzle: &P,
    starts: impl IntoIterator<Item = P::State>,
    limits: &Limits,
    progress: impl FnMut(&Progress),
    answer: impl FnOnce(&Visited<P::State, P::Move>, &Node<P::State, P::Move>) -> T,
) -> Result<Option<T>, Stop> {
    let mut meter = start_meter(limits);
    let mut visited = Visited::new();
    for start in starts {
        if puzzle.is_solved(&start) {
            return Ok(Some(answer(&visited, &Node::start(start, ()))));
        }
        meter.poll(USER_CALL)?;
        visited.insert(puzzle, Node::start(start, ()), &mut meter)?;
    }
    let mut reporter = Reporter::new(progress);
    let mut moves = Vec::new();
    let mut batch = Batch::new();
    let mut layer = 0..visited.len();
    let mut depth = 0;
    while !layer.is_empty() {
        depth += 1;
        for parent in layer.clone() {
            let from = &visited[parent];
            let grandparent = &visited[from.parent].state;
            let ending = each_child(puzzle, &from.state, &mut moves, &mut meter, |child, meter| {
                if puzzle.is_solved(&child.state) {
                    return Err(Halt::Found(Node::child(child.state, parent, child.mv, ())));
                }
                // Parent pruning: in a reversible puzzle, most duplicates come from undoing the
                // last move.
                if child.state != *grandparent {
                    let node = Node::child(child.state, parent, child.mv, ());
                    batch.push(node, visited.len(), meter)?;
                }
                Ok(())
            });
            if let Err(halt) = ending {
                return Ok(Some(answer(&visited, &halt.into_found()?)));
            }
            if batch.is_full() || parent + 1 == layer.end {
                flush(puzzle, &mut batch, &mut visited, &mut meter)?;
            }
            reporter.offer(Progress::at(meter.nodes(), depth));
        }
        layer = layer.end..visited.len();
    }
    Ok(None)
}

#[inline(never)]
fn flush<R: Rules<State: Eq + Hash>>(
    rules: &R,
    batch: &mut Batch<R::State, R::Move>,
    visited: &mut Visited<R::State, R::Move>,
    meter: &mut Meter,
) -> Result<(), Stop> {
    for (hash, node) in batch.drain(visited) {
        visited.insert_with(rules, node, |_| hash, meter)?;
    }
    Ok(())
}
