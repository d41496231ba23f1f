//! Depth-first search over batches of states, and Knuth's estimator of the size of its tree.

use std::sync::Arc;

use super::kernel::{Hit, Kernel, Pick, State, start};
use super::program::{MAX_STATE_BYTES, Program};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::Choice;
use crate::jigsaw::exact::engine::{Engine, Halt, charge_nodes, work_quantum};
use crate::jigsaw::exact::plan::Path;
use crate::jigsaw::model::Oriented;

/// The target number of states that are expanded together at one depth.
const BATCH: usize = 512;

impl Program {
    pub(crate) fn engine(self: &Arc<Self>) -> Box<dyn Engine> {
        match self.start.len() {
            16 => Box::new(BatchSearch::<16>::new(self)),
            32 => Box::new(BatchSearch::<32>::new(self)),
            64 => Box::new(BatchSearch::<64>::new(self)),
            _ => Box::new(BatchSearch::<MAX_STATE_BYTES>::new(self)),
        }
    }

    /// An upper bound on the bytes that one [`engine`](Self::engine) allocates.
    pub(crate) fn engine_bytes(&self) -> usize {
        let states = (0..self.stages.len()).map(|step| Kernel::new(self, step).most_picks(BATCH));
        states.sum::<usize>() * (self.start.len() + size_of::<Pick>())
    }

    /// Estimates the number of nodes in the whole search tree, by following at most `sample` states
    /// at each depth.
    pub(crate) fn estimate(&self, sample: usize, meter: &mut Meter) -> Result<f64, Stop> {
        match self.start.len() {
            16 => tree_size::<16>(self, sample, meter),
            32 => tree_size::<32>(self, sample, meter),
            64 => tree_size::<64>(self, sample, meter),
            _ => tree_size::<MAX_STATE_BYTES>(self, sample, meter),
        }
    }
}

/// The current batch of states at one depth of the search.
#[derive(Clone, Debug, Default)]
struct Level<const N: usize> {
    states: Vec<State<N>>,
    /// For each state, its parent in the previous level and the piece that was placed. The previous
    /// level does not change until this one is exhausted, so the parent indexes stay valid.
    picks: Vec<Pick>,
    /// The index of the first state not yet expanded. The states in `next..len` are pending.
    next: usize,
    len: usize,
}

#[derive(Debug)]
struct BatchSearch<const N: usize> {
    program: Arc<Program>,
    /// The search stack: one batch for each depth, from the root to the full board.
    levels: Vec<Level<N>>,
    depth: usize,
    /// Scratch space for [`Kernel::pick`].
    hits: Vec<Hit>,
    fullest: Path,
}

impl<const N: usize> BatchSearch<N> {
    fn new(program: &Arc<Program>) -> Self {
        let mut levels = vec![Level::default(); program.stages.len() + 1];
        levels[0].states.push(start(program));
        let fullest = Path::new(&program.plan);
        Self { program: program.clone(), levels, depth: 0, hits: Vec::new(), fullest }
    }

    /// Expands pending states at the current depth until there are about `enough` children, moves
    /// one level down, and returns the number of children. If `only` is given, only the child that
    /// makes that choice is kept, which is how the search walks down to a given subtree.
    #[inline]
    fn descend(&mut self, enough: usize, only: Option<Choice>) -> usize {
        let kernel = Kernel::new(&self.program, self.depth);
        let (done, rest) = self.levels.split_at_mut(self.depth + 1);
        let parents = &mut done[self.depth];
        let children = &mut rest[0];
        let states = &parents.states[..parents.len];
        let mut count =
            kernel.pick(states, &mut parents.next, &mut self.hits, &mut children.picks, enough);
        if let Some(choice) = only {
            let is_chosen = |pick: &Pick| u32::from(kernel.candidate(*pick).choice) == choice.0;
            let place = children.picks[..count].iter().position(is_chosen);
            children.picks.swap(0, place.unwrap_or(0));
            count = usize::from(place.is_some());
        }
        kernel.lay(states, &children.picks[..count], &mut children.states);
        children.next = 0;
        children.len = count;
        self.depth += 1;
        if count > 0 && self.depth > self.fullest.choices.len() {
            self.fullest = self.trace(0);
        }
        count
    }

    /// Follows the parent links back from the state at index `state` of the current level, and
    /// returns the choices that led to it.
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

impl<const N: usize> Engine for BatchSearch<N> {
    fn begin(&mut self, prefix: &[Choice]) {
        self.depth = 0;
        (self.levels[0].next, self.levels[0].len) = (0, 1);
        for &choice in prefix {
            self.descend(1, Some(choice));
        }
    }

    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        let allowed = work_quantum(meter);
        let mut nodes = 0;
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
        charge_nodes(halt, nodes, meter)
    }

    fn path(&self) -> Path {
        self.trace(self.levels[self.depth].next - 1)
    }

    fn fullest(&self) -> &Path {
        &self.fullest
    }
}

/// Knuth's estimator of a search tree's node count, with a population of states in place of one
/// random path. Each depth is resampled to at most `sample` states (stratified sampling), and
/// `weight` is the number of real states that each one represents.
///
/// It uses only arithmetic that gives the same result on every platform, since shards on different
/// machines must choose the same cell order.
fn tree_size<const N: usize>(
    program: &Program,
    sample: usize,
    meter: &mut Meter,
) -> Result<f64, Stop> {
    let enough = 16 * sample;
    meter.check_fits(program.bytes() + 2 * sample * N + enough * size_of::<Pick>())?;
    let mut random = Random::new(0);
    let mut states: Vec<State<N>> = vec![start(program)];
    let mut children = Vec::new();
    let mut hits = Vec::new();
    let mut picks = Vec::new();
    let mut nodes = 0.0;
    let mut weight = 1.0;
    for step in 0..program.stages.len() {
        meter.check()?;
        let kernel = Kernel::new(program, step);
        let mut next = 0;
        let count = kernel.pick(&states, &mut next, &mut hits, &mut picks, enough);
        if count == 0 {
            break;
        }
        weight *= states.len() as f64 / next as f64;
        nodes += weight * count as f64;
        let kept = count.min(sample);
        weight *= count as f64 / kept as f64;
        for place in 0..kept {
            let spread = place as u64 * count as u64 + random.below(count) as u64;
            picks[place] = picks[(spread / kept as u64) as usize];
        }
        children.truncate(kept);
        kernel.lay(&states, &picks[..kept], &mut children);
        std::mem::swap(&mut states, &mut children);
    }
    Ok(nodes)
}
