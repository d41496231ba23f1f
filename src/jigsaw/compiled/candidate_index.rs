//! Finds the piece types that fit a cell.

use std::ops::Range;

use super::buckets::Buckets;
use super::early_exit::ITEM_STEPS;
use super::edge_ids::EdgeId;
use super::piece_types::{Choice, PieceType};
use super::puzzle::Compiled;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Orientation, Orientations, Side, Sides};

/// Which sides of a cell have their edges settled, and by which of them to look candidates up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    pub(crate) known: Sides,
    /// It is the key, together with the next side clockwise if that is known too.
    lead: Side,
}

impl Query {
    /// Flat edges are the commonest, so two known sides that are not on the `rim` make the best key.
    pub(crate) fn new(known: Sides, rim: Sides) -> Self {
        let before = |sides: Sides| sides.oriented(Orientation::new(3, false));
        let (inner, pairs) = (known.and(rim.complement()), known.and(before(known)));
        let best_first = [inner.and(before(inner)), inner.and(pairs), pairs, inner, known];
        let lead = best_first.into_iter().find_map(|sides| sides.iter().next());
        Self { known, lead: lead.unwrap_or(Side::Top) }
    }

    /// Whether `edges` are the `wanted` ones on every known side.
    #[inline]
    pub(crate) fn matches(self, edges: [EdgeId; 4], wanted: &[EdgeId; 4]) -> bool {
        let wrong = Sides::from_fn(|side| edges[side as usize] != wanted[side as usize]);
        wrong.and(self.known) == Sides::NONE
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The rank of the edge on the right.
    right: u32,
    choice: Choice,
}

/// Every different look of every type, sorted by its top edge and then its right one. Any two
/// adjacent sides are the top and right of some turn, so one index serves every cell.
#[derive(Debug)]
pub(crate) struct CandidateIndex {
    by_top: Buckets<Entry>,
    /// The id that sorts first. It varies the order of search where only one side is known.
    first_id: EdgeId,
    ids: u32,
}

impl CandidateIndex {
    pub(crate) fn new(compiled: &Compiled, meter: &mut Meter) -> Result<Self, Stop> {
        Self::ordered(compiled, 0..compiled.types.len() as u32, 0, meter)
    }

    /// A radix sort by two digits. Entries with the same two edges keep the order of `types`.
    pub(crate) fn ordered(
        compiled: &Compiled,
        types: impl Iterator<Item = u32>,
        first_id: EdgeId,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let ids = compiled.ids.len() as u32;
        let mut looks = Vec::with_capacity(most_looks(compiled));
        for number in types {
            meter.poll(ITEM_STEPS)?;
            let PieceType { edges, period, is_chiral, .. } = compiled.types[number as usize];
            for way in Orientations::up_to(period, is_chiral).iter() {
                let [top, right, ..] = compiled.ids.oriented(&edges, way);
                let choice = Choice::new(number as usize, way);
                looks.push((
                    rank(top, first_id, ids),
                    Entry { right: rank(right, first_id, ids), choice },
                ));
            }
        }
        looks =
            Buckets::new(&looks, ids as usize, |&look| (look.1.right as usize, look), meter)?.items;
        let by_top =
            Buckets::new(&looks, ids as usize, |&(top, entry)| (top as usize, entry), meter)?;
        Ok(Self { by_top, first_id, ids })
    }

    /// The most that an index of `compiled` takes while it is built.
    pub(crate) fn bytes(compiled: &Compiled) -> usize {
        let per_look = 2 * size_of::<(EdgeId, Entry)>();
        most_looks(compiled) * per_look + compiled.ids.len() * size_of::<u32>()
    }

    pub(crate) fn kept_bytes(&self) -> usize {
        self.by_top.bytes()
    }

    pub(crate) fn len(&self) -> usize {
        self.by_top.items.len()
    }

    /// The entries that have the `wanted` edges on the key sides of `query`.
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

    /// The number of the type of an entry.
    #[inline]
    pub(crate) fn piece_type(&self, entry: u32) -> usize {
        self.by_top.items[entry as usize].choice.number()
    }

    /// What an entry that was looked up for `query` stands for.
    #[inline]
    pub(crate) fn choice(&self, compiled: &Compiled, query: Query, entry: u32) -> Choice {
        let on_top = self.by_top.items[entry as usize].choice;
        let period = compiled.types[on_top.number()].period;
        Choice::new(on_top.number(), on_top.orientation().turned(query.lead as u8, period))
    }
}

fn most_looks(compiled: &Compiled) -> usize {
    compiled.types.len() * if compiled.puzzle.is_two_sided() { 8 } else { 4 }
}

/// The place of `id` among all `ids`, counting round from `first`.
#[inline]
const fn rank(id: EdgeId, first: EdgeId, ids: u32) -> u32 {
    if id >= first { id - first } else { id + ids - first }
}
