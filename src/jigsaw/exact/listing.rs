//! Lists the solutions one by one.

use std::sync::Arc;

use super::engine::Halt;
use super::schedule::Schedule;
use super::sweep::Sweep;
use super::symmetry::{Quotient, board_turns, turned_layout};
use super::{Setback, census};
use crate::Stop;
use crate::jigsaw::layout::Layout;
use crate::jigsaw::puzzle::Puzzle;
use crate::jigsaw::shard::Shard;
use crate::meter::Meter;

#[derive(Debug)]
pub(in crate::jigsaw) struct Listing {
    sweep: Sweep,
    images: u8,
    /// The turns of the last solution that are yet to be handed out.
    waiting: Vec<Layout>,
}

impl Listing {
    pub(in crate::jigsaw) fn new(
        puzzle: &Puzzle,
        shard: Shard,
        meter: &mut Meter,
    ) -> Result<Self, Setback> {
        let quotient = Quotient::new(puzzle, census::check(puzzle, meter)?, meter)?;
        let schedule = Arc::new(Schedule::new(quotient, shard, 1, meter)?);
        let sweep = Sweep::team(&schedule, 1, 0, meter)?.swap_remove(0);
        Ok(Self { sweep, images: schedule.images, waiting: Vec::new() })
    }

    /// The next picture, if there is one.
    pub(in crate::jigsaw) fn next(&mut self, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
        meter.check()?;
        if let Some(image) = self.waiting.pop() {
            return Ok(Some(image));
        }
        let Some(found) = self.next_found(meter)? else { return Ok(None) };
        let turns = board_turns(found.size()).take(self.images.into()).skip(1);
        self.waiting.extend(turns.map(|turns| turned_layout(&found, turns)));
        Ok(Some(found))
    }

    /// The next solution that the search itself meets.
    fn next_found(&mut self, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
        loop {
            match self.sweep.run(meter)? {
                Halt::Found => return Ok(self.sweep.solution()),
                Halt::Paused => {}
                Halt::Exhausted => return Ok(None),
            }
        }
    }
}
