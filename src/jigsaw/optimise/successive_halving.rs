//! Beams over the whole frame: narrow ones to learn their cost and, by successive halving, the best
//! order of cells; and then the widest that the limits allow, since one wide beam beats many narrow
//! ones.

use super::beam::{self, Width};
use super::incumbent::{End, Incumbent};
use super::patch::{Patch, beam_orders};
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CellOrder, Compiled};
use crate::jigsaw::model::Border;

/// The warm-up ends at this part of the final width.
const WARM_UP_PART: f64 = 200.0;
/// The halving takes this part of what is left, in at most so many passes of at least this width.
const HALVING_PART: f64 = 10.0;
const HALVING_PASSES: usize = 96;
const HALVING_WIDTH: f64 = 16.0;

#[derive(Debug)]
pub(super) struct Passes<'a> {
    compiled: &'a Compiled,
    /// The orders that are still in the running, best first, with the joins that each has lost in
    /// all its passes.
    orders: Vec<(CellOrder, usize)>,
    /// What the last pass cost for each unit of width, as [`beam::left`] counts.
    unit_cost: [f64; 2],
    max_width: usize,
    /// Set once no better layout keeps the holes to their sort of cell.
    holes_roam: bool,
}

impl<'a> Passes<'a> {
    /// Widens the beam fourfold at a time, which is all that easy puzzles need. `None` if the
    /// puzzle is too large for one beam.
    pub(super) fn warm_up(
        compiled: &'a Compiled,
        search: &mut Incumbent<'_>,
    ) -> Result<Option<Self>, End> {
        let all = beam_orders(compiled.puzzle.size());
        let orders = all.iter().map(|&order| (order, 0)).collect();
        let mut passes =
            Self { compiled, orders, unit_cost: [0.0; 2], max_width: 0, holes_roam: false };
        let mut width = 4;
        for &order in all.iter().cycle() {
            if passes.run(search, order, Width::Fixed(width), usize::MAX)?.is_none() {
                return Ok(None);
            }
            if width as f64 * WARM_UP_PART >= passes.affordable(&search.meter) {
                break;
            }
            width *= 4;
        }
        Ok(Some(passes))
    }

    /// Tries the orders in rounds, and drops the worse half after each.
    pub(super) fn pick_order(&mut self, search: &mut Incumbent<'_>) -> Result<(), End> {
        let total_width = self.affordable(&search.meter) / HALVING_PART;
        let count = HALVING_PASSES.min((total_width / HALVING_WIDTH) as usize).max(2);
        let width = Width::Fixed((total_width / count as f64).ceil() as usize);
        self.orders.truncate((count / 2).max(2));
        let rounds = self.orders.len().next_power_of_two().ilog2() as usize;
        while let orders @ 2.. = self.orders.len() {
            for pass in 0..(count / rounds / orders).max(1) * orders {
                let lost = self.run(search, self.orders[pass % orders].0, width, usize::MAX)?;
                self.orders[pass % orders].1 += lost.unwrap_or(search.best.joins);
            }
            self.orders.sort_by_key(|&(_, lost)| lost);
            self.orders.truncate(orders.div_ceil(2));
        }
        Ok(())
    }

    /// One pass in the best order, if what is left makes it worth while.
    pub(super) fn widest(&mut self, search: &mut Incumbent<'_>) -> Result<bool, End> {
        let (guess, order) = (self.affordable(&search.meter) as usize, self.orders[0].0);
        Ok(guess > 0 && self.run(search, order, Width::ToTheLimit { guess }, 0)?.is_some())
    }

    /// The width of a pass that takes all that is left.
    fn affordable(&self, meter: &Meter) -> f64 {
        let widths =
            beam::left(meter).into_iter().zip(self.unit_cost).map(|(left, cost)| left / cost);
        widths.fold(self.max_width as f64, f64::min)
    }

    /// Runs one pass, and returns the joins that it lost; `None` if no beam can hold the frame.
    fn run(
        &mut self,
        search: &mut Incumbent<'_>,
        order: CellOrder,
        width: Width,
        leeway: usize,
    ) -> Result<Option<usize>, End> {
        let Some(mut patch) = Patch::whole(search.layout(), order) else { return Ok(None) };
        patch.holes_roam = self.holes_roam;
        let Some(plan) = search.plan(self.compiled, &patch)? else { return Ok(None) };
        self.max_width = beam::max_width(&plan, &search.meter);
        let before = beam::left(&search.meter);
        let report = search.run_beam((&patch, &plan), width, leeway)?;
        if let Width::Fixed(width) = width {
            let after = beam::left(&search.meter);
            // Where there is no limit this is not a number, which `min` passes over.
            self.unit_cost = [0, 1].map(|gauge| (before[gauge] - after[gauge]) / width as f64);
        }
        // Only the rim rule lets one piece suit cells of several sorts.
        let could_roam = self.compiled.puzzle.border() == Border::Rim
            && search.layout().empty_cells().next().is_some();
        if report.is_exhaustive && (self.holes_roam || !could_roam) {
            return Err(End::Proved);
        }
        self.holes_roam |= report.is_exhaustive;
        Ok(Some(report.best.map_or(patch.joins(search.layout()), |(_, lost)| lost)))
    }
}
