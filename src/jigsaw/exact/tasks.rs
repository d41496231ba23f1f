//! Cuts the whole search into tasks, for threads and shards to share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::batch::Program;
use super::dfs::Dfs;
use super::engine::Engine;
use super::order_selection::Ranking;
use super::plan::{Plan, Step};
use super::shard::Shard;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, SymmetryBreaking};

/// Enough tasks that no thread waits long for the last one.
const TASKS_PER_THREAD: u64 = 256;
/// Tasks differ a lot in size, so a shard needs many for the differences to even out.
const TASKS_PER_SHARD: u64 = 4096;
const MAX_TASKS: u64 = 1 << 24;
/// A search that has not branched enough by this step is not cut further down.
const MAX_PREFIX: usize = 64;
/// A search of fewer nodes is over before anyone would want to share it or watch it.
const SMALL_SEARCH: f64 = 1e5;

/// One of the searches that the symmetry breaking asks for.
#[derive(Debug)]
pub(super) struct Case {
    pub(super) ranking: Ranking,
    /// For the first order of the ranking.
    plan: Arc<Plan>,
    program: Option<Arc<Program>>,
    prefixes: Prefixes,
}

/// Each way to fill the first `steps` of a plan is a task.
#[derive(Debug, Default)]
struct Prefixes {
    steps: usize,
    /// How many there are in all shards together, and in this one.
    total: u64,
    own: usize,
    /// Those of this shard, end to end.
    choices: Vec<Choice>,
}

/// The tasks of one shard, which its workers take in turn. With several shards, the cut depends only
/// on the puzzle and on how many they are.
#[derive(Debug)]
pub(super) struct Tasks {
    pub(super) compiled: Arc<Compiled>,
    index: Arc<CandidateIndex>,
    pub(super) cases: Vec<Case>,
    taken: AtomicUsize,
    finished: AtomicUsize,
}

impl Tasks {
    pub(super) fn new(
        SymmetryBreaking { compiled, pins, .. }: &SymmetryBreaking,
        shard: Shard,
        threads: usize,
        meter: &mut Meter,
    ) -> Result<Arc<Self>, Stop> {
        let plans = pins.len() * compiled.puzzle.frame().area() * size_of::<Step>();
        meter.hold(CandidateIndex::bytes(compiled))?;
        let index = Arc::new(CandidateIndex::new(compiled, meter)?);
        meter.keep(index.kept_bytes() + plans)?;
        meter.hold(Dfs::bytes(compiled))?;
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
            meter.keep(
                size_of_val(&prefixes.choices[..]) + program.as_deref().map_or(0, Program::bytes),
            )?;
            cases.push(Case { ranking, plan, program, prefixes });
        }
        let (taken, finished) = Default::default();
        Ok(Arc::new(Self { compiled: compiled.clone(), index, cases, taken, finished }))
    }

    /// The quickest search for the case with this `number` that fits in `bytes`, or else the smallest.
    pub(super) fn engine(
        &self,
        number: usize,
        bytes: usize,
        meter: &mut Meter,
    ) -> Result<Box<dyn Engine>, Stop> {
        let case = &self.cases[number];
        Ok(match &case.program {
            Some(program) if program.engine_bytes() <= bytes => program.engine(),
            _ => Box::new(Dfs::new(&case.plan, &self.index, meter)?),
        })
    }

    /// The next task that no worker has taken: the number of its case, and its prefix.
    pub(super) fn take(&self) -> Option<(usize, &[Choice])> {
        let mut task = self.taken.fetch_add(1, Ordering::Relaxed);
        for (number, Case { prefixes, .. }) in self.cases.iter().enumerate() {
            if task < prefixes.own {
                return Some((
                    number,
                    &prefixes.choices[task * prefixes.steps..][..prefixes.steps],
                ));
            }
            task -= prefixes.own;
        }
        None
    }

    pub(super) fn finish_one(&self) {
        self.finished.fetch_add(1, Ordering::Relaxed);
    }

    /// The part of the tasks that is finished, from 0 to 1.
    pub(super) fn done(&self) -> f64 {
        let own: usize = self.cases.iter().map(|case| case.prefixes.own).sum();
        self.finished.load(Ordering::Relaxed) as f64 / own.max(1) as f64
    }
}

/// The shortest prefixes that make `wanted` tasks, or else those that make most.
fn cut(mut dfs: Dfs, wanted: u64, shard: Shard, meter: &mut Meter) -> Result<Prefixes, Stop> {
    let mut best = Prefixes::default();
    for steps in 0..=dfs.steps().min(MAX_PREFIX) {
        let mut found = Prefixes { steps, ..Prefixes::default() };
        dfs.begin_prefixes(steps);
        while dfs.find_next(meter)? {
            if shard.owns(found.total) {
                meter.hold(3 * size_of_val(&found.choices[..]))?;
                found.choices.extend(dfs.choices());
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
