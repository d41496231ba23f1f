//! The candidates for one sort of cell, indexed by the edges that they must fit.

use super::heuristic::Heuristic;
use super::palette::{Colour, NOTHING, tally_of};
use super::remaining::Counter;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::Buckets;
use crate::jigsaw::model::Orientation;

/// A type of piece in one orientation, or a hole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    pub(super) colours: [Colour; 4],
    /// The colours that fit those.
    pub(super) mates: [Colour; 4],
    /// What laying it adds to up to four different tallies.
    changes: [(u16, u16); 4],
    pub(super) left: Counter,
    /// The place of its type among the remaining, and its orientation; `None` for a hole.
    pub(super) piece: Option<(u16, Orientation)>,
    /// The reserves that it draws on, a bit for each.
    pub(super) draws: u16,
}

impl Candidate {
    pub(super) fn new(left: Counter, piece: Option<(u16, Orientation)>) -> Self {
        Self { left, piece, ..Self::default() }
    }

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

/// As much of a candidate as it takes to see whether a state can use it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub(super) left: Counter,
    pub(super) candidate: u16,
    /// Its colour on the first key side.
    pub(super) first: Colour,
}

#[derive(Debug)]
pub(super) struct Candidates {
    /// The pieces, and last the hole if there is one.
    pub(super) list: Vec<Candidate>,
    pub(super) hole: Option<Entry>,
    by_key: [Buckets<Entry>; 2],
    by_pair: Buckets<Entry>,
    pairs: PairHash,
}

impl Candidates {
    /// `keys` are the two sides to index by, and `colours` bounds the colours.
    pub(super) fn new(
        list: Vec<Candidate>,
        keys: [usize; 2],
        colours: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let keyed = |(candidate, Candidate { colours, left, .. }): (u16, &Candidate)| {
            (
                keys.map(|side| colours[side]),
                Entry { left: *left, candidate, first: colours[keys[0]] },
            )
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

    /// Every piece.
    #[inline]
    pub(super) fn all(&self) -> &[Entry] {
        &self.by_pair.items
    }

    /// The pieces with `colour` on key side number `key`.
    #[inline]
    pub(super) fn with_colour(&self, key: usize, colour: Colour) -> &[Entry] {
        self.by_key[key].get(colour.into())
    }

    /// The pieces with both `colours` on the key sides and, if colours are many, a few others.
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
