//! Plain depth-first backtracking, one piece at a time, for puzzles of any size.

use std::ops::Range;
use std::sync::Arc;

use super::engine::{Engine, Halt, charge_nodes, work_quantum};
use super::plan::{Path, Plan, Step};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, EdgeId};

/// The most candidates that a step compares when it looks for the piece type with the most copies
/// left. The cap keeps the cost of a step constant.
const MAX_COMPARED: usize = 64;

/// The candidate pieces that the search has yet to try in one cell, as two ranges of index entries.
/// The search may start in the middle of a cell's candidates: the first range runs from there to
/// the end, and the second wraps round to those before it.
type Untried = [Range<u32>; 2];

#[derive(Debug)]
pub(super) struct Dfs {
    pub(super) plan: Arc<Plan>,
    index: Arc<CandidateIndex>,
    /// For each cell, the edges that its piece must have. The cell order is fixed, so a step reads
    /// only what earlier steps wrote, and backtracking need not undo these writes.
    wanted: Vec<[EdgeId; 4]>,
    /// The number of unplaced pieces of each type.
    stock: Vec<u32>,
    pub(super) choices: Vec<Choice>,
    /// The untried candidates at each depth, from the root of the subtree being searched down to
    /// the current depth.
    stack: Vec<Untried>,
    /// Whether each step first tries the piece type with the most copies left. This value ordering
    /// keeps a variety of types available for the last cells.
    pub(super) prefers_plentiful: bool,
    /// The depth at which the search reports [`Halt::Found`]: that of a full board, or less when it
    /// lists the roots of subtrees for threads to share.
    goal: usize,
    /// Whether the search has reached the goal depth and has not yet reported that.
    has_arrived: bool,
    /// The partial solution with the most pieces that the search has reached so far.
    fullest: Path,
    /// The number of leading choices that the current path, `choices`, shares with the deepest path
    /// so far, `fullest`. When the current path becomes the deepest, only the rest is copied.
    common_prefix: usize,
}

impl Dfs {
    pub(super) fn new(
        plan: &Arc<Plan>,
        index: &Arc<CandidateIndex>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let steps = plan.steps.len();
        Ok(Self {
            plan: plan.clone(),
            index: index.clone(),
            wanted: plan.wanted_edges(meter)?,
            stock: plan.stock(),
            choices: Vec::with_capacity(steps),
            stack: Vec::with_capacity(steps + 1),
            prefers_plentiful: false,
            goal: steps,
            has_arrived: false,
            fullest: Path::new(plan),
            common_prefix: 0,
        })
    }

    pub(super) fn bytes(compiled: &Compiled) -> usize {
        compiled.puzzle.size().area() * (size_of::<[EdgeId; 4]>() + size_of::<Untried>() + 3 * 4)
    }

    /// Restarts the search with a depth limit, so that it finds every way to fill the first `steps`
    /// cells.
    pub(super) fn begin_prefixes(&mut self, steps: usize) {
        self.goal = steps;
        self.begin(&[]);
    }

    /// Pushes the candidates for the next cell on the stack, or an empty list at the goal depth.
    #[inline]
    fn open(&mut self) {
        self.has_arrived = self.choices.len() == self.goal;
        let step = self.plan.steps.get(self.choices.len()).filter(|_| !self.has_arrived);
        self.stack.push(step.map_or([0..0, 0..0], |&step| self.candidates(step)));
    }

    #[inline]
    fn candidates(&self, step: Step) -> Untried {
        let Range { start, end } = self.index.lookup(step.query, &self.wanted[step.cell as usize]);
        let best = self.prefers_plentiful.then(|| self.most_plentiful(step, start..end));
        let first = best.flatten().unwrap_or(start);
        [first..end, start..first]
    }

    /// Chooses the candidate to try first in the cell of `step`: of those that fit, the one whose
    /// piece type has the most copies left. Ties go to the earliest. `entries` is a range of the
    /// candidate index, of which only the first [`MAX_COMPARED`] are compared.
    fn most_plentiful(&self, step: Step, entries: Range<u32>) -> Option<u32> {
        let mut best = (0, None);
        for entry in entries.take(MAX_COMPARED) {
            let copies = self.stock[self.index.piece_type(entry)];
            if copies > best.0 && self.fit(step, entry).is_some() {
                best = (copies, Some(entry));
            }
        }
        best.1
    }

    /// The piece type and orientation at position `entry` of the candidate index. Returns `None`
    /// unless that piece fits the border and the filled neighbours in the cell that `step` fills.
    #[inline(always)]
    fn fit(&self, step: Step, entry: u32) -> Option<Choice> {
        let compiled = &*self.plan.compiled;
        let choice = self.index.choice(compiled, step.query, entry);
        let fits = compiled.admits(choice, step.rim)
            && step.query.matches(compiled.edges(choice), &self.wanted[step.cell as usize]);
        fits.then_some(choice)
    }

    /// Advances through the untried candidates of the current step to the next one that is unplaced
    /// and fits. Adds one to `effort` for each candidate examined.
    #[inline]
    fn next_fit(&self, [first, rest]: &mut Untried, effort: &mut usize) -> Option<Choice> {
        let step = *self.plan.steps.get(self.choices.len())?;
        loop {
            let entry = first.next().or_else(|| rest.next())?;
            *effort += 1;
            if self.stock[self.index.piece_type(entry)] > 0
                && let Some(choice) = self.fit(step, entry)
            {
                return Some(choice);
            }
        }
    }

    #[inline]
    fn lay(&mut self, choice: Choice) {
        let compiled = &*self.plan.compiled;
        let step = self.plan.steps[self.choices.len()];
        let edges = compiled.edges(choice);
        for side in step.open.iter() {
            let neighbour = compiled.puzzle.frame().neighbour_index(step.cell as usize, side);
            self.wanted[neighbour][side.opposite() as usize] =
                compiled.ids.mate(edges[side as usize]);
        }
        self.stock[choice.number()] -= 1;
        self.choices.push(choice);
        if self.choices.len() > self.fullest.choices.len() {
            self.fullest.choices.truncate(self.common_prefix);
            self.fullest.choices.extend_from_slice(&self.choices[self.common_prefix..]);
            self.common_prefix = self.choices.len();
        }
    }

    #[inline]
    fn undo(&mut self) {
        if let Some(choice) = self.choices.pop() {
            self.stock[choice.number()] += 1;
            self.common_prefix = self.common_prefix.min(self.choices.len());
        }
    }
}

impl Engine for Dfs {
    fn begin(&mut self, prefix: &[Choice]) {
        while !self.choices.is_empty() {
            self.undo();
        }
        prefix.iter().for_each(|&choice| self.lay(choice));
        self.stack.clear();
        self.open();
    }

    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        let allowed = work_quantum(meter);
        let mut effort = 0;
        let mut nodes = 0;
        let halt = loop {
            if std::mem::take(&mut self.has_arrived) {
                break Halt::Found;
            }
            if effort >= allowed {
                break Halt::Paused;
            }
            let Some(mut untried) = self.stack.pop() else { break Halt::Exhausted };
            if let Some(choice) = self.next_fit(&mut untried, &mut effort) {
                self.stack.push(untried);
                self.lay(choice);
                self.open();
                nodes += 1;
            } else {
                self.undo();
                effort += 1;
            }
        };
        charge_nodes(halt, nodes, meter)
    }

    fn path(&self) -> Path {
        Path { plan: self.plan.clone(), choices: self.choices.clone() }
    }

    fn fullest(&self) -> &Path {
        &self.fullest
    }
}
