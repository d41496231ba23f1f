//! Finds the loose pieces that fit a cell.

use smallvec::SmallVec;

use crate::core::meter::Meter;
use crate::jigsaw::model::{Edge, Layout, Placement, Puzzle, Side};
use crate::jigsaw::optimise::flats::Flats;
use crate::{Cell, Stop};

/// How many pieces are tried in a cell at most.
const MAX_TRIES: usize = 1024;
const END: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Index {
    by_edge: Lists,
    /// By an edge and the next one clockwise.
    by_corner: Lists,
    /// Whether laid pieces will stay laid, so that they can be unlinked when they are met.
    pub(super) forgets_laid: bool,
}

/// For each hash of two edges, a linked list of sides: four times the piece, plus the side.
#[derive(Debug)]
struct Lists {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Lists {
    fn bucket(&self, edges: [Edge; 2]) -> usize {
        let mix = |hash: u64, edge: Edge| {
            let code = u64::from(edge.number()) << 2 | edge.kind() as u64;
            (hash.rotate_left(32) ^ code).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (((edges.into_iter().fold(0, mix) >> 32) * self.first.len() as u64) >> 32) as usize
    }

    /// Links the next side, which has these `edges`.
    fn push(&mut self, edges: [Edge; 2]) {
        let (bucket, side) = (self.bucket(edges), self.next.len() as u32);
        self.next.push(std::mem::replace(&mut self.first[bucket], side));
    }
}

impl Index {
    pub(super) const PIECE_BYTES: usize = 4 * 4 * size_of::<u32>();

    pub(super) fn new(puzzle: &Puzzle, meter: &mut Meter) -> Result<Self, Stop> {
        let sides = 4 * puzzle.pieces().len();
        let mut lists = || {
            meter
                .check()
                .map(|()| Lists { first: vec![END; sides], next: Vec::with_capacity(sides) })
        };
        let (mut by_edge, mut by_corner) = (lists()?, lists()?);
        for piece in puzzle.pieces() {
            meter.tick()?;
            for side in Side::ALL {
                by_edge.push([piece.edge(side); 2]);
                by_corner.push([side, side.turned(1)].map(|side| piece.edge(side)));
            }
        }
        Ok(Self { by_edge, by_corner, forgets_laid: false })
    }

    /// Up to `most` placements that fit all round `cell`, and how many were tried. None of them
    /// wastes a flat edge that the rim may need.
    pub(super) fn fits(
        &mut self,
        layout: &Layout,
        cell: Cell,
        most: usize,
    ) -> (SmallVec<[Placement; 2]>, usize) {
        let (puzzle, flats) = (layout.puzzle(), Flats::of_cell(layout.puzzle(), cell));
        let mates = Side::ALL.map(|side| {
            let other = layout.piece_at(side.neighbour(cell, layout.size())?)?;
            Some(other.edge(side.opposite()).mate())
        });
        let wanted = |side: Side| mates[side as usize].or(flats.has(side).then_some(Edge::FLAT));
        let corner = |side: Side| Some((side, [wanted(side)?, wanted(side.turned(1))?]));
        let edge = |side: Side| Some((side, [mates[side as usize]?; 2]));
        let (lists, (side, key)) = match Side::ALL.into_iter().find_map(corner) {
            Some(found) => (&mut self.by_corner, found),
            None => match Side::ALL.into_iter().find_map(edge) {
                Some(found) => (&mut self.by_edge, found),
                None => return (SmallVec::new(), 0),
            },
        };
        let is_fit = |placement: Placement| {
            let piece = puzzle.laid(placement);
            Side::ALL.into_iter().all(|side| wanted(side).is_none_or(|e| e == piece.edge(side)))
                && Flats::of_piece(puzzle, piece) == flats
                && puzzle.turns().contains(&placement.turns())
        };

        let (mut fits, mut tries, bucket) = (SmallVec::new(), 0, lists.bucket(key));
        let (mut previous, mut at) = (None, lists.first[bucket]);
        while at != END && tries < MAX_TRIES && fits.len() < most {
            let placement = Placement::new(cell, at as usize / 4, 4 + side as u8 - (at % 4) as u8);
            let (is_laid, next) =
                (layout.find(placement.piece()).is_some(), lists.next[at as usize]);
            if is_laid && self.forgets_laid {
                *previous.map_or(&mut lists.first[bucket], |at: usize| &mut lists.next[at]) = next;
            } else {
                fits.extend((!is_laid && is_fit(placement)).then_some(placement));
                (previous, tries) = (Some(at as usize), tries + 1);
            }
            at = next;
        }
        (fits, tries)
    }
}
