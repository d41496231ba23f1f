//! Depth-first search over batches of states.

use std::sync::Arc;

use super::kernel::{Kernel, Pick, Picker, State, start};
use super::program::{MAX_STATE_BYTES, Program};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::Choice;
use crate::jigsaw::exact::engine::{Engine, Halt, report, slice};
use crate::jigsaw::exact::plan::Path;
use crate::jigsaw::model::Oriented;

/// About this many states take a step together.
const BATCH: usize = 512;

impl Program {
    pub(in crate::jigsaw::exact) fn engine(self: &Arc<Self>) -> Box<dyn Engine> {
        match self.start.len() {
            16 => Box::new(Search::<16>::new(self)),
            32 => Box::new(Search::<32>::new(self)),
            64 => Box::new(Search::<64>::new(self)),
            _ => Box::new(Search::<MAX_STATE_BYTES>::new(self)),
        }
    }

    /// The most that an [`engine`](Self::engine) allocates.
    pub(in crate::jigsaw::exact) fn engine_bytes(&self) -> usize {
        let states = (0..self.stages.len()).map(|step| Kernel::new(self, step).most_picks(BATCH));
        states.sum::<usize>() * (self.start.len() + size_of::<Pick>())
    }
}

/// A batch of states with the same cells filled.
#[derive(Clone, Debug, Default)]
struct Level<const N: usize> {
    states: Vec<State<N>>,
    /// How each state came from one in the level before, which stays put until this one is done.
    picks: Vec<Pick>,
    /// The states from `next` up to `len` have not been continued yet.
    next: usize,
    len: usize,
}

#[derive(Debug)]
struct Search<const N: usize> {
    program: Arc<Program>,
    /// One for each number of steps taken, from none to all.
    levels: Vec<Level<N>>,
    depth: usize,
    picker: Picker,
    fullest: Path,
}

impl<const N: usize> Search<N> {
    fn new(program: &Arc<Program>) -> Self {
        let mut levels = vec![Level::default(); program.stages.len() + 1];
        levels[0].states.push(start(program));
        let fullest = Path::new(&program.plan);
        Self { program: program.clone(), levels, depth: 0, picker: Picker::default(), fullest }
    }

    /// Fills the next level from as many states of this one as it takes, keeping only `only` if
    /// that is given, and moves on to it.
    #[inline]
    fn descend(&mut self, enough: usize, only: Option<Choice>) -> usize {
        let kernel = Kernel::new(&self.program, self.depth);
        let (done, rest) = self.levels.split_at_mut(self.depth + 1);
        let (parents, children) = (&mut done[self.depth], &mut rest[0]);
        let states = &parents.states[..parents.len];
        let mut count =
            self.picker.pick(kernel, states, &mut parents.next, &mut children.picks, enough);
        if let Some(choice) = only {
            let is_chosen = |pick: &Pick| u32::from(kernel.candidate(*pick).choice) == choice.0;
            let place = children.picks[..count].iter().position(is_chosen);
            children.picks.swap(0, place.unwrap_or(0));
            count = usize::from(place.is_some());
        }
        kernel.lay(states, &children.picks[..count], &mut children.states);
        (children.next, children.len) = (0, count);
        self.depth += 1;
        if count > 0 && self.depth > self.fullest.choices.len() {
            self.fullest = self.trace(0);
        }
        count
    }

    /// The choices that led to state number `state` of the current level.
    fn trace(&self, mut state: usize) -> Path {
        let mut choices = vec![Choice::default(); self.depth];
        for step in (0..self.depth).rev() {
            let pick = self.levels[step + 1].picks[state];
            choices[step] =
                Oriented(Kernel::new(&self.program, step).candidate(pick).choice.into());
            state = pick.parent.into();
        }
        Path { plan: self.program.plan.clone(), choices }
    }
}

impl<const N: usize> Engine for Search<N> {
    fn begin(&mut self, prefix: &[Choice]) {
        self.depth = 0;
        (self.levels[0].next, self.levels[0].len) = (0, 1);
        for &choice in prefix {
            self.descend(1, Some(choice));
        }
    }

    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        let (allowed, mut nodes) = (slice(meter), 0);
        let halt = loop {
            let level = &mut self.levels[self.depth];
            if level.next == level.len {
                if self.depth == 0 {
                    break Halt::Exhausted;
                }
                self.depth -= 1;
            } else if self.depth == self.program.stages.len() {
                level.next += 1;
                break Halt::Found;
            } else if nodes >= allowed {
                break Halt::Paused;
            } else {
                nodes += self.descend(BATCH.min(allowed), None);
            }
        };
        report(halt, nodes, meter)
    }

    fn path(&self) -> Path {
        self.trace(self.levels[self.depth].next - 1)
    }

    fn fullest(&self) -> &Path {
        &self.fullest
    }
}
