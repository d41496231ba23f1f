//! Plain backtracking, a piece at a time, for puzzles of any size.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::engine::{Engine, Halt, report, slice};
use super::heap::{Choice, Heap};
use super::index::Index;
use super::labels::Label;
use super::plan::{Plan, Step};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Sides, beside, opposite, turned};

/// Levelling the stock looks at no more candidates than this.
const MAX_WEIGHED: usize = 64;

/// The entries of the index that have not been tried in one step.
#[derive(Clone, Debug, Default)]
struct Frame {
    entries: Range<u32>,
    /// Those that were passed over in order to start with a better one.
    skipped: Range<u32>,
}

impl Iterator for Frame {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        self.entries.next().or_else(|| self.skipped.next())
    }
}

#[derive(Debug)]
pub(super) struct Walker {
    plan: Arc<Plan>,
    index: Arc<Index>,
    /// For each cell, the labels that its piece must have. The order of cells is fixed, so a step
    /// reads only what earlier ones wrote, and nothing needs undoing.
    wanted: Vec<[Label; 4]>,
    stock: Vec<u32>,
    path: Vec<Choice>,
    /// One for each step after the prefix, up to the one being filled.
    frames: Vec<Frame>,
    /// Whether each step tries the design with most copies left first, which keeps a choice of
    /// designs for the last cells.
    pub(super) levels_stock: bool,
    /// A path of this length counts as found.
    goal: usize,
    /// Whether `path` is as long as the goal and has yet to be reported.
    has_arrived: bool,
    fullest: Vec<Choice>,
    /// `fullest` and `path` agree this far, so a new record copies only the rest.
    agreed: usize,
}

impl Walker {
    pub(super) fn new(
        plan: &Arc<Plan>,
        index: &Arc<Index>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let steps = plan.steps.len();
        Ok(Self {
            plan: plan.clone(),
            index: index.clone(),
            wanted: plan.wanted_labels(meter)?,
            stock: plan.stock(),
            path: Vec::with_capacity(steps),
            frames: Vec::with_capacity(steps + 1),
            levels_stock: false,
            goal: steps,
            has_arrived: false,
            fullest: Vec::with_capacity(steps),
            agreed: 0,
        })
    }

    pub(super) fn bytes(heap: &Heap) -> usize {
        heap.puzzle.size().area() * (size_of::<[Label; 4]>() + size_of::<Frame>() + 3 * 4)
    }

    /// Starts afresh, to find each way to fill the first `steps`.
    pub(super) fn begin_prefixes(&mut self, steps: usize) {
        self.goal = steps;
        self.begin(&[]);
    }

    /// Opens a frame for the next step, which is empty once the goal is reached.
    #[inline]
    fn open(&mut self) {
        self.has_arrived = self.path.len() == self.goal;
        let frame = if self.has_arrived {
            Frame::default()
        } else {
            self.candidates(self.plan.steps[self.path.len()])
        };
        self.frames.push(frame);
    }

    #[inline]
    fn candidates(&self, step: Step) -> Frame {
        let wanted = &self.wanted[step.cell as usize];
        let lead = usize::from(step.lead);
        let Range { start, end } = match (step.known.has(lead), step.known.has(lead + 1)) {
            (true, true) => self.index.with_top_and_right(wanted[lead % 4], wanted[(lead + 1) % 4]),
            (true, false) => self.index.with_top(wanted[lead % 4]),
            (false, _) => self.index.all(),
        };
        let first = if self.levels_stock { self.best_stocked(step, start..end) } else { None };
        let first = first.unwrap_or(start);
        Frame { entries: first..end, skipped: start..first }
    }

    /// Of the first few `entries`, the first that fits and has the most copies left.
    fn best_stocked(&self, step: Step, entries: Range<u32>) -> Option<u32> {
        let stock = |entry| Some((self.stock[self.fit(step, entry)?.design()], Reverse(entry)));
        entries.take(MAX_WEIGHED).filter_map(stock).max().map(|(_, Reverse(entry))| entry)
    }

    /// The choice that `entry` stands for in `step`, if it is in stock and fits.
    #[inline]
    fn fit(&self, step: Step, entry: u32) -> Option<Choice> {
        let (heap, upright) = (&*self.plan.heap, self.index.entries[entry as usize].choice);
        let design = &heap.designs[upright.design()];
        let turns = (upright.turns() + usize::from(step.lead)) & usize::from(design.period - 1);
        if self.stock[upright.design()] == 0 || !step.demand.admits(design, turns) {
            return None;
        }
        let (labels, wanted) = (turned(&design.labels, turns), self.wanted[step.cell as usize]);
        let wrong = Sides::from_fn(|side| labels[side] != wanted[side]).and(step.known);
        (wrong == Sides::NONE).then_some(Choice::new(upright.design(), turns))
    }

    /// The next candidate of `frame` that fits. Each one tried costs `effort`.
    #[inline]
    fn next_fit(&self, frame: &mut Frame, effort: &mut usize) -> Option<Choice> {
        let step = *self.plan.steps.get(self.path.len())?;
        frame.inspect(|_| *effort += 1).find_map(|entry| self.fit(step, entry))
    }

    #[inline]
    fn lay(&mut self, choice: Choice) {
        let (heap, step) = (&*self.plan.heap, self.plan.steps[self.path.len()]);
        let labels = heap.labels_of(choice);
        for side in step.open.iter() {
            let neighbour = beside(step.cell as usize, side, heap.puzzle.size().width());
            self.wanted[neighbour][opposite(side)] = heap.labels.mate(labels[side]);
        }
        self.stock[choice.design()] -= 1;
        self.path.push(choice);
        if self.path.len() > self.fullest.len() {
            self.fullest.truncate(self.agreed);
            self.fullest.extend_from_slice(&self.path[self.agreed..]);
            self.agreed = self.path.len();
        }
    }

    #[inline]
    fn lift(&mut self) {
        if let Some(choice) = self.path.pop() {
            self.stock[choice.design()] += 1;
            self.agreed = self.agreed.min(self.path.len());
        }
    }
}

impl Engine for Walker {
    fn begin(&mut self, prefix: &[Choice]) {
        while !self.path.is_empty() {
            self.lift();
        }
        prefix.iter().for_each(|&choice| self.lay(choice));
        self.frames.clear();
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
            let Some(mut frame) = self.frames.pop() else { break Halt::Exhausted };
            if let Some(choice) = self.next_fit(&mut frame, &mut effort) {
                self.frames.push(frame);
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

    fn path(&self) -> Vec<Choice> {
        self.path.clone()
    }

    fn fullest(&self) -> &[Choice] {
        &self.fullest
    }
}
