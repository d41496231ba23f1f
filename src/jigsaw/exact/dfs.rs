//! Plain backtracking, a piece at a time, for puzzles of any size.

use std::ops::Range;
use std::sync::Arc;

use super::engine::{Engine, Halt, report, slice};
use super::plan::{Path, Plan, Step};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, EdgeId};

/// [`Dfs::prefers_plentiful`] looks at no more candidates than this.
const MAX_COMPARED: usize = 64;

/// The entries of the index that have not been tried in one step: from the most promising to the
/// end, and then those that were passed over.
type Untried = [Range<u32>; 2];

#[derive(Debug)]
pub(super) struct Dfs {
    plan: Arc<Plan>,
    index: Arc<CandidateIndex>,
    /// For each cell, the edges that its piece must have. The order of cells is fixed, so a step
    /// reads only what earlier ones wrote, and nothing needs undoing.
    wanted: Vec<[EdgeId; 4]>,
    stock: Vec<u32>,
    path: Vec<Choice>,
    /// One for each step after the prefix, up to the one being filled.
    stack: Vec<Untried>,
    /// Whether each step tries the type with most copies left first, which keeps a choice of
    /// types for the last cells.
    pub(super) prefers_plentiful: bool,
    /// A path of this length counts as found.
    goal: usize,
    /// Whether `path` is as long as the goal and has yet to be reported.
    has_arrived: bool,
    fullest: Path,
    /// `fullest` and `path` agree this far, so a new record copies only the rest.
    agreed: usize,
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
            path: Vec::with_capacity(steps),
            stack: Vec::with_capacity(steps + 1),
            prefers_plentiful: false,
            goal: steps,
            has_arrived: false,
            fullest: Path::new(plan),
            agreed: 0,
        })
    }

    pub(super) fn bytes(compiled: &Compiled) -> usize {
        compiled.puzzle.size().area() * (size_of::<[EdgeId; 4]>() + size_of::<Untried>() + 3 * 4)
    }

    /// Starts afresh, to find each way to fill the first `steps`.
    pub(super) fn begin_prefixes(&mut self, steps: usize) {
        self.goal = steps;
        self.begin(&[]);
    }

    /// Searches on to the next path that is found, and says whether there was one.
    pub(super) fn find_next(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        loop {
            match self.run(meter)? {
                Halt::Paused => {}
                halt => return Ok(halt == Halt::Found),
            }
        }
    }

    pub(super) fn steps(&self) -> usize {
        self.plan.steps.len()
    }

    pub(super) fn choices(&self) -> &[Choice] {
        &self.path
    }

    /// Pushes the candidates of the next step, which are none once the goal is reached.
    #[inline]
    fn open(&mut self) {
        self.has_arrived = self.path.len() == self.goal;
        let step = self.plan.steps.get(self.path.len()).filter(|_| !self.has_arrived);
        self.stack.push(step.map_or([0..0, 0..0], |&step| self.candidates(step)));
    }

    #[inline]
    fn candidates(&self, step: Step) -> Untried {
        let Range { start, end } = self.index.lookup(step.query, &self.wanted[step.cell as usize]);
        let first =
            if self.prefers_plentiful { self.most_plentiful(step, start..end) } else { None };
        let first = first.unwrap_or(start);
        [first..end, start..first]
    }

    /// Of the first few `entries`, the first that fits and has the most copies left.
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

    /// The choice that `entry` stands for in `step`, if it fits.
    #[inline(always)]
    fn fit(&self, step: Step, entry: u32) -> Option<Choice> {
        let compiled = &*self.plan.compiled;
        let choice = self.index.choice(compiled, step.query, entry);
        let fits = compiled.admits(choice, step.rim)
            && step.query.matches(compiled.edges(choice), &self.wanted[step.cell as usize]);
        fits.then_some(choice)
    }

    /// The next of the `untried` candidates that is in stock and fits. Each one tried costs `effort`.
    #[inline]
    fn next_fit(&self, [first, rest]: &mut Untried, effort: &mut usize) -> Option<Choice> {
        let step = *self.plan.steps.get(self.path.len())?;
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
        let (compiled, step) = (&*self.plan.compiled, self.plan.steps[self.path.len()]);
        let edges = compiled.edges(choice);
        for side in step.open.iter() {
            let neighbour = compiled.puzzle.frame().neighbour_index(step.cell as usize, side);
            self.wanted[neighbour][side.opposite() as usize] =
                compiled.ids.mate(edges[side as usize]);
        }
        self.stock[choice.number()] -= 1;
        self.path.push(choice);
        if self.path.len() > self.fullest.choices.len() {
            self.fullest.choices.truncate(self.agreed);
            self.fullest.choices.extend_from_slice(&self.path[self.agreed..]);
            self.agreed = self.path.len();
        }
    }

    #[inline]
    fn lift(&mut self) {
        if let Some(choice) = self.path.pop() {
            self.stock[choice.number()] += 1;
            self.agreed = self.agreed.min(self.path.len());
        }
    }
}

impl Engine for Dfs {
    fn begin(&mut self, prefix: &[Choice]) {
        while !self.path.is_empty() {
            self.lift();
        }
        prefix.iter().for_each(|&choice| self.lay(choice));
        self.stack.clear();
        self.open();
    }

    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        let (allowed, mut effort, mut nodes) = (slice(meter), 0, 0);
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
                self.lift();
                effort += 1;
            }
        };
        report(halt, nodes, meter)
    }

    fn path(&self) -> Path {
        Path { plan: self.plan.clone(), choices: self.path.clone() }
    }

    fn fullest(&self) -> &Path {
        &self.fullest
    }
}
