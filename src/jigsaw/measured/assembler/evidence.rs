//! What is known about the pieces before any is laid.

use super::calibration::Calibration;
use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::{MateFinder, MateLists};
use super::partial_assembly::PartialAssembly;
use crate::core::sort::SortByNumber;
use crate::jigsaw::model::{PieceSide, Side};

/// An estimate of the search's memory in bytes for each piece: its share of three partial
/// assemblies, and 400 bytes for splitting one of them into well-joined clusters.
const BYTES_PER_PIECE: usize = 3 * PartialAssembly::PIECE_BYTES + 400;

#[derive(Debug)]
pub(super) struct Evidence {
    pub(super) finder: MateFinder,
    /// Each side's best mates among all sides.
    pub(super) mates: MateLists,
    pub(super) calibration: Calibration,
    /// All pieces, in the order in which to try them as the first piece of a block. First comes the
    /// piece whose sides' best mates beat their competitors by the largest total margin.
    pub(super) seeds: Vec<usize>,
}

impl Evidence {
    pub(super) fn gather(costs: &mut MeteredCost<'_>) -> Result<Self, Halt> {
        let finder = MateFinder::new(costs, BYTES_PER_PIECE)?;
        let sides: Vec<_> = costs.joinable_sides().collect();
        let mates = finder.lists(costs, &sides, &[])?;
        let calibration = Calibration::learn(costs, &mates)?;
        let mut confidence = vec![0; costs.pieces()];
        for side in sides {
            costs.meter.poll(64)?;
            if let Some((mate, cost)) = mates.of(side).next() {
                confidence[side.piece()] +=
                    calibration.lead(cost, mates.rival_cost([side, mate], |_, _| true));
            }
        }
        let mut seeds: Vec<_> = (0..costs.pieces()).collect();
        seeds.sort_by_number(|&piece| -f64::from(confidence[piece]));
        Ok(Self { finder, mates, calibration, seeds })
    }

    pub(super) fn total_score(&self, partial: &PartialAssembly) -> i64 {
        let joins = partial
            .iter()
            .flat_map(|laid| [Side::Right, Side::Bottom].map(|side| laid.costs[side as usize]));
        joins.flatten().map(|cost| i64::from(self.calibration.score(cost))).sum()
    }

    /// The score that `side` would get if joined to a wrong side that fits it well. That side is
    /// taken to be the third on its list of best mates. Returns 0 if the list is shorter.
    pub(super) fn lookalike_score(&self, side: PieceSide) -> i32 {
        self.mates.of(side).nth(2).map_or(0, |(_, cost)| self.calibration.score(cost))
    }
}
