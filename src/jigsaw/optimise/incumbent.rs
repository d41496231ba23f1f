//! The best layout so far, and the one way in which beams improve it.

use super::beam::{self, Plan, Report, Settings, Width};
use super::patch::Patch;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::Compiled;
use crate::jigsaw::model::Layout;

/// A layout that is better than all that an [`Optimiser`](super::Optimiser) has found before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// The layout.
    pub layout: Layout,
    /// How many of its joins fit.
    pub matched: usize,
    /// How many joins a full frame has.
    pub joins: usize,
    /// The nodes spent so far, by all threads together.
    pub nodes: u64,
}

/// Why a search ends.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum End {
    #[error("no layout is better")]
    Proved,
    #[error(transparent)]
    Stopped(#[from] Stop),
}

pub(super) struct Incumbent<'a> {
    pub(super) best: Improvement,
    /// No layout matches more joins.
    pub(super) upper_bound: usize,
    pub(super) meter: Meter,
    pub(super) random: Random,
    pub(super) threads: usize,
    pub(super) progress: &'a mut dyn FnMut(&Improvement),
}

impl Incumbent<'_> {
    pub(super) const fn layout(&self) -> &Layout {
        &self.best.layout
    }

    /// Ends the search if the layout has reached the upper bound.
    pub(super) const fn check_gap(&self) -> Result<(), End> {
        if self.best.matched < self.upper_bound { Ok(()) } else { Err(End::Proved) }
    }

    /// Reports that the layout now matches so many joins.
    pub(super) fn announce(&mut self, matched: usize) -> Result<(), End> {
        (self.best.matched, self.best.nodes) = (matched, self.meter.nodes());
        (self.progress)(&self.best);
        self.check_gap()
    }

    /// The plan for `patch`; `None` if it is more than a beam can number or hold.
    pub(super) fn plan<'c>(
        &mut self,
        compiled: &'c Compiled,
        patch: &Patch,
    ) -> Result<Option<Plan<'c>>, Stop> {
        match Plan::new(compiled, &self.best.layout, patch, &mut self.meter) {
            Ok(plan) => Ok(plan.filter(|plan| beam::max_width(plan, &self.meter) > 0)),
            Err(Stop::Memory) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Runs a beam over `patch`, and keeps what it finds unless that is worse. The beam drops the
    /// states that have lost `leeway` more joins than the layout does now.
    pub(super) fn run_beam(
        &mut self,
        (patch, plan): (&Patch, &Plan<'_>),
        width: Width,
        leeway: usize,
    ) -> Result<Report, End> {
        let (lost, seed) = (patch.lost(self.layout()), self.random.next_u64());
        let settings = Settings {
            width,
            lost_below: lost.saturating_add(leeway),
            threads: self.threads,
            seed,
        };
        let report = beam::run(plan, settings, &mut self.meter)?;
        if let Some((placements, new_lost)) = report.best.as_ref().filter(|best| best.1 <= lost) {
            patch.replace(&mut self.best.layout, placements);
            if *new_lost < lost {
                self.announce(self.best.matched + lost - new_lost)?;
            }
        }
        Ok(report)
    }
}
