//! Large neighbourhood search: beams over small patches around the joins that do not fit.
//!
//! It uses what the passes over the whole frame leave of the limits, and is all that a puzzle gets
//! which is too large for such a pass.

use super::beam::Width;
use super::incumbent::{End, Incumbent};
use super::patch::{Patch, beam_orders};
use crate::core::random::Random;
use crate::jigsaw::compiled::{CellOrder, Compiled};
use crate::{Cell, Stop};

/// A patch reaches at most this many cells from each of its faults.
const MAX_REACH: usize = 4;
/// Their number is a power of two, up to this one.
const MAX_FAULTS_POWER: usize = 6;
const MAX_SPARES: usize = 512;
const FIRST_WIDTH: usize = 8;
const MAX_WIDTH: usize = 1 << 20;
/// After this many patches in a row with no gain, the beams get twice as wide.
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
        Self {
            compiled,
            orders: beam_orders(compiled.puzzle.size()),
            width: FIRST_WIDTH,
            failures: 0,
        }
    }

    /// Goes over the faults in random groups, again and again, for about `nodes` nodes.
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

    /// The holes, and the pieces with a join that does not fit.
    fn faults(&self, search: &mut Incumbent<'_>) -> Result<Vec<Cell>, Stop> {
        let (mut faults, layout) = (Vec::new(), &search.best.layout);
        for cell in self.compiled.puzzle.frame().cells() {
            search.meter.tick()?;
            faults.extend(
                layout.get(cell).is_none_or(|laid| !layout.fits_neighbours(laid)).then_some(cell),
            );
        }
        Ok(faults)
    }

    fn repair_around(
        &mut self,
        search: &mut Incumbent<'_>,
        centres: &[Cell],
        spares: &mut Vec<usize>,
    ) -> Result<(), End> {
        let reach = search.random.below(MAX_REACH + 1);
        let order = self.orders[search.random.below(self.orders.len())];
        let offered = draw(spares, MAX_SPARES, &mut search.random);
        let patch = Patch::around(search.layout(), centres, reach, &offered, order);
        let matched = search.best.matched;
        match search.plan(self.compiled, &patch)? {
            // Accept an equally good patch too, to move along a plateau.
            Some(plan) => drop(search.run_beam((&patch, &plan), Width::Fixed(self.width), 1)?),
            None if centres.len() == 1 => return Err(Stop::Memory.into()),
            None => {}
        }
        spares.extend(patch.pieces.iter().filter(|&&piece| search.layout().find(piece).is_none()));
        self.failures = if search.best.matched > matched { 0 } else { self.failures + 1 };
        if self.failures == PATIENCE {
            (self.width, self.failures) = (MAX_WIDTH.min(2 * self.width), 0);
        }
        Ok(())
    }
}

/// Takes up to `count` of `items` at random.
fn draw<T>(items: &mut Vec<T>, count: usize, random: &mut Random) -> Vec<T> {
    (0..count.min(items.len())).map(|_| items.swap_remove(random.below(items.len()))).collect()
}
