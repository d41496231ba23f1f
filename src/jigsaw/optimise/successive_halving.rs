//! Runs beam searches over the whole frame, called passes. Narrow passes measure the time and nodes
//! per unit of beam width, and choose the best order of filling the cells by successive halving.
//! Then comes the widest pass that the limits allow, since one wide beam beats many narrow ones.

use super::beam::{self, Width};
use super::incumbent::{End, Incumbent};
use super::patch::{Patch, beam_orders};
use crate::core::meter::Meter;
use crate::core::sort::SortByNumber;
use crate::jigsaw::compiled::{CellOrder, Compiled};
use crate::jigsaw::model::Border;

/// The trial beams that measure the search's speed stop growing once their width is 1/n of the
/// greatest width that the limits allow, where n is this heuristic value.
const WARM_UP_PART: f64 = 200.0;
/// Choosing the order in which cells are filled, by successive halving, gets 1/n of the remaining
/// time and nodes, where n is this heuristic value.
const HALVING_PART: f64 = 10.0;
/// The most beam searches that are planned for choosing the order in which cells are filled. A
/// heuristic value.
const HALVING_PASSES: usize = 96;
/// The narrowest beam, in states, that is useful for comparing cell orders. With a small budget,
/// successive halving runs fewer beams to keep this width. A heuristic value.
const HALVING_WIDTH: f64 = 16.0;

#[derive(Debug)]
pub(super) struct Passes<'a> {
    compiled: &'a Compiled,
    /// The orders of filling the cells that are not yet eliminated, best first. Each comes with the
    /// sum of the unmatched joins over all beam searches run in that order.
    orders: Vec<(CellOrder, usize)>,
    /// The nodes and the seconds that the last fixed-width beam search took, divided by its width.
    unit_cost: [f64; 2],
    max_width: usize,
    /// Whether empty cells may move between corner, border and interior positions. It is set once
    /// an exhaustive beam search has proved that no better layout exists without such a move.
    holes_may_move: bool,
}

impl<'a> Passes<'a> {
    /// Runs beams over the whole frame, each four times as wide as the last, to measure their cost.
    /// Easy puzzles need nothing more. Returns `None` if the puzzle is too large for one beam.
    pub(super) fn warm_up(
        compiled: &'a Compiled,
        search: &mut Incumbent<'_>,
    ) -> Result<Option<Self>, End> {
        let all = beam_orders(compiled.puzzle.size());
        let orders = all.iter().map(|&order| (order, 0)).collect();
        let mut passes =
            Self { compiled, orders, unit_cost: [0.0; 2], max_width: 0, holes_may_move: false };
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

    /// Chooses the cell order by successive halving: each round runs beams in every remaining
    /// order, and drops the worse half of the orders.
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
            self.orders.sort_by_number(|&(_, lost)| lost as f64);
            self.orders.truncate(orders.div_ceil(2));
        }
        Ok(())
    }

    /// Runs one beam in the best cell order, as wide as the remaining limits allow. Returns `false`
    /// if no beam is affordable or fits in memory.
    pub(super) fn widest(&mut self, search: &mut Incumbent<'_>) -> Result<bool, End> {
        let guess = self.affordable(&search.meter) as usize;
        let order = self.orders[0].0;
        Ok(guess > 0 && self.run(search, order, Width::ToTheLimit { guess }, 0)?.is_some())
    }

    /// The beam width at which one search over the whole frame would use up the remaining time,
    /// nodes or memory.
    fn affordable(&self, meter: &Meter) -> f64 {
        let budgets = beam::budget_left(meter).into_iter().zip(self.unit_cost);
        // The cost of an unlimited resource is NaN, which `f64::min` ignores.
        budgets.map(|(left, cost)| left / cost).fold(self.max_width as f64, f64::min)
    }

    /// Runs one beam search over the whole frame, and returns the number of joins that it left
    /// unmatched (all of them if it found no layout). The beam seeks only layouts with fewer
    /// unmatched joins than the best layout's count plus `slack`. Returns `None` if the frame is
    /// too large for a beam.
    fn run(
        &mut self,
        search: &mut Incumbent<'_>,
        order: CellOrder,
        width: Width,
        slack: usize,
    ) -> Result<Option<usize>, End> {
        let Some(mut patch) = Patch::whole(search.layout(), order) else { return Ok(None) };
        patch.holes_may_move = self.holes_may_move;
        let report = search.refill(self.compiled, &patch, width, slack)?;
        let Some(report) = report else { return Ok(None) };
        self.max_width = report.max_width;
        if let Width::Fixed(width) = width {
            self.unit_cost = report.cost.map(|cost| cost / width as f64);
        }
        // Only `Border::Rim` lets one piece suit cells with different flat sides, and so lets a
        // hole move between such cells.
        let could_move = self.compiled.puzzle.border() == Border::Rim
            && search.layout().empty_cells().next().is_some();
        if report.is_exhaustive && (self.holes_may_move || !could_move) {
            return Err(End::Proved);
        }
        self.holes_may_move |= report.is_exhaustive;
        Ok(Some(report.best.map_or(patch.joins(search.layout()), |(_, lost)| lost)))
    }
}
