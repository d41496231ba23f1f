//! The iterator over all solutions.

use std::iter::FusedIterator;

use super::shard::Shard;
use super::{Listing, Setback};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Layout, Puzzle};

/// Every solution of a puzzle, found as it is asked for. See [`Solver::solutions`].
///
/// If a limit ends the search, the last item is an `Err` that says which.
///
/// [`Solver::solutions`]: super::Solver::solutions
#[derive(Debug)]
#[must_use]
pub struct Solutions {
    /// `None` after the last item.
    search: Option<Result<Listing, Stop>>,
    meter: Meter,
}

impl Solutions {
    pub(super) fn new(puzzle: &Puzzle, shard: Shard, mut meter: Meter) -> Self {
        let search = match Listing::new(puzzle, shard, &mut meter) {
            Ok(listing) => Some(Ok(listing)),
            Err(Setback::Stopped(stop)) => Some(Err(stop)),
            Err(Setback::Unsolvable(_)) => None,
        };
        Self { search, meter }
    }
}

impl Iterator for Solutions {
    type Item = Result<Layout, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = match self.search.as_mut()? {
            Ok(listing) => listing.next(&mut self.meter).transpose(),
            Err(stop) => Some(Err(*stop)),
        };
        if !matches!(item, Some(Ok(_))) {
            self.search = None;
        }
        item
    }
}

impl FusedIterator for Solutions {}
