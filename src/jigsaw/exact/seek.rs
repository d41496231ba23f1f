//! Finds a solution, or one more than is known.

use std::sync::Arc;

use super::batch::Program;
use super::engine::Halt;
use super::finds::Finds;
use super::fullest::Fullest;
use super::planner::{Menu, usual_orders};
use super::progress::Progress;
use super::restarts::Restarts;
use super::schedule::Schedule;
use super::shard::Shard;
use super::sweep::Sweep;
use super::symmetry::Quotient;
use super::team::{self, Next, Worker};
use super::{Setback, census, links};
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::model::{Impossible, Layout, Puzzle};
use crate::{Count, Outcome, Stop};

/// The restarts that a small puzzle gets before orders are weighed, which takes far longer.
const EARLY_RESTARTS: u64 = 15;
/// The nodes that the sweep has to itself at the start, for each piece.
const HEAD_START: i64 = 64;
/// The nodes that a batch search gets for each one of the restarts, whose nodes are slower.
const BATCH_SHARE: i64 = 8;

/// A search for the first solution, or the first two.
pub(in crate::jigsaw) struct Seek<'a> {
    pub(in crate::jigsaw) puzzle: &'a Puzzle,
    pub(in crate::jigsaw) seed: u64,
    pub(in crate::jigsaw) threads: usize,
    pub(in crate::jigsaw) meter: &'a mut Meter,
    pub(in crate::jigsaw) progress: &'a mut dyn FnMut(&Progress),
}

impl Seek<'_> {
    pub(in crate::jigsaw) fn solve(mut self) -> Outcome<Layout, Impossible> {
        let (finds, mut fullest) = (Finds::first(), Fullest::default());
        match (self.run(&finds, &mut fullest), finds.into_first()) {
            (_, Some(solution)) => Outcome::Solved(solution),
            (Ok(()), None) => Outcome::Unsolvable(Impossible::Exhausted),
            (Err(Setback::Unsolvable(reason)), None) => Outcome::Unsolvable(reason),
            (Err(Setback::Stopped(reason)), None) => {
                let best = fullest.layout().unwrap_or_else(|| Layout::new(self.puzzle));
                Outcome::Stopped { reason, best: Some(best) }
            }
        }
    }

    /// Whether all solutions are turns of one, which may be `known` already.
    pub(in crate::jigsaw) fn decide_uniqueness(
        mut self,
        known: Option<Layout>,
    ) -> Result<bool, Setback> {
        let finds = Finds::second(known);
        let ending = self.run(&finds, &mut Fullest::default());
        if finds.are_enough() {
            return Ok(false);
        }
        ending?;
        Ok(finds.into_first().map(|_| true).ok_or(Impossible::Exhausted)?)
    }

    /// Searches until there are enough `finds`, or no more.
    fn run(&mut self, finds: &Finds, fullest: &mut Fullest) -> Result<(), Setback> {
        if let Some(only) = links::assemble(self.puzzle, self.meter)? {
            finds.add(only, self.meter)?;
            self.report_quick_solution(self.puzzle.size().area() as u64);
            return Ok(());
        }
        let labels = census::check(self.puzzle, self.meter)?;
        let quotient = Quotient::new(self.puzzle, labels, self.meter)?;
        if Program::suits(&quotient.heap) {
            self.try_luck(&quotient, finds, fullest)?;
        }
        if finds.are_enough() {
            self.report_quick_solution(self.meter.nodes());
            return Ok(());
        }
        let schedule = Schedule::new(quotient, Shard::WHOLE, self.threads, self.meter)?;
        Ok(self.search(&Arc::new(schedule), finds, fullest)?)
    }

    fn report_quick_solution(&mut self, nodes: u64) {
        let fullest = self.puzzle.size().area();
        (self.progress)(&Progress { nodes, solutions: Count::default(), fullest, done: 1.0 });
    }

    fn try_luck(
        &mut self,
        Quotient { heap, cases, .. }: &Quotient,
        finds: &Finds,
        fullest: &mut Fullest,
    ) -> Result<(), Stop> {
        self.meter.hold(heap.bytes() + Restarts::bytes(heap))?;
        let menus = cases.iter().map(|&pin| Menu { pin, orders: usual_orders(heap, pin) });
        let mut restarts = Restarts::new(heap, menus.collect(), Fullest::default(), self.seed);
        let mut run = || {
            while restarts.finished() < EARLY_RESTARTS && !finds.are_enough() {
                if let Some(solution) = restarts.run(self.meter)? {
                    finds.add(solution, self.meter)?;
                }
            }
            Ok(())
        };
        let ending = run();
        *fullest = restarts.fullest();
        ending
    }

    fn search(
        &mut self,
        schedule: &Arc<Schedule>,
        finds: &Finds,
        fullest: &mut Fullest,
    ) -> Result<(), Stop> {
        let (heap, mut seeds) = (&schedule.heap, Random::new(self.seed));
        let menus: Vec<_> = schedule.cases.iter().map(|case| case.menu.clone()).collect();
        let seeker = |sweep| Seeker {
            sweep,
            sweep_credit: HEAD_START * heap.puzzle.size().area() as i64,
            sweep_share: if Program::suits(heap) { BATCH_SHARE } else { 1 },
            restarts: Restarts::new(heap, menus.clone(), fullest.clone(), seeds.next_u64()),
            finds,
        };
        let sweeps = Sweep::team(schedule, self.threads, Restarts::bytes(heap), self.meter)?;
        let mut seekers: Vec<_> = sweeps.into_iter().map(seeker).collect();
        team::run(&mut seekers, schedule, self.meter, self.progress).inspect_err(|_| {
            let records = seekers.iter().flat_map(|s| [s.sweep.fullest(), s.restarts.fullest()]);
            *fullest = records.max_by_key(Fullest::depth).unwrap_or_default();
        })
    }
}

/// Divides its time between the sweep, which never repeats itself and so ends, and restarts,
/// which are quicker where solutions are many.
#[repr(align(128))]
struct Seeker<'a> {
    sweep: Sweep,
    /// The nodes that the sweep may spend before the restarts have their turn.
    sweep_credit: i64,
    /// The credit that it gets for each node of the restarts.
    sweep_share: i64,
    restarts: Restarts,
    finds: &'a Finds,
}

impl Worker for Seeker<'_> {
    fn work(&mut self, meter: &mut Meter) -> Result<Next, Stop> {
        let before = meter.nodes();
        let solution = if self.sweep_credit > 0 {
            let halt = self.sweep.run(meter)?;
            self.sweep_credit -= (meter.nodes() - before) as i64;
            match halt {
                Halt::Found => self.sweep.solution(),
                Halt::Paused => None,
                Halt::Exhausted => return Ok(Next::Leave),
            }
        } else {
            let solution = self.restarts.run(meter)?;
            self.sweep_credit += self.sweep_share * (1 + meter.nodes() - before) as i64;
            solution
        };
        if let Some(solution) = solution {
            self.finds.add(solution, meter)?;
        }
        Ok(if self.finds.are_enough() { Next::Dismiss } else { Next::Continue })
    }

    fn pictures(&self) -> u64 {
        0
    }

    fn depth(&self) -> usize {
        self.sweep.depth().max(self.restarts.depth())
    }
}
