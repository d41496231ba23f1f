//! Beams over the whole frame: narrow ones to learn their cost and the best order, and then the
//! widest that the limits allow, since one wide beam beats many narrow ones.

use super::beam::{self, Width};
use super::campaign::{Campaign, End};
use super::order::Order;
use super::patch::Patch;
use crate::core::meter::Meter;
use crate::jigsaw::model::Border;

/// The warm-up ends at this part of the final width.
const WARM_UP_PART: f64 = 200.0;
/// The race takes this part of what is left, in at most so many passes of at least this width.
const RACE_PART: f64 = 10.0;
const RACE_PASSES: usize = 96;
const RACE_WIDTH: f64 = 16.0;

#[derive(Debug)]
pub(super) struct Passes {
    /// The orders that are still in the running, best first.
    runners: Vec<Runner>,
    /// What the last pass cost for each unit of width, as [`beam::left`] counts.
    unit_cost: [f64; 2],
    max_width: usize,
    /// Set once no better layout keeps the holes to their sort of cell.
    holes_roam: bool,
}

#[derive(Clone, Copy, Debug)]
struct Runner {
    order: Order,
    /// The joins that it has lost in all passes of the race.
    lost: usize,
}

impl Passes {
    /// The width of a pass that takes all that is left.
    fn affordable(&self, meter: &Meter) -> f64 {
        let widths =
            beam::left(meter).into_iter().zip(self.unit_cost).map(|(left, cost)| left / cost);
        widths.fold(self.max_width as f64, f64::min)
    }
}

impl Campaign<'_> {
    /// Widens the beam fourfold at a time, which is all that easy puzzles need. `None` if the
    /// puzzle is too large for one beam.
    pub(super) fn warm_up(&mut self) -> Result<Option<Passes>, End> {
        let orders = Order::all(self.layout().size());
        let runners = orders.iter().map(|&order| Runner { order, lost: 0 }).collect();
        let mut passes = Passes { runners, unit_cost: [0.0; 2], max_width: 0, holes_roam: false };
        let mut width = 4;
        for &order in orders.iter().cycle() {
            if self.pass(&mut passes, order, Width::Fixed(width), usize::MAX)?.is_none() {
                return Ok(None);
            }
            if width as f64 * WARM_UP_PART >= passes.affordable(&self.meter) {
                break;
            }
            width *= 4;
        }
        Ok(Some(passes))
    }

    /// Tries the orders in rounds, and drops the worse half after each.
    pub(super) fn race(&mut self, passes: &mut Passes) -> Result<(), End> {
        let total_width = passes.affordable(&self.meter) / RACE_PART;
        let count = RACE_PASSES.min((total_width / RACE_WIDTH) as usize).max(2);
        let width = Width::Fixed((total_width / count as f64).ceil() as usize);
        passes.runners.truncate((count / 2).max(2));
        let rounds = passes.runners.len().next_power_of_two().ilog2() as usize;
        while passes.runners.len() > 1 {
            let runners = passes.runners.len();
            for turn in 0..(count / rounds / runners).max(1) * runners {
                let order = passes.runners[turn % runners].order;
                let lost = self.pass(passes, order, width, usize::MAX)?;
                passes.runners[turn % runners].lost += lost.unwrap_or(4 * Patch::MAX_LEN);
            }
            passes.runners.sort_by_key(|runner| runner.lost);
            passes.runners.truncate(runners.div_ceil(2));
        }
        Ok(())
    }

    /// One pass in the best order, if what is left makes it worth while.
    pub(super) fn widest_pass(&mut self, passes: &mut Passes) -> Result<bool, End> {
        let guess = passes.affordable(&self.meter) as usize;
        let order = passes.runners[0].order;
        Ok(guess > 0 && self.pass(passes, order, Width::ToTheLimit { guess }, 0)?.is_some())
    }

    /// The joins that the pass lost; `None` if there could be none.
    fn pass(
        &mut self,
        passes: &mut Passes,
        order: Order,
        width: Width,
        leeway: usize,
    ) -> Result<Option<usize>, End> {
        let Some(mut patch) = Patch::whole(self.layout(), order) else { return Ok(None) };
        patch.holes_roam = passes.holes_roam;
        let Some(plan) = self.plan(&patch)? else { return Ok(None) };
        passes.max_width = beam::max_width(&plan, self.memory());
        let before = beam::left(&self.meter);
        let report = self.relay((&patch, &plan), width, leeway)?;
        if let Width::Fixed(width) = width {
            let after = beam::left(&self.meter);
            // Where there is no limit this is not a number, which `min` passes over.
            passes.unit_cost = [0, 1].map(|gauge| (before[gauge] - after[gauge]) / width as f64);
        }
        if report.is_exhaustive && (passes.holes_roam || !self.can_holes_roam()) {
            return Err(End::Proved);
        }
        passes.holes_roam |= report.is_exhaustive;
        Ok(Some(report.best.map_or(patch.joins(self.layout()), |(_, lost)| lost)))
    }

    /// Only the rim rule lets one piece suit cells of several sorts.
    fn can_holes_roam(&self) -> bool {
        let layout = self.layout();
        layout.puzzle().border() == Border::Rim
            && layout.placements().count() < layout.size().area()
    }
}
