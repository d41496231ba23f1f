//! The iterations of IDA\*.

use std::hash::Hash;
use std::hint::select_unpredictable;

use super::path_set::{PathSet, put};
use crate::core::meter::{Meter, USER_CALL};
use crate::core::traits::Child;
use crate::search::path::{Path, Route};
use crate::search::progress::{Progress, Reporter};
use crate::search::walk::after;
use crate::{Heuristic, Puzzle, Rules, Stop};

type RouteOf<R> = Route<<R as Rules>::State, <R as Rules>::Move>;

/// A child within the cost bound that has yet to be expanded, `depth` moves from the start.
struct Untried<S, M> {
    state: S,
    mv: M,
    depth: usize,
    cost: u64,
    estimate: u64,
}

pub(super) struct Search<'a, P: Puzzle, H> {
    puzzle: &'a P,
    heuristic: H,
    meter: Meter,
    /// The greatest f-value (cost so far plus heuristic estimate) that the current iteration
    /// searches.
    bound: u64,
    /// The least f-value seen that exceeds `bound`. It becomes the bound of the next iteration.
    next_bound: u64,
    path: PathSet<P::State, P::Move>,
    /// The depth-first stack, of which the first `waiting` entries are in use. Every child is
    /// written to the top, but `waiting` grows only for a child within the bound, which avoids an
    /// unpredictable branch.
    untried: Vec<Untried<P::State, P::Move>>,
    waiting: usize,
    moves: Vec<P::Move>,
}

impl<'a, P: Puzzle<State: Eq + Hash>, H: Heuristic<P>> Search<'a, P, H> {
    pub(super) fn new(puzzle: &'a P, heuristic: H, meter: Meter) -> Self {
        Self {
            puzzle,
            heuristic,
            meter,
            bound: 0,
            next_bound: u64::MAX,
            path: PathSet::new(),
            untried: Vec::new(),
            waiting: 0,
            moves: Vec::new(),
        }
    }

    /// Repeats the depth-first search with a rising cost bound, until a solution is found or the
    /// bound cuts off no path.
    pub(super) fn deepen(
        &mut self,
        start: &P::State,
        reporter: &mut Reporter<impl FnMut(&Progress)>,
    ) -> Result<Option<RouteOf<P>>, Stop> {
        if self.puzzle.is_solved(start) {
            return Ok(Some(Route::new(Path { moves: Vec::new(), state: start.clone() }, 0, 0)));
        }
        let estimate = self.heuristic.estimate(self.puzzle, start);
        self.bound = estimate;
        while self.bound < u64::MAX {
            self.path.branch_off(0, start, None, &mut self.meter)?;
            self.expand(0, 0, estimate)?;
            while let Some(top) = self.waiting.checked_sub(1) {
                self.waiting = top;
                let Untried { ref state, mv, depth, cost, estimate } = self.untried[top];
                if !self.path.branch_off(depth, state, Some(mv), &mut self.meter)? {
                    self.meter.poll(USER_CALL)?;
                } else if self.puzzle.is_solved(state) {
                    return Ok(Some(Route::new(self.path.to(depth), cost, self.meter.nodes())));
                } else {
                    self.expand(depth, cost, estimate)?;
                }
                reporter.offer(self.progress(depth));
            }
            self.bound = std::mem::replace(&mut self.next_bound, u64::MAX);
        }
        Ok(None)
    }

    #[inline]
    pub(super) fn progress(&self, depth: usize) -> Progress {
        Progress { lower_bound: self.bound, ..Progress::at(self.meter.nodes(), depth) }
    }

    /// Takes the state at `depth` on the current path, and pushes those of its children whose
    /// f-values are within the bound. `cost` and `estimate` are that state's g-value and h-value.
    #[inline(always)]
    fn expand(&mut self, depth: usize, cost: u64, estimate: u64) -> Result<(), Stop> {
        let from = self.path.state(depth);
        let grandparent = self.path.state(depth.saturating_sub(1));
        let successors = self.puzzle.successors(from);
        let has_successors = successors.is_some();
        self.moves.clear();
        if !has_successors {
            self.puzzle.moves(from, &mut self.moves);
        }
        // The first move must end up on top of the stack. So moves are applied in reverse, and
        // children that come from `Rules::successors` are reversed after they have been pushed.
        let applied = self.moves.iter().rev().map(|&mv| Child {
            mv,
            state: after(self.puzzle, from, mv),
            cost: None,
        });
        // Local copies stay in registers across the calls of the user's code.
        let nodes = self.meter.nodes();
        let bound = self.bound;
        let mut next_bound = self.next_bound;
        let mut waiting = self.waiting;
        for child in successors.into_iter().flatten().chain(applied) {
            self.meter.tick()?;
            // Parent pruning: skip the move back to the previous state, the commonest cycle, before
            // paying for its estimate.
            if child.state == *grandparent {
                continue;
            }
            let cost = cost.saturating_add(child.cost(self.puzzle, from));
            let Child { mv, state, .. } = child;
            let estimate = self.heuristic.estimate_after(self.puzzle, &state, mv, estimate);
            let total = cost.saturating_add(estimate);
            let child = Untried { state, mv, depth: depth + 1, cost, estimate };
            put(&mut self.untried, waiting, child, &mut self.meter)?;
            self.meter
                .check_states_fit::<P::State>(self.path.states_held() + self.untried.len())?;
            waiting += usize::from(total <= bound);
            next_bound = next_bound.min(select_unpredictable(total <= bound, u64::MAX, total));
        }
        if has_successors {
            self.untried[self.waiting..waiting].reverse();
        }
        self.next_bound = next_bound;
        self.waiting = waiting;
        // A state without moves adds nothing to the node count, but listing its moves still ran the
        // user's code, so check the limits here.
        if self.meter.nodes() == nodes { self.meter.poll(USER_CALL) } else { Ok(()) }
    }
}
