//! Renames a puzzle's edges to small consecutive numbers.

use foldhash::{HashMap, HashMapExt};

use super::pace;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Edge, EdgeKind, Puzzle, Side};
use crate::{Size, Stop};

/// An edge, renamed. Where turns are forbidden it also names the side that the edge is on, and its
/// mate is on the opposite side. Labels alone then keep every piece upright.
pub(super) type Label = u32;

#[derive(Debug)]
pub(super) struct Labels {
    /// The labels of each piece, clockwise from the top.
    pub(super) pieces: Vec<[Label; 4]>,
    /// The label of a flat edge on each side.
    pub(super) flat: [Label; 4],
    mates: Vec<Label>,
    counts: Vec<u32>,
}

impl Labels {
    pub(super) fn new(puzzle: &Puzzle, meter: &mut Meter) -> Result<Self, Stop> {
        let pieces = puzzle.pieces();
        meter.hold(pieces.len() * Namer::BYTES_PER_PIECE)?;
        let mut namer = Namer::new(puzzle.size(), puzzle.allows_turns());
        let flat = Side::ALL.map(|side| namer.label(Edge::FLAT, side));
        let mut labelled = Vec::with_capacity(pieces.len());
        for (number, piece) in pieces.iter().enumerate() {
            pace(meter, number)?;
            if namer.is_nearly_full() {
                meter.hold(3 * pieces.len() * Namer::BYTES_PER_PIECE)?;
            }
            let mut labels = [0; 4];
            for side in Side::ALL {
                labels[side as usize] = namer.label(piece.edge(side), side);
            }
            labelled.push(labels);
        }
        let Namer { known, mates, .. } = namer;
        drop(known);
        let mut counts = vec![0; mates.len()];
        for (number, &label) in labelled.as_flattened().iter().enumerate() {
            pace(meter, number)?;
            counts[label as usize] += 1;
        }
        Ok(Self { pieces: labelled, flat, mates, counts })
    }

    /// How many labels there are.
    pub(super) fn len(&self) -> usize {
        self.mates.len()
    }

    #[inline]
    pub(super) fn mate(&self, label: Label) -> Label {
        self.mates[label as usize]
    }

    /// How many edges have this label.
    #[inline]
    pub(super) fn count(&self, label: Label) -> usize {
        self.counts[label as usize] as usize
    }

    /// How many other edges fit an edge with this label.
    #[inline]
    pub(super) fn partners(&self, label: Label) -> usize {
        let mate = self.mate(label);
        self.count(mate).saturating_sub(usize::from(mate == label))
    }

    #[inline]
    pub(super) fn is_flat(&self, label: Label) -> bool {
        // Flat edges were named first.
        label < 4 && self.flat.contains(&label)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.pieces[..]) + size_of_val(&self.mates[..]) + size_of_val(&self.counts[..])
    }
}

/// Gives out labels: one to an edge that is its own mate, and two in a row to a pair.
struct Namer {
    /// The first label of each pair, by its number and family.
    known: HashMap<u64, Label>,
    mates: Vec<Label>,
    turns: bool,
}

impl Namer {
    /// The map at its emptiest, a piece's labels, and their mates.
    const BYTES_PER_PIECE: usize = 80 + 16 + 16;

    fn new(size: Size, turns: bool) -> Self {
        // Room for every join and every edge of the rim to differ, since a rehash would not notice
        // a cancel.
        let pairs = 2 * size.area() + size.width() + size.height() + 8;
        Self { known: HashMap::with_capacity(pairs), mates: Vec::with_capacity(2 * pairs), turns }
    }

    /// Only the edges of an unsolvable puzzle are so various that the map has to grow.
    #[inline]
    fn is_nearly_full(&self) -> bool {
        self.known.capacity() - self.known.len() < 4
    }

    #[inline]
    fn label(&mut self, edge: Edge, side: Side) -> Label {
        let is_typed = matches!(edge.kind(), EdgeKind::Outer | EdgeKind::Inner);
        let is_blank = edge.kind() == EdgeKind::Inner;
        let (family, is_second) = if self.turns {
            (u8::from(is_typed), is_blank)
        } else {
            // A pair is an edge on the top or right, and then its mate on the opposite side.
            let is_second = matches!(side, Side::Bottom | Side::Left);
            let first_is_blank = is_typed && is_blank != is_second;
            (u8::from(is_typed) + 2 * u8::from(first_is_blank) + 4 * (side as u8 % 2), is_second)
        };
        let pair = u64::from(edge.number()) << 8 | u64::from(family);
        let known = self.known.get(&pair).copied();
        known.unwrap_or_else(|| self.add(pair, !is_typed && self.turns)) + Label::from(is_second)
    }

    /// Returns the first label of the new `pair`.
    fn add(&mut self, pair: u64, is_own_mate: bool) -> Label {
        let first = self.mates.len() as Label;
        if !is_own_mate {
            self.mates.push(first + 1);
        }
        self.mates.push(first);
        self.known.insert(pair, first);
        first
    }
}
