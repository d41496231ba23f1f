//! Cuts the whole search into tasks, for threads and shards to share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::batch::Program;
use super::engine::{Engine, Halt};
use super::heap::Heap;
use super::index::Index;
use super::plan::{Plan, Step};
use super::planner::{self, Menu};
use super::shard::Shard;
use super::symmetry::{Pin, Quotient};
use super::walker::Walker;
use crate::Stop;
use crate::core::meter::Meter;

/// Enough tasks that no thread waits long for the last one.
const TASKS_PER_THREAD: u64 = 256;
/// Tasks differ a lot in size, so a shard needs many for the differences to even out.
const TASKS_PER_SHARD: u64 = 4096;
const MAX_TASKS: u64 = 1 << 24;
/// A search that has not branched enough by this step is not cut further down.
const MAX_PREFIX: usize = 64;
/// A search of fewer nodes is over before anyone would want to share it or watch it.
const SMALL_SEARCH: f64 = 1e5;

/// One of the searches that a [`Quotient`] asks for. Each way to fill its first steps is a task.
#[derive(Debug)]
pub(super) struct Case {
    pub(super) menu: Menu,
    /// For the first order on the menu.
    pub(super) plan: Arc<Plan>,
    program: Option<Arc<Program>>,
    /// The number of steps in a task's prefix.
    pub(super) prefix: usize,
    pub(super) tasks: u64,
}

/// All tasks, numbered through the cases. A shard has every n-th, and its workers take those in
/// turn. With several shards, the numbering depends only on the puzzle and on how many they are.
#[derive(Debug)]
pub(super) struct Schedule {
    pub(super) heap: Arc<Heap>,
    pub(super) index: Arc<Index>,
    pub(super) cases: Vec<Case>,
    /// How many pictures each one that is found stands for.
    pub(super) images: u8,
    shard: Shard,
    taken: AtomicU64,
    finished: AtomicU64,
}

impl Schedule {
    pub(super) fn new(
        quotient: Quotient,
        shard: Shard,
        threads: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let Quotient { heap, cases: pins, images } = quotient;
        let plans = pins.len() * heap.puzzle.size().area() * size_of::<Step>();
        meter.hold(heap.bytes() + Index::bytes(&heap) + plans + Walker::bytes(&heap))?;
        let designs: Vec<_> = (0..heap.designs.len() as u32).collect();
        let index = Arc::new(Index::new(&heap, &designs, 0, meter)?);
        let (taken, finished) = Default::default();
        let mut schedule = Self { heap, index, cases: Vec::new(), images, shard, taken, finished };
        for pin in pins {
            let case = schedule.case(pin, threads, meter)?;
            schedule.cases.push(case);
        }
        Ok(schedule)
    }

    fn case(&self, pin: Option<Pin>, threads: usize, meter: &mut Meter) -> Result<Case, Stop> {
        let ranking = planner::rank(&self.heap, pin, meter)?;
        let plan = Arc::new(Plan::new(&self.heap, pin, ranking[0].order, meter)?);
        let wanted = match self.shard.count() {
            1 if ranking[0].nodes < SMALL_SEARCH => 1,
            1 => TASKS_PER_THREAD * threads as u64,
            shards => (TASKS_PER_SHARD * u64::from(shards)).min(MAX_TASKS),
        };
        let (prefix, tasks) = self.cut(&plan, wanted, meter)?;
        let program = Program::compile(&plan, meter)?.map(Arc::new);
        let orders = ranking.iter().map(|weighed| weighed.order).collect();
        Ok(Case { menu: Menu { pin, orders }, plan, program, prefix, tasks })
    }

    /// The shortest prefix that makes `wanted` tasks, or else the one that makes most, and how
    /// many it makes.
    fn cut(&self, plan: &Arc<Plan>, wanted: u64, meter: &mut Meter) -> Result<(usize, u64), Stop> {
        let mut walker = Walker::new(plan, &self.index, meter)?;
        let mut best = (0, 1);
        for prefix in 1..=plan.steps.len().min(MAX_PREFIX) {
            if best.1 >= wanted {
                break;
            }
            walker.begin_prefixes(prefix);
            let mut tasks = 0;
            loop {
                match walker.run(meter)? {
                    Halt::Found => tasks += 1,
                    Halt::Paused => {}
                    Halt::Exhausted => break,
                }
            }
            if tasks > best.1 {
                best = (prefix, tasks);
            }
        }
        Ok(best)
    }

    /// What all workers share.
    pub(super) fn bytes(&self) -> usize {
        let case_bytes = |case: &Case| {
            size_of_val(&case.plan.steps[..]) + case.program.as_ref().map_or(0, |t| t.bytes())
        };
        self.heap.bytes()
            + Index::bytes(&self.heap)
            + self.cases.iter().map(case_bytes).sum::<usize>()
    }

    /// The quickest search for `case` that needs no more than `bytes`, or else the smallest.
    pub(super) fn engine(
        &self,
        case: &Case,
        bytes: usize,
        meter: &mut Meter,
    ) -> Result<Box<dyn Engine>, Stop> {
        Ok(match &case.program {
            Some(program) if program.engine_bytes() <= bytes => program.engine(),
            _ => Box::new(Walker::new(&case.plan, &self.index, meter)?),
        })
    }

    /// The next task of the shard that no worker has taken: its case, and its number in that.
    pub(super) fn take_task(&self) -> Option<(usize, u64)> {
        let turn = self.taken.fetch_add(1, Ordering::Relaxed);
        let mut task = self.shard.task(turn);
        self.cases.iter().enumerate().find_map(|(number, case)| {
            let found = (task < case.tasks).then_some((number, task));
            task = task.saturating_sub(case.tasks);
            found
        })
    }

    pub(super) fn finish_task(&self) {
        self.finished.fetch_add(1, Ordering::Relaxed);
    }

    /// The part of the shard's tasks that is finished, from 0 to 1.
    pub(super) fn done(&self) -> f64 {
        let tasks: u64 = self.cases.iter().map(|case| case.tasks).sum();
        let own = tasks.div_ceil(self.shard.count().into());
        self.finished.load(Ordering::Relaxed) as f64 / own as f64
    }
}
