//! The incumbent (the best layout so far), and the step that improves it with a beam search.

use super::beam::{self, Plan, Report, Settings, Width};
use super::patch::Patch;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::Compiled;
use crate::jigsaw::model::Layout;

/// A report of a layout that is better than any that the [`Optimiser`](super::Optimiser) found
/// earlier in the same call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// The new best layout.
    pub layout: Layout,
    /// The number of joins in the layout whose two edges fit.
    pub matched: usize,
    /// The number of joins (pairs of adjacent cells) in the full frame.
    pub joins: usize,
    /// The nodes spent so far, by all threads together.
    pub nodes: u64,
}

/// Why an optimisation ends: the best layout is proved optimal, or a limit is reached.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum End {
    #[error("no layout is better")]
    Proved,
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The best layout so far, with the limits and the random numbers that all methods share.
pub(super) struct Incumbent<'a> {
    pub(super) best: Improvement,
    /// A proven upper bound on the number of joins that any layout can match.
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

    /// Fails with [`End::Proved`] if the best layout has reached the upper bound, so that `?` ends
    /// the search.
    pub(super) const fn check_gap(&self) -> Result<(), End> {
        if self.best.matched < self.upper_bound { Ok(()) } else { Err(End::Proved) }
    }

    /// Records that the best layout now has `matched` matched joins, and calls the progress
    /// callback. Fails with [`End::Proved`] if that reaches the upper bound.
    pub(super) fn announce(&mut self, matched: usize) -> Result<(), End> {
        self.best.matched = matched;
        self.best.nodes = self.meter.nodes();
        (self.progress)(&self.best);
        self.check_gap()
    }

    /// Refills `patch` by a beam search, and adopts the result unless it is worse. If the patch now
    /// has n unmatched joins, the beam prunes states with n + `slack` or more. So a `slack` of 0
    /// seeks only strict improvements.
    ///
    /// Returns `None` if the patch has too many distinct edges, or if not even the narrowest beam
    /// fits in memory.
    pub(super) fn refill(
        &mut self,
        compiled: &Compiled,
        patch: &Patch,
        width: Width,
        slack: usize,
    ) -> Result<Option<Report>, End> {
        let plan = match Plan::new(compiled, &self.best.layout, patch, &mut self.meter) {
            Ok(Some(plan)) if beam::max_width(&plan, &self.meter) > 0 => plan,
            Ok(_) | Err(Stop::Memory) => return Ok(None),
            Err(stop) => return Err(stop.into()),
        };
        let lost = patch.lost(self.layout());
        let seed = self.random.next_u64();
        let lost_below = lost.saturating_add(slack);
        let settings = Settings { width, lost_below, threads: self.threads, seed };
        let report = beam::run(&plan, settings, &mut self.meter)?;
        if let Some((placements, new_lost)) = report.best.as_ref().filter(|best| best.1 <= lost) {
            patch.replace(&mut self.best.layout, placements);
            if *new_lost < lost {
                self.announce(self.best.matched + lost - new_lost)?;
            }
        }
        Ok(Some(report))
    }
}
