//! Splits the search tree into tasks, one for each subtree at a shallow depth, and hands them out
//! to threads and shards.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::batch::Program;
use super::dfs::Dfs;
use super::engine::{Engine, Halt, finds_next};
use super::order_selection::Ranking;
use super::plan::{Path, Plan, Step};
use super::shard::Shard;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, SymmetryBreaking};
use crate::jigsaw::model::Layout;

/// The number of subtrees, per thread, into which the search tree should be split. It is large
/// enough that no thread idles for long while the last subtree is searched.
const TASKS_PER_THREAD: u64 = 256;
/// The number of subtrees, per shard, into which the search tree should be split. Subtrees vary
/// widely in size, so each shard needs many for the shards to get similar amounts of work.
const TASKS_PER_SHARD: u64 = 4096;
/// The most subtrees that are asked for when a search is split among several processes (shards),
/// summed over all of them. Each shard must list every subtree to find its own, and the cap bounds
/// the time that takes.
const MAX_TASKS: u64 = 1 << 24;
/// The greatest depth at which the search tree is split into subtrees, even if that gives fewer
/// than were wanted.
const MAX_PREFIX: usize = 64;
/// An unsharded search whose tree has fewer estimated nodes than this is not split into subtrees.
/// It ends too soon to gain from threads or progress reports.
const SMALL_SEARCH: f64 = 1e5;

/// One of the independent searches into which symmetry breaking divides a puzzle, such as the
/// search with a chosen corner piece fixed in one particular corner.
#[derive(Debug)]
struct Case {
    /// The search plan for the cell order with the smallest estimated search tree.
    plan: Arc<Plan>,
    program: Option<Arc<Program>>,
    prefixes: Prefixes,
}

/// The roots of the subtrees into which a search is split: every way to fill its first `steps`
/// cells.
#[derive(Debug, Default)]
struct Prefixes {
    steps: usize,
    /// The number of subtrees in all shards together.
    total: u64,
    /// The number of subtrees that belong to this shard.
    own: usize,
    /// The paths from the root to each of this shard's subtrees, concatenated. Each is `steps`
    /// choices long.
    choices: Vec<Choice>,
}

/// The work queue of one shard: the subtrees that its threads take in turn. With several shards,
/// the split depends only on the puzzle and the number of shards, so all shards agree on it.
#[derive(Debug)]
pub(super) struct Tasks {
    pub(super) symmetry: SymmetryBreaking,
    /// For each symmetry-breaking case, the orders in which its cells can be filled, best first.
    pub(super) rankings: Vec<Ranking>,
    cases: Vec<Case>,
    index: Arc<CandidateIndex>,
    taken: AtomicUsize,
    finished: AtomicUsize,
}

impl Tasks {
    pub(super) fn new(
        symmetry: SymmetryBreaking,
        shard: Shard,
        threads: usize,
        meter: &mut Meter,
    ) -> Result<Arc<Self>, Stop> {
        let SymmetryBreaking { compiled, pins, .. } = &symmetry;
        let plans = pins.len() * compiled.puzzle.frame().area() * size_of::<Step>();
        meter.check_fits(CandidateIndex::bytes(compiled))?;
        let index = Arc::new(CandidateIndex::new(compiled, meter)?);
        meter.charge(index.kept_bytes() + plans)?;
        meter.check_fits(Dfs::bytes(compiled))?;
        let mut rankings = Vec::new();
        let mut cases = Vec::new();
        for &pin in pins {
            let ranking = Ranking::estimated(compiled, pin, meter)?;
            let plan = Plan::new(compiled, pin, ranking.orders[0], meter)?;
            let wanted = match shard.count() {
                1 if ranking.nodes < SMALL_SEARCH => 1,
                1 => TASKS_PER_THREAD * threads as u64,
                shards => (TASKS_PER_SHARD * u64::from(shards)).min(MAX_TASKS),
            };
            let prefixes = cut(Dfs::new(&plan, &index, meter)?, wanted, shard, meter)?;
            let program = Program::compile(&plan, meter)?.map(Arc::new);
            let program_bytes = program.as_deref().map_or(0, Program::bytes);
            meter.charge(size_of_val(&prefixes.choices[..]) + program_bytes)?;
            rankings.push(ranking);
            cases.push(Case { plan, program, prefixes });
        }
        let taken = AtomicUsize::new(0);
        let finished = AtomicUsize::new(0);
        Ok(Arc::new(Self { symmetry, rankings, cases, index, taken, finished }))
    }

    /// Claims the next subtree from the queue. Returns the index of the symmetry-breaking case that
    /// it belongs to, and the choices that lead from the root to it.
    fn take(&self) -> Option<(usize, &[Choice])> {
        let mut task = self.taken.fetch_add(1, Ordering::Relaxed);
        for (number, Case { prefixes, .. }) in self.cases.iter().enumerate() {
            if task < prefixes.own {
                let start = task * prefixes.steps;
                return Some((number, &prefixes.choices[start..start + prefixes.steps]));
            }
            task -= prefixes.own;
        }
        None
    }

    /// The fraction of this shard's tasks that are finished, from 0 to 1.
    pub(super) fn done(&self) -> f64 {
        let own: usize = self.cases.iter().map(|case| case.prefixes.own).sum();
        self.finished.load(Ordering::Relaxed) as f64 / own.max(1) as f64
    }
}

/// Splits the tree of `dfs` at the least depth that gives at least `wanted` subtrees or, failing
/// that, at the depth that gives the most. Returns the paths to the subtrees that `shard` owns.
fn cut(mut dfs: Dfs, wanted: u64, shard: Shard, meter: &mut Meter) -> Result<Prefixes, Stop> {
    let mut best = Prefixes::default();
    for steps in 0..=dfs.plan.steps.len().min(MAX_PREFIX) {
        let mut found = Prefixes { steps, ..Prefixes::default() };
        dfs.begin_prefixes(steps);
        while finds_next(|| dfs.run(meter))? {
            if shard.owns(found.total) {
                meter.check_fits(3 * size_of_val(&found.choices[..]))?;
                found.choices.extend(&dfs.choices);
                found.own += 1;
            }
            found.total += 1;
        }
        best = if found.total > best.total { found } else { best };
        if best.total >= wanted {
            break;
        }
    }
    Ok(best)
}

/// One thread's share of an exact search.
pub(super) trait Worker: Send {
    /// Searches for a short time slice, or up to the next solution that the caller is to count or
    /// list. Returns [`Halt::Exhausted`] when this worker has nothing more to do.
    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop>;

    /// The partial solution with the most pieces that this worker has reached so far.
    fn fullest(&self) -> Option<&Path>;
}

/// One thread's consumer of the work queue: it takes subtrees in turn and searches each
/// exhaustively.
#[derive(Debug)]
pub(super) struct TaskRunner {
    pub(super) tasks: Arc<Tasks>,
    /// The memory, in bytes, that this thread's search engine may allocate.
    engine_bytes: usize,
    /// The index of the current symmetry-breaking case, and the engine that searches it.
    engine: Option<(usize, Box<dyn Engine>)>,
    has_task: bool,
    /// The deepest partial solution from the symmetry-breaking cases that this thread searched
    /// before its current one.
    earlier: Option<Path>,
}

impl TaskRunner {
    /// Creates one runner for each of `threads` threads, or fewer if the memory limit demands it.
    /// `extra_bytes` is the memory that each thread needs besides that of its depth-first search.
    pub(super) fn for_threads(
        tasks: &Arc<Tasks>,
        threads: usize,
        extra_bytes: usize,
        meter: &Meter,
    ) -> Result<Vec<Self>, Stop> {
        let room = meter.bytes_left();
        let workers = threads.min(room / (Dfs::bytes(&tasks.symmetry.compiled) + extra_bytes));
        let engine_bytes = room.checked_div(workers).ok_or(Stop::Memory)? - extra_bytes;
        let runner =
            |tasks| Self { tasks, engine_bytes, engine: None, has_task: false, earlier: None };
        Ok(std::iter::repeat_n(tasks.clone(), workers).map(runner).collect())
    }

    /// A search engine for the symmetry-breaking case with index `case`: the fast batch search if
    /// it is available and fits in this thread's memory, and otherwise the plain depth-first
    /// search.
    fn new_engine(&self, case: usize, meter: &mut Meter) -> Result<Box<dyn Engine>, Stop> {
        let case = &self.tasks.cases[case];
        Ok(match &case.program {
            Some(program) if program.engine_bytes() <= self.engine_bytes => program.engine(),
            _ => Box::new(Dfs::new(&case.plan, &self.tasks.index, meter)?),
        })
    }

    /// The solution for which [`run`](Self::run) has just returned [`Halt::Found`].
    pub(super) fn solution(&self) -> Option<Layout> {
        self.engine.as_ref().map(|(_, engine)| engine.path().layout())
    }
}

impl Worker for TaskRunner {
    /// Resumes the current task, or takes the next one from the queue if that one is finished.
    fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        if let Some((_, engine)) = self.engine.as_mut().filter(|_| self.has_task) {
            match engine.run(meter)? {
                Halt::Exhausted => _ = self.tasks.finished.fetch_add(1, Ordering::Relaxed),
                halt => return Ok(halt),
            }
        }
        self.has_task = false;
        let Some((case, prefix)) = self.tasks.take() else { return Ok(Halt::Exhausted) };
        if self.engine.as_ref().is_some_and(|&(in_hand, _)| in_hand != case) {
            self.earlier = self.fullest().cloned();
            self.engine = None;
        }
        let (_, engine) = match &mut self.engine {
            Some(in_hand) => in_hand,
            None => self.engine.insert((case, self.new_engine(case, meter)?)),
        };
        engine.begin(prefix);
        self.has_task = true;
        Ok(Halt::Paused)
    }

    fn fullest(&self) -> Option<&Path> {
        Path::fullest([self.earlier.as_ref(), self.engine.as_ref().map(|(_, e)| e.fullest())])
    }
}
