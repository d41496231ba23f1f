//! A first layout, in linear time, with as many pieces as the border rule allows.

use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt};

use super::flats::Flats;
use super::matching::share_out;
use crate::jigsaw::edge::Edge;
use crate::jigsaw::layout::Layout;
use crate::jigsaw::piece::{Placement, Side};
use crate::meter::Meter;
use crate::{Cell, Stop};

/// How many pieces with the right edge are tried in a cell before it is left for later.
const MAX_TRIES: usize = 256;
const END: u32 = u32::MAX;

/// Lays the first piece that fits in each cell next to those that are laid, spreading out from
/// them or from a corner. Where shapes are unique, that flows round holes and is all it takes.
pub(super) fn flood(layout: &mut Layout, meter: &mut Meter) -> Result<(), Stop> {
    let size = layout.size();
    let mut index = EdgeIndex::new(layout, meter)?;
    if layout.placements().next().is_none() {
        lay_a_corner(layout);
    }
    let mut queue: VecDeque<_> = layout.placements().map(Placement::cell).collect();
    while let Some(laid) = queue.pop_front() {
        meter.tick()?;
        for side in Side::ALL {
            let empty = side.neighbour(laid, size).filter(|&cell| layout.get(cell).is_none());
            let (Some(cell), Some(piece)) = (empty, layout.piece_at(laid)) else { continue };
            if let Some(fit) = index.first_fit(layout, cell, side.opposite(), piece.edge(side)) {
                layout.lay(fit);
                queue.push_back(cell);
            }
        }
    }
    Ok(())
}

fn lay_a_corner(layout: &mut Layout) {
    let (right, bottom) = (layout.size().width() - 1, layout.size().height() - 1);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
    let first = corners.into_iter().find_map(|corner| {
        let turned = |piece| layout.puzzle().turns().map(move |t| Placement::new(corner, piece, t));
        layout.unplaced().flat_map(turned).find(|&placement| wastes_no_flat(layout, placement))
    });
    first.into_iter().for_each(|placement| layout.lay(placement));
}

/// Such a placement never takes a piece that the rim needs more.
fn wastes_no_flat(layout: &Layout, placement: Placement) -> bool {
    let puzzle = layout.puzzle();
    Flats::of_piece(puzzle, puzzle.laid(placement)) == Flats::of_cell(puzzle, placement.cell())
}

/// For each edge, a linked list of the sides that have it: four times the piece, plus the side.
struct EdgeIndex {
    first: HashMap<Edge, u32>,
    next: Vec<u32>,
}

impl EdgeIndex {
    fn new(layout: &Layout, meter: &mut Meter) -> Result<Self, Stop> {
        let pieces = layout.puzzle().pieces();
        let sides = 4 * pieces.len();
        meter.hold(sides.saturating_mul(3 * size_of::<(Edge, u32)>()))?;
        let mut index = Self { first: HashMap::with_capacity(sides), next: vec![END; sides] };
        for (number, piece) in pieces.iter().enumerate() {
            meter.tick()?;
            for (side, edge) in (4 * number..).zip(piece.edges()) {
                index.next[side] = index.first.insert(edge, side as u32).unwrap_or(END);
            }
        }
        Ok(index)
    }

    /// A piece that fits all round `cell`, which has `facing` beyond `side`. Laid pieces that
    /// the search passes are unlinked.
    fn first_fit(
        &mut self,
        layout: &Layout,
        cell: Cell,
        side: Side,
        facing: Edge,
    ) -> Option<Placement> {
        let first = self.first.get_mut(&facing.mate())?;
        let (mut previous, mut at, mut tries) = (None, *first, 0);
        while at != END && tries < MAX_TRIES {
            let (piece, next) = (at as usize / 4, self.next[at as usize]);
            if layout.find(piece).is_some() {
                *previous.map_or(&mut *first, |previous: usize| &mut self.next[previous]) = next;
            } else {
                let placement = Placement::new(cell, piece, 4 + side as u8 - (at % 4) as u8);
                if wastes_no_flat(layout, placement) && layout.fits(placement) {
                    return Some(placement);
                }
                (previous, tries) = (Some(at as usize), tries + 1);
            }
            at = next;
        }
        None
    }
}

/// Lays as many of the pieces that are left as the border rule allows, fitting or not.
pub(super) fn fill(layout: &mut Layout) {
    let puzzle = layout.puzzle().clone();
    let mut heaps: [Vec<u32>; Flats::COUNT] = Default::default();
    for piece in layout.unplaced() {
        heaps[Flats::of_piece(&puzzle, puzzle.pieces()[piece]).index()].push(piece as u32);
    }
    let mut gaps: [Vec<u32>; Flats::COUNT] = Default::default();
    for (index, cell) in (0..).zip(puzzle.size().cells()) {
        if layout.get(cell).is_none() {
            gaps[Flats::of_cell(&puzzle, cell).index()].push(index);
        }
    }
    let lens = |lists: &[Vec<u32>; Flats::COUNT]| lists.each_ref().map(Vec::len);
    let shares = share_out(&puzzle, lens(&gaps), lens(&heaps));
    for (asked, offered) in Flats::all().flat_map(|a| Flats::all().map(move |b| (a, b))) {
        let Some(turns) = offered.turn_to_suit(&puzzle, asked) else { continue };
        let (gaps, heap) = (&mut gaps[asked.index()], &mut heaps[offered.index()]);
        let count = shares[asked.index()][offered.index()];
        for (cell, piece) in gaps.drain(gaps.len() - count..).zip(heap.drain(heap.len() - count..))
        {
            layout.lay(Placement::new(puzzle.size().cell_at(cell as usize), piece as usize, turns));
        }
    }
}
