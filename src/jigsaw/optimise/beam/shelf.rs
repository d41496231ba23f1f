//! The candidates for one sort of cell, indexed by the edges that they must fit.

use super::outlook::Outlook;
use super::palette::{Colour, NOTHING, tally_of};
use super::stock::Counter;

/// A kind of piece in one of its turns, or a hole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    pub(super) colours: [Colour; 4],
    /// The colours that fit those.
    pub(super) mates: [Colour; 4],
    /// What laying it adds to up to four different tallies.
    changes: [(u16, u16); 4],
    pub(super) left: Counter,
    /// The kind and its turns; `None` for a hole.
    pub(super) piece: Option<(u16, u8)>,
    pub(super) draws: u8,
}

impl Candidate {
    pub(super) fn new(left: Counter, piece: Option<(u16, u8)>) -> Self {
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
    pub(super) fn gain(&self, row: &[u16], outlook: &Outlook) -> i32 {
        self.changes.iter().map(|&(tally, by)| outlook.gain(row[usize::from(tally)], by)).sum()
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
pub(super) struct Label {
    pub(super) left: Counter,
    pub(super) candidate: u16,
    /// Its colour on the first key side.
    pub(super) first: Colour,
}

/// Labels grouped by a number.
#[derive(Debug)]
struct Buckets {
    starts: Vec<u16>,
    labels: Vec<Label>,
}

impl Buckets {
    fn new(labels: &[Label], buckets: usize, bucket_of: impl Fn(&Label) -> usize) -> Self {
        let mut starts = vec![0_u16; buckets + 1];
        labels.iter().for_each(|label| starts[bucket_of(label)] += 1);
        (0..buckets).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
        let mut sorted = vec![Label::default(); labels.len()];
        for label in labels {
            let start = &mut starts[bucket_of(label)];
            *start -= 1;
            sorted[usize::from(*start)] = *label;
        }
        Self { starts, labels: sorted }
    }

    #[inline]
    fn get(&self, bucket: usize) -> &[Label] {
        &self.labels[usize::from(self.starts[bucket])..usize::from(self.starts[bucket + 1])]
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.labels[..])
    }
}

#[derive(Debug)]
pub(super) struct Shelf {
    /// The pieces, and last the hole if there is one.
    pub(super) candidates: Vec<Candidate>,
    pub(super) hole: Option<Label>,
    by_key: [Buckets; 2],
    by_pair: Buckets,
    pairs: PairHash,
}

impl Shelf {
    /// `keys` are the two sides to index by, and `colours` bounds the colours.
    pub(super) fn new(candidates: Vec<Candidate>, keys: [usize; 2], colours: usize) -> Self {
        let label = |(candidate, c): (u16, &Candidate)| Label {
            left: c.left,
            candidate,
            first: c.colours[keys[0]],
        };
        let mut labels: Vec<_> = (0..).zip(&candidates).map(label).collect();
        let hole = labels.pop_if(|label| candidates[usize::from(label.candidate)].piece.is_none());
        let colour = |label: &Label, side| candidates[usize::from(label.candidate)].colours[side];
        let by_key = keys.map(|side| Buckets::new(&labels, colours, |l| colour(l, side).into()));
        let pairs = PairHash::new(colours, labels.len());
        let by_pair =
            Buckets::new(&labels, pairs.mask + 1, |l| pairs.of(keys.map(|side| colour(l, side))));
        Self { candidates, hole, by_key, by_pair, pairs }
    }

    /// Every piece.
    #[inline]
    pub(super) fn all(&self) -> &[Label] {
        &self.by_pair.labels
    }

    /// The pieces with `colour` on key side number `key`.
    #[inline]
    pub(super) fn with_colour(&self, key: usize, colour: Colour) -> &[Label] {
        self.by_key[key].get(colour.into())
    }

    /// The pieces with both `colours` on the key sides and, if colours are many, a few others.
    #[inline]
    pub(super) fn with_pair(&self, colours: [Colour; 2]) -> &[Label] {
        self.by_pair.get(self.pairs.of(colours))
    }

    pub(super) fn bytes(&self) -> usize {
        let indexes = self.by_key.iter().chain([&self.by_pair]);
        size_of_val(&self.candidates[..]) + indexes.map(Buckets::bytes).sum::<usize>()
    }
}

#[derive(Clone, Copy, Debug)]
struct PairHash {
    factor: usize,
    mask: usize,
}

impl PairHash {
    fn new(colours: usize, labels: usize) -> Self {
        let buckets = (colours * colours).min(8 * labels + 4096).next_power_of_two();
        Self { factor: colours | 1, mask: buckets - 1 }
    }

    #[inline]
    fn of(self, [first, second]: [Colour; 2]) -> usize {
        (usize::from(first) * self.factor + usize::from(second)) & self.mask
    }
}
