//! The pieces that are still to be laid, with identical ones merged.

use bitvec::bitvec;
use foldhash::{HashMap, HashMapExt};

use super::labels::{Label, Labels};
use super::pace;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Border, Placement, Puzzle, Sides, turned};
use crate::{Cell, Stop};

/// A design and its turns, which are fewer than its period: four times the one, plus the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Choice(pub(super) u32);

impl Choice {
    #[inline]
    pub(super) const fn new(design: usize, turns: usize) -> Self {
        Self((4 * design + turns % 4) as u32)
    }

    #[inline]
    pub(super) const fn design(self) -> usize {
        self.0 as usize / 4
    }

    #[inline]
    pub(super) const fn turns(self) -> usize {
        self.0 as usize % 4
    }
}

/// All the pieces that can be turned into each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Design {
    /// Of the four turns of the pieces, the one whose labels sort first.
    pub(super) labels: [Label; 4],
    pub(super) copies: u32,
    /// The head of the list of its pieces, which goes on in [`Heap::next_copy`].
    pub(super) first_copy: u32,
    /// The sides that can lie nowhere but on the rim.
    pub(super) outward: Sides,
    /// The fewest quarter turns that leave it looking the same: 1, 2 or 4.
    pub(super) period: u8,
    /// It may be given fewer turns than this.
    pub(super) turn_limit: u8,
}

/// A puzzle's pieces other than its hints. A search chooses among designs, so it meets each picture
/// once, however many ways identical pieces can be swapped in it.
#[derive(Debug)]
pub(super) struct Heap {
    pub(super) puzzle: Puzzle,
    pub(super) labels: Labels,
    pub(super) designs: Vec<Design>,
    /// Whether the outward sides fill the rim, so that no other side can lie there.
    pub(super) is_framed: bool,
    members: Vec<Member>,
}

/// How a piece belongs to its design.
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// The next piece of the design.
    next: u32,
    /// The turns that make the piece look as the design does.
    turns: u8,
}

impl Heap {
    /// A design, a member, and the map of designs at its emptiest.
    const BYTES_PER_PIECE: usize = size_of::<Design>() + size_of::<Member>() + 48;

    pub(super) fn new(puzzle: &Puzzle, labels: Labels, meter: &mut Meter) -> Result<Self, Stop> {
        let pieces = labels.pieces.len();
        meter.hold(labels.bytes() + pieces * Self::BYTES_PER_PIECE)?;
        let mut is_hinted = bitvec![0; pieces];
        puzzle.hints().iter().for_each(|hint| is_hinted.set(hint.piece(), true));
        let mut heap = Self {
            puzzle: puzzle.clone(),
            labels,
            designs: Vec::with_capacity(pieces),
            is_framed: false,
            members: vec![Member::default(); pieces],
        };
        let mut known = HashMap::with_capacity(pieces);
        let mut outward_sides = 0;
        // Backwards, so that each list of copies comes out in the order of the puzzle.
        for piece in (0..pieces).rev() {
            pace(meter, piece)?;
            let (design, turns) = heap.design_of(piece);
            heap.members[piece].turns = turns;
            outward_sides += design.outward.len();
            if !is_hinted[piece] {
                let number = *known.entry(design.labels).or_insert(heap.designs.len() as u32);
                heap.add(piece, design, number as usize);
            }
        }
        heap.is_framed = outward_sides == 2 * (puzzle.size().width() + puzzle.size().height());
        Ok(heap)
    }

    fn add(&mut self, piece: usize, design: Design, number: usize) {
        if number == self.designs.len() {
            self.designs.push(design);
        }
        let design = &mut self.designs[number];
        design.copies += 1;
        self.members[piece].next = std::mem::replace(&mut design.first_copy, piece as u32);
    }

    /// The design of a piece, with no copies yet, and the turns that make the piece look like it.
    fn design_of(&self, piece: usize) -> (Design, u8) {
        let listed = self.labels.pieces[piece];
        let turn_limit = self.puzzle.turns().end;
        // Packed into one number, the labels turn and compare without a branch.
        let packed = listed.iter().fold(0, |high, &label| high << Label::BITS | u128::from(label));
        let look = |turns: u8| packed.rotate_right(Label::BITS * u32::from(turns));
        let turns = (0..turn_limit).min_by_key(|&turns| look(turns)).unwrap_or(0);
        let labels = turned(&listed, turns.into());
        let is_outward = |label| match self.puzzle.border() {
            Border::Flat => self.labels.is_flat(label),
            Border::None | Border::Rim => self.labels.partners(label) == 0,
        };
        let outward = Sides::from_fn(|side| is_outward(labels[side]));
        let period = [1, 2].into_iter().find(|&turns| look(turns) == packed).unwrap_or(4);
        (Design { labels, copies: 0, first_copy: 0, outward, period, turn_limit }, turns)
    }

    #[inline]
    pub(super) fn labels_of(&self, choice: Choice) -> [Label; 4] {
        turned(&self.designs[choice.design()].labels, choice.turns())
    }

    /// The piece of the same design that follows `piece`.
    pub(super) fn next_copy(&self, piece: u32) -> u32 {
        self.members[piece as usize].next
    }

    /// Lays `piece`, which is of the chosen design, so that it looks like `choice`.
    pub(super) fn placement(&self, cell: Cell, piece: u32, choice: Choice) -> Placement {
        let (design, listed) = (&self.designs[choice.design()], self.members[piece as usize]);
        let turns = (usize::from(listed.turns) + choice.turns()) % usize::from(design.period);
        Placement::new(cell, piece as usize, turns as u8)
    }

    pub(super) fn bytes(&self) -> usize {
        self.labels.bytes() + size_of_val(&self.designs[..]) + size_of_val(&self.members[..])
    }
}
