//! Splits an assembly into segments that hold together, by greedy additive edge contraction.
//!
//! Each piece starts as a segment. The two segments whose common joins weigh the most in sum are
//! merged, for as long as that sum passes a threshold. So several weak joins confirm each other,
//! and one lucky join does not tie two blocks whose other joins are bad.

use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::calibration::{NAT, Signal};
use super::evidence::Evidence;
use super::partial_assembly::{Join, PartialAssembly};
use crate::Stop;
use crate::core::meter::Meter;

/// Joins are sure if their leads add up to this.
pub(super) const SURE_LEAD: i32 = 2 * NAT;
/// Each join adds this much for agreeing with the others. Four of them do not pass `SURE_LEAD`, so
/// a piece with a twin stays doubtful.
pub(super) const JOIN_CREDIT: i32 = SURE_LEAD / 4;
const PASSES: usize = 3;

/// The joins between two segments. The greatest border is merged first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Border {
    /// Whether a good join lies beside one of them. A lucky join has none, so it waits until the
    /// segments have grown and its bad neighbours count against it.
    is_confirmed: bool,
    weight: i32,
}

/// For each piece, the piece that stands for its segment.
#[derive(Debug)]
pub(super) struct Segments(Vec<u32>);

impl Segments {
    /// The segments whose joins fit: the separate blocks of the puzzle.
    pub(super) fn blocks(
        partial: &PartialAssembly,
        evidence: &Evidence,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let score = |join: Join| evidence.calibration.score(join.cost);
        Self::contract(partial, score, evidence.calibration.good_score(), meter)
    }

    /// The segments whose joins lead their rivals. A side that is surely joined is
    /// no rival, so each pass finds larger segments than the last.
    pub(super) fn sure(
        partial: &PartialAssembly,
        evidence: &Evidence,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut segments = Self::single(partial.pieces());
        let passes = if evidence.calibration.signal == Signal::None { 0 } else { PASSES };
        for _ in 0..passes {
            let mut is_sure = vec![false; 4 * partial.pieces()];
            for side in partial.joins().filter(|&join| segments.holds(join)).flat_map(|j| j.sides) {
                is_sure[side.index()] = true;
            }
            let lead = |join: Join| {
                let rival = evidence.mates.rival_cost(join.sides, |side, _| !is_sure[side.index()]);
                let lead = evidence.calibration.lead(join.cost, rival);
                // A rival that is better for one side may belong elsewhere, so it counts for little.
                lead.max(-NAT) + JOIN_CREDIT
            };
            segments = Self::contract(partial, lead, SURE_LEAD, meter)?;
            if partial.joins().all(|join| segments.holds(join)) {
                break;
            }
        }
        Ok(segments)
    }

    fn single(pieces: usize) -> Self {
        Self((0..pieces as u32).collect())
    }

    /// Merges segments while the `weight` of their common joins is above `threshold`.
    pub(super) fn contract(
        partial: &PartialAssembly,
        weight: impl Fn(Join) -> i32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut borders = vec![HashMap::<u32, Border>::default(); partial.pieces()];
        let mut queue = BinaryHeap::new();
        for join in partial.joins() {
            meter.poll(256)?;
            let is_confirmed = partial.joins_beside(join).any(|other| weight(other) > 0);
            let border = Border { is_confirmed, weight: weight(join) };
            let [a, b] = join.sides.map(|side| side.piece() as u32);
            borders[a as usize].insert(b, border);
            borders[b as usize].insert(a, border);
            queue.push((border, a, b));
        }
        let mut merges = Vec::new();
        while let Some((border, a, b)) = queue.pop() {
            meter.poll(128)?;
            if border.weight <= threshold || borders[a as usize].get(&b) != Some(&border) {
                continue;
            }
            let a_is_larger = borders[a as usize].len() > borders[b as usize].len();
            let (kept, merged) = if a_is_larger { (a, b) } else { (b, a) };
            merges.push((kept, merged));
            for (other, border) in std::mem::take(&mut borders[merged as usize]) {
                borders[other as usize].remove(&merged);
                if other != kept {
                    let known = borders[kept as usize].entry(other).or_default();
                    known.is_confirmed |= border.is_confirmed;
                    known.weight += border.weight;
                    let known = *known;
                    borders[other as usize].insert(kept, known);
                    queue.push((known, kept, other));
                }
            }
        }
        let mut segments = Self::single(partial.pieces());
        for (kept, merged) in merges.into_iter().rev() {
            segments.0[merged as usize] = segments.0[kept as usize];
        }
        Ok(segments)
    }

    pub(super) fn of(&self, piece: usize) -> u32 {
        self.0[piece]
    }

    /// Whether `join` lies inside a segment.
    pub(super) fn holds(&self, join: Join) -> bool {
        self.of(join.sides[0].piece()) == self.of(join.sides[1].piece())
    }

    /// Lifts all but the largest segment.
    pub(super) fn keep_largest(&self, partial: &mut PartialAssembly) {
        let mut sizes = vec![0; self.0.len()];
        partial.iter().for_each(|laid| sizes[self.of(laid.piece) as usize] += 1);
        let largest = (0..).zip(sizes).max_by_key(|&(_, size)| size).map(|(segment, _)| segment);
        partial.lift(|laid| Some(self.of(laid.piece)) != largest);
    }
}
