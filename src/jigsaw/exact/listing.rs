//! Lists the solutions one by one.

use std::sync::Arc;

use super::engine::Halt;
use super::schedule::Schedule;
use super::shard::Shard;
use super::sweep::Sweep;
use super::symmetry::{Quotient, board_turns, turned_layout};
use super::{Setback, census};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Layout, Puzzle};

#[derive(Debug)]
pub(in crate::jigsaw) struct Listing {
    sweep: Sweep,
    images: u8,
    /// The last solution that the search met.
    last: Option<Layout>,
    /// Its turns that are yet to be handed out.
    waiting: Vec<u8>,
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
        Ok(Self { sweep, images: schedule.images, last: None, waiting: Vec::new() })
    }

    /// The next picture, if there is one.
    pub(in crate::jigsaw) fn next(&mut self, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
        meter.check()?;
        if let Some((last, turns)) = self.last.as_ref().zip(self.waiting.pop()) {
            return turned_layout(last, turns, meter).map(Some);
        }
        self.last = self.next_found(meter)?;
        if let Some(found) = &self.last {
            self.waiting.extend(board_turns(found.size()).take(self.images.into()).skip(1));
        }
        Ok(self.last.clone())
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
