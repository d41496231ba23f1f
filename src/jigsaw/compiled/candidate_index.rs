//! An index from the edges that a cell requires to the piece types that have those edges.

use std::ops::Range;

use super::buckets::Buckets;
use super::early_exit::ITEM_STEPS;
use super::edge_ids::EdgeId;
use super::puzzle::{Choice, Compiled, PieceType};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Orientation, Orientations, Side, Sides};

/// Describes a look-up of the pieces that fit a cell: which sides of the cell require a particular
/// edge, and which of those sides form the index key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    pub(crate) known: Sides,
    /// The side of the cell whose required edge is the primary key of the look-up. The next side
    /// clockwise gives the secondary key, if its edge is known too.
    lead: Side,
}

impl Query {
    /// A query for a cell whose `known` sides require particular edges. It chooses the one or two
    /// sides that narrow the look-up most. The sides in `rim`, on the frame's boundary, require
    /// flat edges, which are the commonest, so two adjacent sides outside `rim` are best.
    pub(crate) fn new(known: Sides, rim: Sides) -> Self {
        let before = |sides: Sides| sides.oriented(Orientation::new(3, false));
        let inner = known.and(rim.complement());
        let pairs = known.and(before(known));
        let best_first = [inner.and(before(inner)), inner.and(pairs), pairs, inner, known];
        let lead = best_first.into_iter().find_map(|sides| sides.iter().next());
        Self { known, lead: lead.unwrap_or(Side::Top) }
    }

    /// Whether a piece's `edges` equal the `wanted` edges on every side that this query constrains.
    #[inline]
    pub(crate) fn matches(self, edges: [EdgeId; 4], wanted: &[EdgeId; 4]) -> bool {
        let wrong = Sides::from_fn(|side| edges[side as usize] != wanted[side as usize]);
        wrong.and(self.known) == Sides::NONE
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The secondary sort key of an index entry: the id of the piece's right edge, renumbered by
    /// [`rank`].
    right: u32,
    choice: Choice,
}

/// Every distinct orientation of every piece type, sorted by top edge and then by right edge. Any
/// two adjacent sides are the top and right of some rotation, so one index serves every cell.
#[derive(Debug)]
pub(crate) struct CandidateIndex {
    by_top: Buckets<Entry>,
    /// The edge id that sorts first in the index. Higher ids follow it, and then the order wraps
    /// round to 0. Randomised restarts vary this id, to shuffle the candidate pieces for cells that
    /// have only one known edge.
    first_id: EdgeId,
    /// The number of distinct edge ids.
    ids: u32,
}

impl CandidateIndex {
    pub(crate) fn new(compiled: &Compiled, meter: &mut Meter) -> Result<Self, Stop> {
        Self::ordered(compiled, 0..compiled.types.len() as u32, 0, meter)
    }

    /// Builds the index by a radix sort, first by right edge and then by top edge. The sort is
    /// stable, so entries with the same two edges keep the order of the type numbers in `types`.
    pub(crate) fn ordered(
        compiled: &Compiled,
        types: impl Iterator<Item = u32>,
        first_id: EdgeId,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let ids = compiled.ids.len() as u32;
        let mut entries = Vec::with_capacity(max_entries(compiled));
        for number in types {
            meter.poll(ITEM_STEPS)?;
            let PieceType { edges, period, is_chiral, .. } = compiled.types[number as usize];
            for way in Orientations::up_to(period, is_chiral).iter() {
                let [top, right, ..] = compiled.ids.oriented(&edges, way);
                let choice = Choice::new(number as usize, way);
                let entry = Entry { right: rank(right, first_id, ids), choice };
                entries.push((rank(top, first_id, ids), entry));
            }
        }
        let buckets = ids as usize;
        entries =
            Buckets::new(&entries, buckets, |&pair| (pair.1.right as usize, pair), meter)?.items;
        let by_top = Buckets::new(&entries, buckets, |&(top, entry)| (top as usize, entry), meter)?;
        Ok(Self { by_top, first_id, ids })
    }

    /// The peak memory, in bytes, of building an index for `compiled`.
    pub(crate) fn bytes(compiled: &Compiled) -> usize {
        let per_entry = 2 * size_of::<(EdgeId, Entry)>();
        max_entries(compiled) * per_entry + compiled.ids.len() * size_of::<u32>()
    }

    pub(crate) fn kept_bytes(&self) -> usize {
        self.by_top.bytes()
    }

    pub(crate) fn len(&self) -> usize {
        self.by_top.items.len()
    }

    /// The range of index entries that have the `wanted` edges on the one or two sides that `query`
    /// uses as its key. The caller must still check any other sides that `query` constrains.
    #[inline]
    pub(crate) fn lookup(&self, query: Query, wanted: &[EdgeId; 4]) -> Range<u32> {
        let key = |side| {
            query.known.has(side).then(|| rank(wanted[side as usize], self.first_id, self.ids))
        };
        let Some(top) = key(query.lead) else { return 0..self.len() as u32 };
        let Range { mut start, mut end } = self.by_top.range(top as usize);
        if let Some(right) = key(query.lead.turned(1)) {
            let entries = &self.by_top.items[..end];
            start += entries[start..].partition_point(|entry| entry.right < right);
            end = start + entries[start..].iter().take_while(|entry| entry.right == right).count();
        }
        start as u32..end as u32
    }

    /// The piece type of the index entry at position `entry`.
    #[inline]
    pub(crate) fn piece_type(&self, entry: u32) -> usize {
        self.by_top.items[entry as usize].choice.number()
    }

    /// The piece type and orientation of an `entry` that was looked up for `query`. The index
    /// stores each piece with the looked-up edge on top, so this rotates the piece to bring that
    /// edge to the side that `query` asked about.
    #[inline]
    pub(crate) fn choice(&self, compiled: &Compiled, query: Query, entry: u32) -> Choice {
        let on_top = self.by_top.items[entry as usize].choice;
        let period = compiled.types[on_top.number()].period;
        Choice::new(on_top.number(), on_top.orientation().turned(query.lead as u8, period))
    }
}

fn max_entries(compiled: &Compiled) -> usize {
    compiled.types.len() * if compiled.puzzle.is_two_sided() { 8 } else { 4 }
}

/// The position of `id` in the cyclic order of `0..ids` that starts at `first`.
#[inline]
const fn rank(id: EdgeId, first: EdgeId, ids: u32) -> u32 {
    if id >= first { id - first } else { id + ids - first }
}
