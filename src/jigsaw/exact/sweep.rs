//! One worker's way through the tasks of a schedule.

use std::sync::Arc;

use super::engine::{Engine, Halt};
use super::fullest::Fullest;
use super::schedule::Schedule;
use super::walker::Walker;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::Layout;

/// The searches of the case in hand.
#[derive(Debug)]
struct Tools {
    case: usize,
    /// Lists the prefixes of all tasks, passing over those that others take.
    feeder: Walker,
    /// How many prefixes it has listed.
    listed: u64,
    engine: Box<dyn Engine>,
}

/// Takes task after task, and searches each to the end.
#[derive(Debug)]
pub(super) struct Sweep {
    schedule: Arc<Schedule>,
    /// What this worker's engine may allocate.
    engine_bytes: usize,
    tools: Option<Tools>,
    /// The number in its case of the task in hand.
    task: Option<u64>,
    /// Of the cases before the one in hand.
    fullest: Fullest,
}

impl Sweep {
    /// One for each of `workers`, each of which also needs `extra_bytes` for other things.
    pub(super) fn team(
        schedule: &Arc<Schedule>,
        workers: usize,
        extra_bytes: usize,
        meter: &Meter,
    ) -> Result<Vec<Self>, Stop> {
        let spare = meter.memory_limit().saturating_sub(schedule.bytes());
        let walker = Walker::bytes(&schedule.heap);
        // Fewer workers are better than none.
        let workers = workers.min(spare / (2 * walker + extra_bytes));
        let share = spare.checked_div(workers).ok_or(Stop::Memory)?;
        let sweep = |_| Self {
            schedule: schedule.clone(),
            engine_bytes: share - walker - extra_bytes,
            tools: None,
            task: None,
            fullest: Fullest::default(),
        };
        Ok((0..workers).map(sweep).collect())
    }

    /// Searches on. It is [`Halt::Exhausted`] once no task is left to take.
    pub(super) fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        let (Some(task), Some(tools)) = (self.task, &mut self.tools) else {
            return self.take_task(meter);
        };
        if tools.listed <= task {
            if tools.feeder.run(meter)? == Halt::Found {
                tools.listed += 1;
                if tools.listed > task {
                    tools.engine.begin(&tools.feeder.path());
                }
            }
            return Ok(Halt::Paused);
        }
        let halt = tools.engine.run(meter)?;
        if halt == Halt::Exhausted {
            self.schedule.finish_task();
            self.task = None;
            return Ok(Halt::Paused);
        }
        Ok(halt)
    }

    fn take_task(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        let Some((number, task)) = self.schedule.take_task() else { return Ok(Halt::Exhausted) };
        if self.tools.as_ref().is_none_or(|tools| tools.case != number) {
            self.fullest = self.fullest();
            self.tools = None;
            let case = &self.schedule.cases[number];
            let mut feeder = Walker::new(&case.plan, &self.schedule.index, meter)?;
            feeder.begin_prefixes(case.prefix);
            let engine = self.schedule.engine(case, self.engine_bytes, meter)?;
            self.tools = Some(Tools { case: number, feeder, listed: 0, engine });
        }
        self.task = Some(task);
        Ok(Halt::Paused)
    }

    /// The solution that was just found.
    pub(super) fn solution(&self) -> Option<Layout> {
        let tools = self.tools.as_ref()?;
        Some(self.schedule.cases[tools.case].plan.layout(&tools.engine.path()))
    }

    pub(super) fn fullest(&self) -> Fullest {
        let mut fullest = self.fullest.clone();
        if let Some(tools) = &self.tools {
            fullest.offer(&self.schedule.cases[tools.case].plan, tools.engine.fullest());
        }
        fullest
    }

    /// The most steps that any path has taken.
    pub(super) fn depth(&self) -> usize {
        let current = self.tools.as_ref().map_or(0, |tools| tools.engine.fullest().len());
        current.max(self.fullest.depth())
    }
}
