//! Splits an assembly into segments that hold together, by greedy additive edge contraction.
//!
//! Each piece starts as a segment. The two segments whose common joins weigh the most in sum are
//! merged, for as long as that sum exceeds a threshold. So several weak joins confirm each other,
//! and one lucky join does not tie two blocks whose other joins are bad.

use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::calibration::{NAT, Signal};
use super::evidence::Evidence;
use super::partial_assembly::{Join, JoinSet, PartialAssembly};
use crate::Stop;
use crate::core::meter::Meter;

/// Two segments (clusters of pieces) are surely joined if the leads of the joins between them add
/// up to more than this. A join's lead is its margin over the best competing mate.
pub(super) const SURE_LEAD: i32 = 2 * NAT;
/// A bonus for agreeing with the rest of the layout, which is added to each join's lead (its margin
/// over the best competing mate). Four such bonuses alone do not exceed [`SURE_LEAD`]. So a piece
/// with an identical twin, whose four leads are zero, stays doubtful.
pub(super) const JOIN_CREDIT: i32 = SURE_LEAD / 4;
/// The most times that [`Segments::sure`] clusters the pieces, each time with fewer competing
/// mates.
const MAX_ROUNDS: usize = 3;

/// The joins between two segments (clusters of pieces), with their weights summed. The derived
/// order is the priority for merging the segments: `is_confirmed` first, then `weight`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Boundary {
    /// Whether a join of this boundary has a well-fitting join beside it on the same grid line,
    /// which seldom happens by chance. An unconfirmed boundary is merged last: by then the two
    /// segments have grown, so a false boundary has gained badly fitting joins that expose it.
    is_confirmed: bool,
    weight: i32,
}

/// A partition of the pieces into segments (clusters): for each piece, its segment's representative
/// piece.
#[derive(Debug)]
pub(super) struct Segments(Vec<u32>);

impl Segments {
    /// Partitions `partial` into segments (clusters of pieces) that are held together by
    /// well-fitting joins. Each is a separate block of the puzzle.
    pub(super) fn blocks(
        partial: &PartialAssembly,
        evidence: &Evidence,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let score = |join: Join| evidence.calibration.score(join.cost);
        Self::contract(partial, score, evidence.calibration.good_score(), meter)
    }

    /// Partitions `partial` into segments (clusters of pieces) whose joins beat the competing mates
    /// of their sides. This is repeated in rounds. A side that was joined inside a segment in one
    /// round is no competitor in the next, so the segments can grow.
    pub(super) fn sure(
        partial: &PartialAssembly,
        evidence: &Evidence,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut segments = Self::single(partial.pieces());
        let rounds = if evidence.calibration.signal == Signal::None { 0 } else { MAX_ROUNDS };
        for _ in 0..rounds {
            let held = partial.joins().filter(|&join| segments.holds(join));
            let sure = JoinSet::new(partial.pieces(), held);
            let lead = |join: Join| {
                let rival = evidence.mates.rival_cost(join.sides, |side, _| !sure.has(side));
                let lead = evidence.calibration.lead(join.cost, rival);
                // The lead is negative if a competing mate fits better. That mate may belong
                // elsewhere, so the lead is floored at minus one nat.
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

    /// Greedy additive edge contraction: starting from single pieces, merges two segments while the
    /// total `weight` of the joins between them exceeds `threshold`.
    pub(super) fn contract(
        partial: &PartialAssembly,
        weight: impl Fn(Join) -> i32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut borders = vec![HashMap::<u32, Boundary>::default(); partial.pieces()];
        let mut queue = BinaryHeap::new();
        for join in partial.joins() {
            meter.poll(256)?;
            let is_confirmed = partial.joins_beside(join).any(|other| weight(other) > 0);
            let border = Boundary { is_confirmed, weight: weight(join) };
            let [a, b] = join.sides.map(|side| side.piece() as u32);
            borders[a as usize].insert(b, border);
            borders[b as usize].insert(a, border);
            queue.push((border, [a, b]));
        }
        let mut merges = Vec::new();
        while let Some((border, [a, b])) = queue.pop() {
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
                    queue.push((known, [kept, other]));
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

    /// Whether both pieces of `join` are in the same segment (cluster).
    pub(super) fn holds(&self, join: Join) -> bool {
        self.of(join.sides[0].piece()) == self.of(join.sides[1].piece())
    }

    /// Removes from `partial` every piece outside the largest segment.
    pub(super) fn keep_largest(&self, partial: &mut PartialAssembly) {
        let mut sizes = vec![0; self.0.len()];
        partial.iter().for_each(|laid| sizes[self.of(laid.piece) as usize] += 1);
        let largest = (0..).zip(sizes).max_by_key(|&(_, size)| size).map(|(segment, _)| segment);
        partial.lift(|laid| Some(self.of(laid.piece)) != largest);
    }
}
