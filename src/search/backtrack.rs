//! Backtracking: depth-first search on an explicit stack.

use std::fmt;
use std::iter::FusedIterator;

use super::defaults::{DEFAULT_NODES, start_meter};
use super::path::Path;
use super::progress::{Progress, Reporter, outcome_of};
use super::walk::Walk;
use crate::core::meter::Meter;
use crate::{Count, Limits, Never, Outcome, Puzzle, Stop};

/// Finds the first solution depth first, within ten million nodes and 1 GiB.
///
/// [`Backtrack`] has the details, takes other limits, and lists or counts all solutions.
///
/// ```
#[doc = include_str!("doc_games/fare.txt")]
/// // Cover 13 days in any way with tickets, each for a day or a week.
/// let path = gridplay::search::backtrack(&Fare, &13).solved().unwrap();
/// assert_eq!(path.moves().iter().sum::<u64>(), 13);
/// ```
pub fn backtrack<P: Puzzle>(puzzle: &P, start: &P::State) -> Outcome<Path<P::State, P::Move>> {
    Backtrack::new().solve(puzzle, start)
}

/// Depth-first search with options.
///
/// It follows [`Puzzle::branches`] in their order, and a path ends at its first solved state. It
/// remembers only the path that it is on: a state that two paths reach is met twice, and a puzzle
/// whose moves can form a cycle needs a [`depth`](Self::depth).
///
/// ```
/// use gridplay::{Puzzle, Rules, Stop, search::Backtrack};
///
/// /// Go down a staircase, one or two steps at a time.
/// struct Stairs;
///
/// impl Rules for Stairs {
///     type State = u32;
///     type Move = u32;
///
///     fn moves(&self, left: &u32, out: &mut Vec<u32>) {
///         out.extend(1..=2.min(*left));
///     }
///
///     fn apply(&self, left: &mut u32, steps: u32) {
///         *left -= steps;
///     }
/// }
///
/// impl Puzzle for Stairs {
///     fn is_solved(&self, left: &u32) -> bool {
///         *left == 0
///     }
/// }
///
/// assert_eq!(Backtrack::new().count(&Stairs, &10).solved(), Some(89.into()));
///
/// // One way takes five moves, and the search says that it has left longer ones untried.
/// let mut short = Backtrack::new().depth(5).solutions(&Stairs, &10);
/// assert_eq!(short.next().unwrap()?.moves(), [2; 5]);
/// assert_eq!(short.next(), Some(Err(Stop::Depth)));
/// # Ok::<(), Stop>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Backtrack {
    limits: Limits,
    depth: Option<usize>,
}

impl Backtrack {
    /// A search to any depth, within ten million nodes and 1 GiB.
    pub const fn new() -> Self {
        Self { limits: Limits::new(), depth: None }
    }

    /// Bounds each call. The defaults are ten million nodes and 1 GiB.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Follows no path beyond this many moves. This lifts the default bound on nodes. A search that
    /// has tried every path within this depth, and had to cut one short, ends with [`Stop::Depth`].
    pub const fn depth(mut self, moves: usize) -> Self {
        self.depth = Some(moves);
        self
    }

    /// Finds the first solution. A stopped search gives no partial answer.
    pub fn solve<P: Puzzle>(
        &self,
        puzzle: &P,
        start: &P::State,
    ) -> Outcome<Path<P::State, P::Move>> {
        self.solve_with_progress(puzzle, start, |_| {})
    }

    /// As [`solve`](Self::solve), and tells `progress` how far it has come.
    pub fn solve_with_progress<P: Puzzle>(
        &self,
        puzzle: &P,
        start: &P::State,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Path<P::State, P::Move>> {
        let mut search = self.solutions(puzzle, start);
        let ending = search.advance(&mut Reporter::new(progress));
        outcome_of(ending.map(|is_found| is_found.then(|| search.path())))
    }

    /// Yields every solution, finding each when it is asked for. The limits cover the whole
    /// iteration.
    pub fn solutions<'a, P: Puzzle>(&self, puzzle: &'a P, start: &P::State) -> Solutions<'a, P> {
        Solutions {
            walk: Walk::new(puzzle, start),
            meter: start_meter(&self.limits.or_nodes_unless(self.depth.is_some(), DEFAULT_NODES)),
            max_depth: self.depth.unwrap_or(usize::MAX),
            path: Vec::new(),
            untried: Vec::new(),
            branches: Vec::new(),
            found: 0,
            has_cut_a_path: false,
            is_unexamined: true,
        }
    }

    /// Counts the solutions. A stopped search gives the count so far.
    pub fn count<P: Puzzle>(&self, puzzle: &P, start: &P::State) -> Outcome<Count, Never> {
        self.count_with_progress(puzzle, start, |_| {})
    }

    /// As [`count`](Self::count), and tells `progress` how far it has come.
    pub fn count_with_progress<P: Puzzle>(
        &self,
        puzzle: &P,
        start: &P::State,
        progress: impl FnMut(&Progress),
    ) -> Outcome<Count, Never> {
        let mut search = self.solutions(puzzle, start);
        let mut reporter = Reporter::new(progress);
        loop {
            match search.advance(&mut reporter) {
                Ok(true) => {}
                Ok(false) => return Outcome::Solved(search.found.into()),
                Err(reason) => return Outcome::Stopped { reason, best: Some(search.found.into()) },
            }
        }
    }
}

/// The iterator of [`Backtrack::solutions`]. If a limit or the depth stops the search, the iterator
/// yields one `Err` and ends.
#[must_use = "iterators are lazy"]
pub struct Solutions<'a, P: Puzzle> {
    walk: Walk<'a, P>,
    meter: Meter,
    max_depth: usize,
    path: Vec<P::Move>,
    /// A stack of the branches still to try, each with the depth of the state that it starts from.
    untried: Vec<(usize, P::Move)>,
    branches: Vec<P::Move>,
    found: u64,
    /// Whether the depth limit has kept the search from following some branch.
    has_cut_a_path: bool,
    /// Whether the current state still has to be tested for a solution and expanded.
    is_unexamined: bool,
}

impl<P: Puzzle> Solutions<'_, P> {
    /// Continues the search to the next solved state, and returns whether there is one.
    fn advance(&mut self, reporter: &mut Reporter<impl FnMut(&Progress)>) -> Result<bool, Stop> {
        loop {
            if std::mem::take(&mut self.is_unexamined) {
                if self.walk.rules.is_solved(&self.walk.state) {
                    self.found += 1;
                    return Ok(true);
                }
                self.expand()?;
            }
            let Some((depth, mv)) = self.untried.pop() else {
                return if self.has_cut_a_path { Err(Stop::Depth) } else { Ok(false) };
            };
            for played in self.path.drain(depth..).rev() {
                self.walk.leave(played);
            }
            self.walk.enter(mv, &mut self.meter)?;
            self.path.push(mv);
            self.is_unexamined = true;
            let progress = Progress::at(self.meter.nodes(), self.path.len());
            reporter.offer(Progress { solutions: self.found, ..progress });
        }
    }

    fn expand(&mut self) -> Result<(), Stop> {
        let depth = self.path.len();
        if depth < self.max_depth {
            self.walk.rules.branches(&self.walk.state, &mut self.branches);
            self.meter.reserve(&mut self.path, 1)?;
            self.meter.reserve(&mut self.untried, self.branches.len())?;
            self.untried.extend(self.branches.drain(..).rev().map(|mv| (depth, mv)));
        } else if !self.has_cut_a_path {
            self.walk.rules.branches(&self.walk.state, &mut self.branches);
            self.has_cut_a_path = !self.branches.is_empty();
            self.branches.clear();
        }
        Ok(())
    }

    fn path(&self) -> Path<P::State, P::Move> {
        Path { moves: self.path.clone(), state: self.walk.state.clone() }
    }
}

impl<P: Puzzle> Iterator for Solutions<'_, P> {
    type Item = Result<Path<P::State, P::Move>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let stop = if self.untried.is_empty() { Ok(()) } else { self.meter.resume() };
        match stop.and_then(|()| self.advance(&mut Reporter::new(|_: &Progress| {}))) {
            Ok(found) => found.then(|| Ok(self.path())),
            Err(stop) => {
                self.untried.clear();
                self.has_cut_a_path = false;
                Some(Err(stop))
            }
        }
    }
}

impl<P: Puzzle> FusedIterator for Solutions<'_, P> {}

impl<P: Puzzle> fmt::Debug for Solutions<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Solutions");
        fields.field("found", &self.found).field("path", &self.path).finish_non_exhaustive()
    }
}
