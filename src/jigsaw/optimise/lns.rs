//! Large neighbourhood search (LNS): refills small patches around mismatches and holes by beam
//! search.
//!
//! LNS uses the time and nodes that the beams over the whole frame leave. For a puzzle too large
//! for such a beam, it is the only method that improves the greedy layout piece by piece.

use super::beam::Width;
use super::incumbent::{End, Incumbent};
use super::patch::{Patch, beam_orders};
use crate::core::random::Random;
use crate::jigsaw::compiled::{CellOrder, Compiled};
use crate::{Cell, Size, Stop};

/// The greatest radius, in cells, of the square that is refilled around a mismatched or empty cell.
/// A heuristic value.
const MAX_RADIUS: usize = 4;
/// Each region to be refilled is built around 2^k mismatched or empty cells, with k drawn uniformly
/// from 0 to this heuristic value.
const MAX_FAULTS_POWER: usize = 6;
/// The most unplaced pieces that may be used in refilling a region, besides the pieces removed from
/// it. The value is a round number.
const MAX_SPARES: usize = 512;
/// The initial beam width, in states, for refilling regions of the layout. A small round number.
const FIRST_WIDTH: usize = 8;
/// The beam width doubles whenever the search stagnates, up to this many states, a round number.
const MAX_WIDTH: usize = 1 << 20;
/// The beam width doubles after this many consecutive regions have been refilled without improving
/// the layout. A heuristic value.
const PATIENCE: usize = 24;

#[derive(Debug)]
pub(super) struct Lns<'a> {
    compiled: &'a Compiled,
    orders: Vec<CellOrder>,
    width: usize,
    failures: usize,
}

impl<'a> Lns<'a> {
    pub(super) fn new(compiled: &'a Compiled) -> Self {
        let orders = beam_orders(compiled.puzzle.size());
        Self { compiled, orders, width: FIRST_WIDTH, failures: 0 }
    }

    /// Repeatedly repairs the layout around random groups of its mismatches and holes, until about
    /// `nodes` nodes are spent.
    pub(super) fn run(&mut self, search: &mut Incumbent<'_>, nodes: u64) -> Result<(), End> {
        let until = search.meter.nodes().saturating_add(nodes);
        while search.meter.nodes() <= until {
            let mut faults = self.faults(search)?;
            let mut spares: Vec<_> = search.layout().unplaced().collect();
            while !faults.is_empty() && search.meter.nodes() <= until {
                let count = 1 << search.random.below(MAX_FAULTS_POWER + 1);
                let centres = draw(&mut faults, count, &mut search.random);
                self.repair_around(search, &centres, &mut spares)?;
            }
        }
        Ok(())
    }

    /// The cells that need repair: those that are empty, or whose piece mismatches a neighbour.
    fn faults(&self, search: &mut Incumbent<'_>) -> Result<Vec<Cell>, Stop> {
        let mut faults = Vec::new();
        let layout = &search.best.layout;
        for cell in self.compiled.puzzle.frame().cells() {
            search.meter.tick()?;
            let is_fault = layout.get(cell).is_none_or(|laid| !layout.fits_neighbours(laid));
            faults.extend(is_fault.then_some(cell));
        }
        Ok(faults)
    }

    fn repair_around(
        &mut self,
        search: &mut Incumbent<'_>,
        centres: &[Cell],
        spares: &mut Vec<usize>,
    ) -> Result<(), End> {
        let radius = search.random.below(MAX_RADIUS + 1);
        let order = self.orders[search.random.below(self.orders.len())];
        let offered = draw(spares, MAX_SPARES, &mut search.random);
        let size = search.layout().size();
        let cells = centres.iter().flat_map(|&centre| square_round(centre, radius, size));
        let patch = Patch::new(search.layout(), cells, offered.into_iter(), order);
        let matched = search.best.matched;
        // The last argument, 1, also admits a result that is only as good as the current layout, so
        // that the search can cross plateaus.
        let report = search.refill(self.compiled, &patch, Width::Fixed(self.width), 1)?;
        if report.is_none() && centres.len() == 1 {
            return Err(Stop::Memory.into());
        }
        spares.extend(patch.pieces.iter().filter(|&&piece| search.layout().find(piece).is_none()));
        self.failures = if search.best.matched > matched { 0 } else { self.failures + 1 };
        if self.failures == PATIENCE {
            self.width = MAX_WIDTH.min(2 * self.width);
            self.failures = 0;
        }
        Ok(())
    }
}

/// The cells of a grid of `size` that lie within `radius` rows and columns of `centre`.
fn square_round(centre: Cell, radius: usize, size: Size) -> impl Iterator<Item = Cell> {
    let span = move |at: usize, len: usize| at.saturating_sub(radius)..len.min(at + radius + 1);
    let row = move |y| span(centre.x(), size.width()).map(move |x| Cell::new(x, y));
    span(centre.y(), size.height()).flat_map(row)
}

/// Removes up to `count` random elements from `items`, and returns them.
fn draw<T>(items: &mut Vec<T>, count: usize, random: &mut Random) -> Vec<T> {
    (0..count.min(items.len())).map(|_| items.swap_remove(random.below(items.len()))).collect()
}
