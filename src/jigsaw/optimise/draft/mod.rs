//! A first layout, in linear time, with as many pieces as the border rule allows.
//!
//! Where shapes seldom repeat, as in a box that has lost a few pieces, it is all that it takes.

mod fill;
mod growth;
mod index;
mod matching;

pub(super) use fill::fill;
use growth::Growth;
use index::Index;

use super::flats::Flats;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Border, Layout, Placement, Puzzle};

/// How many pieces are tried as the first, as one may be foreign or have lost its neighbours.
const MAX_STARTS: usize = 4;
const MAX_SHIFTS: usize = 2;

/// Adds pieces that fit to `layout`, which has only its hints. It keeps them if it is stopped.
pub(super) fn grow(layout: &mut Layout, meter: &mut Meter) -> Result<(), Stop> {
    let puzzle = layout.puzzle().clone();
    let (pieces, cells) = (puzzle.pieces().len(), puzzle.size().area());
    meter.hold(pieces * Index::PIECE_BYTES + 2 * (pieces + cells) * size_of::<u32>())?;
    let mut index = Index::new(&puzzle, meter)?;
    if puzzle.hints().is_empty() {
        Starts { best: layout, laid: 0, index: &mut index, meter }.try_corners(&puzzle)?;
    } else {
        Growth::new(layout, &mut index, meter).surely()?;
    }
    Growth::new(layout, &mut index, meter).greedily()
}

/// Grows layouts from several first pieces, and keeps the fullest.
struct Starts<'a> {
    best: &'a mut Layout,
    laid: usize,
    index: &'a mut Index,
    meter: &'a mut Meter,
}

impl Starts<'_> {
    fn try_corners(&mut self, puzzle: &Puzzle) -> Result<(), Stop> {
        let size = puzzle.size();
        let (right, bottom) = (size.width() - 1, size.height() - 1);
        let all = size.area().min(puzzle.pieces().len());
        let is_rim_free = puzzle.border() == Border::None;
        // A corner piece does not tell the long side from the short one.
        let must_turn =
            puzzle.allows_turns() && right != bottom && (is_rim_free || right.min(bottom) > 0);
        for start in corners(puzzle).take(MAX_STARTS) {
            let next_corner = match start.cell().into() {
                _ if is_rim_free => (0, 0),
                (x, y) => (if y == 0 { right } else { 0 }, if x == 0 { 0 } else { bottom }),
            };
            let turned = Placement::new(next_corner, start.piece(), start.turns() + 1);
            for start in [start].into_iter().chain(must_turn.then_some(turned)) {
                self.place_picture(start, if is_rim_free { MAX_SHIFTS } else { 0 })?;
                if self.laid == all {
                    break;
                }
            }
            if 10 * self.laid >= 9 * all {
                break;
            }
        }
        Ok(())
    }

    /// Where nothing marks a corner piece, growth still ends at the picture's rim. So it is tried
    /// again, shifted across the margins that it has left empty.
    fn place_picture(&mut self, mut start: Placement, shifts: usize) -> Result<(), Stop> {
        let size = self.best.size();
        for _ in 0..=shifts {
            let ([left, top], [right, bottom]) = self.grow_from(start)?;
            let (x, y) = start.cell().into();
            let home = (x - left + size.width() - 1 - right, y - top + size.height() - 1 - bottom);
            if home == (x, y) {
                break;
            }
            start = Placement::new(home, start.piece(), start.turns());
        }
        Ok(())
    }

    /// Returns the first and the last column and row that it has reached.
    fn grow_from(&mut self, start: Placement) -> Result<([usize; 2], [usize; 2]), Stop> {
        let mut layout = Layout::new(self.best.puzzle());
        layout.lay(start);
        let grown = Growth::new(&mut layout, self.index, self.meter).surely();
        let (mut laid, mut first, mut last) = (0, [usize::MAX; 2], [0; 2]);
        for (x, y) in layout.placements().map(|placement| placement.cell().into()) {
            laid += 1;
            (first, last) = ([first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)]);
        }
        if laid > self.laid {
            (*self.best, self.laid) = (layout, laid);
        }
        grown.map(|()| (first, last))
    }
}

/// Each piece that suits a corner exactly, in the first corner and turn in which it does.
fn corners(puzzle: &Puzzle) -> impl Iterator<Item = Placement> {
    let (right, bottom) = (puzzle.size().width() - 1, puzzle.size().height() - 1);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
    let corners = corners.map(|cell| (cell, Flats::of_cell(puzzle, cell.into())));
    puzzle.pieces().iter().enumerate().filter_map(move |(number, &piece)| {
        let flats = Flats::of_piece(puzzle, piece);
        let mut alike = corners.into_iter().filter(|(_, asked)| asked.len() == flats.len());
        alike.find_map(|(cell, asked)| {
            Some(Placement::new(cell, number, flats.turn_to_suit(puzzle, asked)?))
        })
    })
}
