//! Expands a block of beam states by one cell.
//!
//! The work is split into short loops over the whole block. Each loop filters without branching: it
//! always writes an item, and adds 0 or 1 to the output length. Whether a piece is still unplaced,
//! and whether a child scores well enough, would otherwise be unpredictable branches.
//!
//! The invariant: a state's rank (score) is its heuristic value, minus [`LOST_JOIN`] for each
//! unmatched join, plus a constant for its layer and a little noise.

use super::candidates::{Candidate, Candidates, Entry};
use super::heuristic::NAT;
use super::layer::{Block, Head, Layer, RECENT};
use super::palette::{Colour, NOTHING, tally_of};
use super::plan::{Plan, Step};

/// The score penalty for one unmatched join: 4.5 nats. This is roughly ln(m / f), where f pieces
/// fit a cell exactly and m fit it if one mismatch is allowed.
pub(super) const LOST_JOIN: i32 = 9 * NAT / 2;
/// The score penalty for leaving a cell empty. It equals that for two mismatches, so that the
/// limited number of empty cells is saved for places where no piece fits.
const HOLE: i32 = 2 * LOST_JOIN;
/// Candidate pieces for a cell are normally looked up by the colours on two of its sides. A state
/// whose score allows a mismatch on both sides scans all candidates instead, but only if there are
/// at most this many. The limit, a round number, bounds the cost of that scan.
const FEW_CANDIDATES: usize = 256;
/// The number of bits of pseudo-random noise added to a child's score to break ties. Six bits are
/// at most 1/64 of a nat.
const NOISE_BITS: u32 = 6;
/// The units of work in one node, which is what the search limits count. A unit of work is the time
/// to read one entry of the index of candidate pieces. A node is about the time to build one state.
const WORK_PER_NODE: usize = 48;
/// The approximate time to score one candidate piece, as a multiple of the time to read one entry
/// of the candidate index.
const WORK_PER_OFFER: usize = 4;

/// The pruning thresholds that a child state must pass to stay in the beam.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cutoff {
    /// The lowest rank (score) that is kept.
    pub(super) rank: i32,
    /// A child must have fewer unmatched joins than this.
    pub(super) lost: u16,
    /// The most that placing a piece is expected to add to the heuristic value. If a mismatch would
    /// put a state below the score threshold despite this gain, the state tries only pieces that
    /// fit.
    pub(super) best_gain: i32,
}

impl Cutoff {
    /// A threshold below every real rank, yet far enough from `i32::MIN` that sums do not overflow.
    pub(super) const LOWEST: i32 = i32::MIN / 8;

    pub(super) const fn lets_all_pass(self) -> bool {
        self.rank == Self::LOWEST
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Child {
    pub(super) rank: i32,
    pub(super) parent: u16,
    candidate: u16,
    pub(super) lost: u16,
}

/// One thread's reusable buffers for expanding blocks of beam states.
#[derive(Debug, Default)]
pub(super) struct Expander {
    /// For each parent state, the edge colours that the pieces already placed require on the four
    /// sides of the cell being filled.
    wanted: Vec<[Colour; 4]>,
    /// The children to score, as pairs of a parent's index and the index of a candidate piece that
    /// the parent has not used up.
    offers: FilterBuffer<(u16, u16)>,
    children: FilterBuffer<Child>,
    /// The largest increase in the heuristic value that any scored piece has given.
    pub(super) best_gain: Option<i32>,
    /// The work not yet charged to the node limit. The unit is the time to read one entry of the
    /// candidate index.
    work: usize,
}

impl Expander {
    /// Expands the states in `block`, and returns those of their children that pass the cutoff. It
    /// updates the parents' per-colour edge counts and scores in place, so afterwards `block` is
    /// valid only as input to [`emit_children`](Self::emit_children).
    pub(super) fn choose(&mut self, expansion: Expansion<'_>, block: &mut Block) -> &[Child] {
        self.work += block.len() * (WORK_PER_NODE / 2 + expansion.plan.root.len() / 16);
        self.close_frontier(expansion, block);
        self.gather_offers(expansion, block);
        self.rank_offers(expansion, block);
        self.children.kept()
    }

    /// Converts the work done since the last call into nodes, and returns at least one.
    pub(super) fn take_nodes(&mut self) -> u64 {
        (std::mem::take(&mut self.work) / WORK_PER_NODE + 1) as u64
    }

    /// Reads the colours that each parent state requires of the cell being filled. The edges that
    /// face this cell no longer await a partner, so they are subtracted from the parent's
    /// per-colour edge counts, and its score is updated.
    fn close_frontier(&mut self, Expansion { plan, step, .. }: Expansion<'_>, block: &mut Block) {
        self.wanted.clear();
        for (head, row) in block.states_mut() {
            let wanted = std::array::from_fn(|side| row[step.reads[side]] | step.fixed[side]);
            for (colour, facing) in wanted.into_iter().zip(step.facing) {
                if colour != NOTHING {
                    let tally = &mut row[tally_of(colour)];
                    head.rank += plan.heuristic.gain(*tally, facing.wrapping_neg());
                    *tally = tally.wrapping_sub(facing);
                }
            }
            self.wanted.push(wanted);
        }
    }

    /// Lists, for each parent state, the unplaced pieces worth scoring. Pieces are looked up by the
    /// colours on two sides of the cell. A piece that mismatches on one or both of those sides is
    /// listed only if the child could still pass the cutoff.
    fn gather_offers(&mut self, expansion: Expansion<'_>, block: &Block) {
        let Expansion { step, candidates, cutoff, .. } = expansion;
        self.offers.clear();
        for (parent, (head, wanted)) in (0..).zip(block.heads.iter().zip(&self.wanted)) {
            let row = block.row(parent.into());
            // Futility pruning: a mismatch is tried only if the child could still pass the cutoff.
            let affords = |mismatches: u16| {
                head.rank + cutoff.best_gain - i32::from(mismatches) * LOST_JOIN >= cutoff.rank
                    && head.lost + mismatches < cutoff.lost
            };
            let mut offer = |entries: &[Entry], unless_first: Option<Colour>| {
                self.work += entries.len();
                self.offers.extend(entries.iter().map(|entry| {
                    let is_new = Some(entry.first) != unless_first;
                    ((parent, entry.candidate), entry.left.has_any(row) & is_new)
                }))
            };
            let [first, second] = step.keys.map(|side| wanted[side]);
            let keys = u16::from(first != NOTHING) + u16::from(second != NOTHING);
            let only_key = usize::from(first == NOTHING);
            let tries_all = keys == 0 || affords(keys);
            let found = match keys {
                _ if tries_all && expansion.can_try_all() => 0,
                2 if !affords(1) => offer(candidates.with_pair([first, second]), None),
                2 => {
                    offer(candidates.with_colour(0, first), None)
                        + offer(candidates.with_colour(1, second), Some(first))
                }
                1 => offer(candidates.with_colour(only_key, first | second), None),
                _ => 0,
            };
            if tries_all && found == 0 {
                offer(candidates.all(), None);
            }
            if let Some(hole) = candidates.hole {
                offer(&[hole], None);
            }
        }
    }

    /// Scores each listed pair of parent and candidate, and keeps those that pass the cutoff.
    fn rank_offers(&mut self, expansion: Expansion<'_>, block: &Block) {
        let Expansion { plan, step, candidates, cutoff, .. } = expansion;
        self.work += WORK_PER_OFFER * self.offers.kept().len();
        let mut best_gain = self.best_gain.unwrap_or(i32::MIN);
        self.children.clear();
        self.children.extend(self.offers.kept().iter().map(|&(parent, number)| {
            let head = &block.heads[usize::from(parent)];
            let row = block.row(parent.into());
            let candidate = &candidates.list[usize::from(number)];
            let wanted = self.wanted[usize::from(parent)];
            let mut lost = mismatches(wanted, candidate.colours);
            let gain = if candidate.piece.is_some() {
                let gain = candidate.gain(row, &plan.heuristic) + expansion.noise(head, number);
                best_gain = best_gain.max(gain);
                gain
            } else {
                // An empty cell leaves its joins unmatched. All states end with the same number of
                // empty cells, so those joins should not affect the score. Their penalty is
                // refunded here, and the constant `HOLE` is charged instead.
                lost += step.open;
                i32::from(step.joins) * LOST_JOIN - HOLE + expansion.noise(head, number)
            };
            let rank = head.rank + gain - i32::from(lost) * LOST_JOIN;
            let child = Child { rank, parent, candidate: number, lost: head.lost + lost };
            let may_draw = candidate.draws == 0 || plan.remaining.can_draw(candidate.draws, row);
            (child, (rank >= cutoff.rank) & (child.lost < cutoff.lost) & may_draw)
        }));
        self.best_gain = (best_gain > i32::MIN).then_some(best_gain);
    }

    /// Builds the `count` best children from the last call of [`choose`](Self::choose), and appends
    /// them to the layer `next`.
    pub(super) fn emit_children(
        &mut self,
        expansion: Expansion<'_>,
        block: &Block,
        count: usize,
        next: &mut Layer,
    ) {
        let base = if expansion.cutoff.lets_all_pass() { 0 } else { expansion.cutoff.rank };
        for child in self.children.highest(count, |child| child.rank) {
            let parent = usize::from(child.parent);
            let (head, row) = next.push(block.heads[parent], block.row(parent));
            head.rank = (child.rank - base).clamp(Cutoff::LOWEST / 2, -Cutoff::LOWEST / 2);
            head.lost = child.lost;
            head.recent[expansion.depth % RECENT] = child.candidate;
            lay(expansion, &expansion.candidates.list[usize::from(child.candidate)], row);
        }
    }
}

/// The read-only context for expanding a beam by one cell: the plan's data for that cell, its
/// candidate pieces, the seed of the tie-breaking noise, and the cutoff that children must pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Expansion<'a> {
    plan: &'a Plan<'a>,
    step: &'a Step,
    candidates: &'a Candidates,
    depth: usize,
    salt: u32,
    pub(super) cutoff: Cutoff,
}

impl<'a> Expansion<'a> {
    /// The context for filling cell number `depth`, with no score threshold. A child is generated
    /// only if its new piece matches on the two sides by which pieces are indexed, and kept only if
    /// it has fewer than `lost` unmatched joins. `salt` seeds the noise that breaks ties.
    pub(super) fn new(plan: &'a Plan<'a>, depth: usize, salt: u32, lost: u16) -> Self {
        let cutoff = Cutoff { rank: Cutoff::LOWEST, lost, best_gain: 2 * Cutoff::LOWEST };
        let step = &plan.steps[depth];
        Self { plan, step, candidates: &plan.candidates[step.candidates], depth, salt, cutoff }
    }

    pub(super) const fn with_cutoff(self, rank: i32, best_gain: i32) -> Self {
        Self { cutoff: Cutoff { rank, best_gain, ..self.cutoff }, ..self }
    }

    pub(super) fn can_try_all(self) -> bool {
        self.candidates.all().len() <= FEW_CANDIDATES
    }

    #[inline]
    fn noise(self, head: &Head, candidate: u16) -> i32 {
        const ODD: u32 = 0x9e37_79b1;
        let mixed = head.rank as u32 ^ self.salt ^ u32::from(candidate) << 12;
        (mixed.wrapping_mul(ODD) >> (u32::BITS - NOISE_BITS)) as i32
    }
}

/// Counts the sides on which `offered` differs from `wanted`, ignoring sides that want [`NOTHING`].
/// The four 16-bit colours are compared at once in one 64-bit word (SWAR).
#[inline]
fn mismatches(wanted: [Colour; 4], offered: [Colour; 4]) -> u16 {
    const ONES: u64 = 0x0001_0001_0001_0001;
    const LOW_BITS: u64 = ONES * 0x7fff;
    let pack = |[a, b, c, d]: [Colour; 4]| {
        u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48
    };
    let is_not_zero = |lanes: u64| (((lanes & LOW_BITS) + LOW_BITS) | lanes) >> 15 & ONES;
    let (wanted, offered) = (pack(wanted), pack(offered));
    ((is_not_zero(wanted) & is_not_zero(wanted ^ offered)).wrapping_mul(ONES) >> 48) as u16
}

#[inline]
fn lay(Expansion { plan, step, .. }: Expansion<'_>, candidate: &Candidate, row: &mut [u16]) {
    candidate.left.take_one(row);
    candidate.apply_to_tallies(row);
    for (word, mate) in step.writes.into_iter().zip(candidate.mates) {
        row[word] = mate;
    }
    if candidate.draws != 0 {
        plan.remaining.draw(candidate.draws, row);
    }
}

/// A reusable list with a branchless filtering append.
#[derive(Debug, Default)]
struct FilterBuffer<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> FilterBuffer<T> {
    fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends the items that are paired with `true`, and returns their number.
    #[inline(always)]
    fn extend(&mut self, items: impl ExactSizeIterator<Item = (T, bool)>) -> usize {
        if self.items.len() < self.len + items.len() {
            self.items.resize(self.len + items.len(), T::default());
        }
        let room = &mut self.items[self.len..];
        let mut kept = 0;
        for (item, keep) in items {
            room[kept] = item;
            kept += usize::from(keep);
        }
        self.len += kept;
        kept
    }

    fn kept(&self) -> &[T] {
        &self.items[..self.len]
    }

    fn highest(&mut self, count: usize, key: impl Fn(&T) -> i32) -> &[T] {
        if count < self.len {
            self.items[..self.len].select_nth_unstable_by_key(count, |item| -key(item));
        }
        &self.items[..count]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_mismatches_as_a_plain_loop_does() {
        let colours = [NOTHING, 1, 0x8000, 0xffff];
        let all = (0..256).map(|code| [0, 2, 4, 6].map(|shift| colours[code >> shift & 3]));
        for (wanted, offered) in all.clone().flat_map(|a| all.clone().map(move |b| (a, b))) {
            let plain = (0..4).filter(|&side| ![NOTHING, offered[side]].contains(&wanted[side]));
            assert_eq!(usize::from(mismatches(wanted, offered)), plain.count());
        }
    }
}
