//! One worker's way through the tasks.

use std::sync::Arc;

use super::dfs::Dfs;
use super::engine::{Engine, Halt};
use super::plan::Path;
use super::tasks::Tasks;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::Layout;

/// Takes task after task, and searches each to the end.
#[derive(Debug)]
pub(super) struct TaskRunner {
    tasks: Arc<Tasks>,
    /// What this worker's engine may allocate.
    engine_bytes: usize,
    /// The number of the case in hand, and its search.
    engine: Option<(usize, Box<dyn Engine>)>,
    has_task: bool,
    /// The fullest path of the cases before.
    earlier: Option<Path>,
}

impl TaskRunner {
    /// One for each of `threads`, or as many as fit in memory if each needs `extra_bytes` besides.
    pub(super) fn for_threads(
        tasks: &Arc<Tasks>,
        threads: usize,
        extra_bytes: usize,
        meter: &Meter,
    ) -> Result<impl Iterator<Item = Self> + use<>, Stop> {
        let workers = threads.min(meter.room() / (Dfs::bytes(&tasks.compiled) + extra_bytes));
        let engine_bytes = meter.room().checked_div(workers).ok_or(Stop::Memory)? - extra_bytes;
        let runner =
            move |tasks| Self { tasks, engine_bytes, engine: None, has_task: false, earlier: None };
        Ok(std::iter::repeat_n(tasks.clone(), workers).map(runner))
    }

    /// Searches on. It is [`Halt::Exhausted`] once no task is left to take.
    pub(super) fn run(&mut self, meter: &mut Meter) -> Result<Halt, Stop> {
        if let Some((_, engine)) = self.engine.as_mut().filter(|_| self.has_task) {
            match engine.run(meter)? {
                Halt::Exhausted => self.tasks.finish_one(),
                halt => return Ok(halt),
            }
        }
        self.has_task = false;
        let Some((case, prefix)) = self.tasks.take() else { return Ok(Halt::Exhausted) };
        if self.engine.as_ref().is_some_and(|&(in_hand, _)| in_hand != case) {
            (self.earlier, self.engine) = (self.fullest().cloned(), None);
        }
        let (_, engine) = match &mut self.engine {
            Some(in_hand) => in_hand,
            none => none.insert((case, self.tasks.engine(case, self.engine_bytes, meter)?)),
        };
        engine.begin(prefix);
        self.has_task = true;
        Ok(Halt::Paused)
    }

    /// The solution that was just found.
    pub(super) fn solution(&self) -> Option<Layout> {
        self.engine.as_ref().map(|(_, engine)| engine.path().layout())
    }

    pub(super) fn fullest(&self) -> Option<&Path> {
        Path::fullest([self.earlier.as_ref(), self.engine.as_ref().map(|(_, e)| e.fullest())])
    }
}
