//! Beams over small patches around the joins that do not fit.
//!
//! They use what the passes over the whole frame leave of the limits, and are all that a puzzle
//! gets which is too large for such a pass.

use super::beam::Width;
use super::campaign::{Campaign, End};
use super::order::Order;
use super::patch::Patch;
use crate::core::random::Random;
use crate::{Cell, Stop};

/// A patch reaches at most this many cells from each of at most two to this power faults.
const MAX_REACH: usize = 4;
const MAX_FAULTS_POWER: usize = 6;
const MAX_SPARES: usize = 512;
const FIRST_WIDTH: usize = 8;
const MAX_WIDTH: usize = 1 << 20;
/// After this many patches in a row with no gain, the beams get twice as wide.
const PATIENCE: usize = 24;

#[derive(Debug)]
pub(super) struct Repairs {
    orders: Vec<Order>,
    width: usize,
    failures: usize,
}

impl Campaign<'_> {
    pub(super) fn plan_repairs(&self) -> Repairs {
        Repairs { orders: Order::all(self.layout().size()), width: FIRST_WIDTH, failures: 0 }
    }

    /// Goes over the faults in random groups, again and again, for about `nodes` nodes.
    pub(super) fn repair(&mut self, repairs: &mut Repairs, nodes: u64) -> Result<(), End> {
        let until = self.meter.nodes().saturating_add(nodes);
        while self.meter.nodes() <= until {
            let mut faults = self.faults()?;
            let mut spares: Vec<_> = self.layout().unplaced().collect();
            while !faults.is_empty() && self.meter.nodes() <= until {
                let count = 1 << self.random.below(MAX_FAULTS_POWER + 1);
                let centres = draw(&mut faults, count, &mut self.random);
                self.repair_around(&centres, &mut spares, repairs)?;
            }
        }
        Ok(())
    }

    /// The holes, and the pieces with a join that does not fit.
    fn faults(&mut self) -> Result<Vec<Cell>, Stop> {
        let mut faults = Vec::new();
        for cell in self.layout().size().cells() {
            self.meter.tick()?;
            let layout = self.layout();
            if layout.get(cell).is_none_or(|laid| layout.joins_around(laid).any(|fits| !fits)) {
                faults.push(cell);
            }
        }
        Ok(faults)
    }

    fn repair_around(
        &mut self,
        centres: &[Cell],
        spares: &mut Vec<usize>,
        repairs: &mut Repairs,
    ) -> Result<(), End> {
        let reach = self.random.below(MAX_REACH + 1);
        let order = repairs.orders[self.random.below(repairs.orders.len())];
        let offered = draw(spares, MAX_SPARES, &mut self.random);
        let patch = Patch::around(self.layout(), centres, reach, &offered, order);
        let lost = patch.lost(self.layout());
        match self.plan(&patch)? {
            // A way that is just as good is taken too, and may open a better one.
            Some(plan) => drop(self.relay((&patch, &plan), Width::Fixed(repairs.width), 1)?),
            None if centres.len() == 1 => return Err(Stop::Memory.into()),
            None => {}
        }
        spares.extend(patch.pieces().iter().filter(|&&piece| self.layout().find(piece).is_none()));
        repairs.failures = if patch.lost(self.layout()) < lost { 0 } else { repairs.failures + 1 };
        if repairs.failures == PATIENCE {
            (repairs.width, repairs.failures) = (MAX_WIDTH.min(2 * repairs.width), 0);
        }
        Ok(())
    }
}

/// Takes up to `count` of `items` at random.
fn draw<T>(items: &mut Vec<T>, count: usize, random: &mut Random) -> Vec<T> {
    (0..count.min(items.len())).map(|_| items.swap_remove(random.below(items.len()))).collect()
}
