//! Breadth-first search.

use std::hash::Hash;

use super::defaults::start_meter;
use super::path::{Found, Path, verdict};
use super::progress::{Progress, Reporter};
use super::visited::{Batch, Node, Visited};
use super::walk::after;
use crate::core::meter::Meter;
use crate::{Limits, Outcome, Puzzle, Stop};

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

    /// Finds the fewest moves from `start` to a solved state. Stopped, it has no best so far.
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
        if puzzle.is_solved(start) {
            return Outcome::Solved(Path { moves: Vec::new(), state: start.clone() });
        }
        let meter = start_meter(&self.limits);
        search(puzzle, start, meter, Reporter::new(progress)).map_or_else(Outcome::from, verdict)
    }
}

/// The visited states are in the order of arrival, so they are the queue as well.
fn search<P: Puzzle<State: Eq + Hash>>(
    puzzle: &P,
    start: &P::State,
    mut meter: Meter,
    mut reporter: Reporter<impl FnMut(&Progress)>,
) -> Result<Found<P>, Stop> {
    let mut visited = Visited::new();
    visited.insert(Node::start(start.clone(), ()), &mut meter)?;
    let (mut moves, mut batch) = (Vec::new(), Batch::new());
    let (mut layer, mut depth) = (0..1, 0);
    while !layer.is_empty() {
        depth += 1;
        for parent in layer.clone() {
            let from = &visited[parent];
            let grandparent = &visited[from.parent].state;
            moves.clear();
            puzzle.moves(&from.state, &mut moves);
            for &mv in &moves {
                meter.tick()?;
                let state = after(puzzle, &from.state, mv);
                if puzzle.is_solved(&state) {
                    return Ok(Some(visited.path(&Node::child(state, parent, mv, ()))));
                }
                // In a reversible puzzle, most duplicates come from undoing the last move.
                if state != *grandparent {
                    batch.push(state, parent, mv, &mut meter)?;
                    meter.hold_states::<P::State>(visited.len() as usize + batch.len())?;
                }
            }
            if batch.is_full() || parent + 1 == layer.end {
                batch.flush(&mut visited, &mut meter)?;
            }
            reporter.offer(Progress::at(meter.nodes(), depth));
        }
        layer = layer.end..visited.len();
    }
    Ok(None)
}
