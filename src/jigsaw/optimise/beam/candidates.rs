//! The pieces that a beam may place in one kind of cell, indexed by the edge colours on two sides.

use super::heuristic::Heuristic;
use super::palette::{Colour, NOTHING, tally_of};
use super::remaining::Counter;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::Buckets;
use crate::jigsaw::model::Orientation;

/// One way to fill a cell: a piece type in one orientation, or a hole (leaving the cell empty).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    pub(super) colours: [Colour; 4],
    /// For each side, the edge colour that the piece requires of its neighbour there. It is set
    /// only for neighbouring cells that are filled later.
    pub(super) mates: [Colour; 4],
    /// How placing the piece changes a state's per-colour edge counts: up to four pairs of a
    /// count's index and the amount to add to it, with wrapping arithmetic.
    pub(super) changes: [(u16, u16); 4],
    /// Where a beam state stores the number of unplaced pieces of this type. For the candidate that
    /// leaves the cell empty, it is the number of cells still to be left empty.
    pub(super) left: Counter,
    /// The piece's index in `Remaining::types` and its orientation, or `None` for a hole.
    pub(super) piece: Option<(u16, Orientation)>,
    /// A bit mask over `Remaining::reserves`, the counters of border pieces that can be spared for
    /// other cells. Placing this piece takes one from each counter whose bit is set.
    pub(super) draws: u16,
}

impl Candidate {
    pub(super) fn change_tally(&mut self, colour: Colour, change: u16) {
        let tally = tally_of(colour) as u16;
        let place = self.changes.iter_mut().find(|(other, _)| [tally, NOTHING].contains(other));
        if let Some(place) = place.filter(|_| colour != NOTHING) {
            *place = (tally, place.1.wrapping_add(change));
        }
    }

    #[inline]
    pub(super) fn gain(&self, row: &[u16], heuristic: &Heuristic) -> i32 {
        self.changes.iter().map(|&(tally, by)| heuristic.gain(row[usize::from(tally)], by)).sum()
    }

    #[inline]
    pub(super) fn apply_to_tallies(&self, row: &mut [u16]) {
        for (tally, change) in self.changes {
            row[usize::from(tally)] = row[usize::from(tally)].wrapping_add(change);
        }
    }
}

/// A compact index entry for a [`Candidate`]. It holds just enough to test whether a beam state
/// still has an unplaced piece of the candidate's type.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub(super) left: Counter,
    pub(super) candidate: u16,
    /// The candidate's edge colour on the first of the two sides by which candidates are looked up.
    pub(super) first: Colour,
}

#[derive(Debug)]
pub(super) struct Candidates {
    /// All candidates: the oriented pieces, followed by the hole if the cell may stay empty.
    pub(super) list: Vec<Candidate>,
    pub(super) hole: Option<Entry>,
    by_key: [Buckets<Entry>; 2],
    by_pair: Buckets<Entry>,
    /// Hashes the edge colours on the two sides by which candidates are looked up, giving a bucket
    /// of `by_pair`.
    pairs: PairHash,
}

impl Candidates {
    /// Indexes `list` by the colours on the two sides `keys`, singly and as a pair. Every colour
    /// must be below `colours`.
    pub(super) fn new(
        list: Vec<Candidate>,
        keys: [usize; 2],
        colours: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let keyed = |(candidate, Candidate { colours, left, .. }): (u16, &Candidate)| {
            let key = keys.map(|side| colours[side]);
            (key, Entry { left: *left, candidate, first: key[0] })
        };
        let mut entries: Vec<_> = (0..).zip(&list).map(keyed).collect();
        let hole = entries.pop_if(|(_, last)| list[usize::from(last.candidate)].piece.is_none());
        let mut group = |buckets, bucket: &dyn Fn([Colour; 2]) -> usize| {
            Buckets::new(&entries, buckets, |&(key, entry)| (bucket(key), entry), meter)
        };
        let by_key = [group(colours, &|key| key[0].into())?, group(colours, &|key| key[1].into())?];
        let pairs = PairHash::new(colours, entries.len());
        let by_pair = group(pairs.mask + 1, &|key| pairs.of(key))?;
        Ok(Self { list, hole: hole.map(|(_, hole)| hole), by_key, by_pair, pairs })
    }

    /// The index entries of all candidate pieces. The candidate that leaves the cell empty is not
    /// among them.
    #[inline]
    pub(super) fn all(&self) -> &[Entry] {
        &self.by_pair.items
    }

    /// The pieces that have `colour` on one of the two sides by which candidates are looked up: the
    /// first if `key` is 0, the second if it is 1.
    #[inline]
    pub(super) fn with_colour(&self, key: usize, colour: Colour) -> &[Entry] {
        self.by_key[key].get(colour.into())
    }

    /// The pieces that have both `colours` on the two sides by which candidates are looked up. If
    /// the puzzle has many colours, hash collisions may add a few other pieces.
    #[inline]
    pub(super) fn with_pair(&self, colours: [Colour; 2]) -> &[Entry] {
        self.by_pair.get(self.pairs.of(colours))
    }

    pub(super) fn bytes(&self) -> usize {
        let indexes = self.by_key.iter().chain([&self.by_pair]);
        size_of_val(&self.list[..]) + indexes.map(Buckets::bytes).sum::<usize>()
    }
}

#[derive(Clone, Copy, Debug)]
struct PairHash {
    factor: usize,
    mask: usize,
}

impl PairHash {
    fn new(colours: usize, entries: usize) -> Self {
        let buckets = (colours * colours).min(8 * entries + 4096).next_power_of_two();
        Self { factor: colours | 1, mask: buckets - 1 }
    }

    #[inline]
    fn of(self, [first, second]: [Colour; 2]) -> usize {
        (usize::from(first) * self.factor + usize::from(second)) & self.mask
    }
}
