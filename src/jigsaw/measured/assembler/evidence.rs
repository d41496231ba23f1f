//! What is known about the pieces before any is laid.

use super::calibration::Calibration;
use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::{MateFinder, MateLists};
use super::partial_assembly::PartialAssembly;
use crate::jigsaw::model::{PieceSide, Side};

/// Three partial assemblies, and the segments of one.
const BYTES_PER_PIECE: usize = 3 * PartialAssembly::PIECE_BYTES + 400;

#[derive(Debug)]
pub(super) struct Evidence {
    pub(super) finder: MateFinder,
    /// Each side's best mates among all sides.
    pub(super) mates: MateLists,
    pub(super) calibration: Calibration,
    /// The pieces, those first whose sides' best mates lead by the most.
    pub(super) seeds: Vec<usize>,
}

impl Evidence {
    pub(super) fn gather(costs: &mut MeteredCost<'_>) -> Result<Self, Halt> {
        let finder = MateFinder::new(costs, BYTES_PER_PIECE)?;
        let sides: Vec<_> = (0..costs.pieces()).flat_map(|piece| costs.joinable(piece)).collect();
        let mates = finder.lists(costs, &sides, &[])?;
        let calibration = Calibration::learn(costs, &mates)?;
        let mut evidence =
            Self { finder, mates, calibration, seeds: (0..costs.pieces()).collect() };
        let mut confidence = vec![0; costs.pieces()];
        for side in sides {
            costs.meter.poll(64)?;
            if let Some((mate, cost)) = evidence.mates.of(side).next() {
                confidence[side.piece()] += evidence
                    .calibration
                    .lead(cost, evidence.mates.rival_cost([side, mate], |_, _| true));
            }
        }
        evidence.seeds.sort_by_key(|&piece| -confidence[piece]);
        Ok(evidence)
    }

    pub(super) fn total_score(&self, partial: &PartialAssembly) -> i64 {
        let joins = partial
            .iter()
            .flat_map(|laid| [Side::Right, Side::Bottom].map(|side| laid.costs[side as usize]));
        joins.flatten().map(|cost| i64::from(self.calibration.score(cost))).sum()
    }

    /// What `side` scores with a good false mate: the third on its list.
    pub(super) fn lookalike_score(&self, side: PieceSide) -> i32 {
        self.mates.of(side).nth(2).map_or(0, |(_, cost)| self.calibration.score(cost))
    }
}
