//! Grows layouts from several first pieces, and keeps the fullest.

use super::growth::Growth;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, ITEM_STEPS};
use crate::jigsaw::model::{Border, Layout, Orientation};
use crate::{Cell, Stop};

/// How many pieces are tried as the first, as one may be foreign or have lost its neighbours.
const MAX_STARTS: usize = 4;
/// In a shaped frame many pieces may suit the first cell.
const MAX_SHAPED_STARTS: usize = 512;
const MAX_SHIFTS: usize = 2;
/// Two growths, each with a layout and lists of unlaid pieces, and the entries that are used up.
const BYTES_PER_PIECE: usize = 2 * 16 + 16;

/// Adds pieces that fit to `layout`, which has only its hints. It keeps them if it is stopped.
pub(in crate::jigsaw::optimise) fn grow(
    compiled: &Compiled,
    layout: &mut Layout,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let items = compiled.puzzle.pieces().len().max(layout.size().area());
    meter.hold(CandidateIndex::bytes(compiled))?;
    let index = &CandidateIndex::new(compiled, meter)?;
    meter.hold(index.kept_bytes() + items * BYTES_PER_PIECE)?;
    let mut starts = Starts { compiled, index, best: Growth::new(compiled, index), laid: 0 };
    let has_hints = !compiled.puzzle.hints().is_empty();
    let sure = if has_hints { starts.best.surely(meter) } else { starts.try_corners(meter) };
    let ending = sure.and_then(|()| starts.best.greedily(meter));
    *layout = starts.best.layout;
    ending
}

struct Starts<'a> {
    compiled: &'a Compiled,
    index: &'a CandidateIndex,
    best: Growth<'a>,
    /// How many pieces the best has laid.
    laid: usize,
}

impl Starts<'_> {
    fn try_corners(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let (compiled, puzzle) = (self.compiled, &self.compiled.puzzle);
        let all = puzzle.frame().area().min(puzzle.pieces().len());
        let (frame, mut starts) = (puzzle.frame(), 0);
        let (corners, max_starts) = match frame.is_rectangle() {
            true => (frame.corners().to_vec(), MAX_STARTS),
            false => (frame.cells().take(1).collect(), MAX_SHAPED_STARTS),
        };
        for number in (0..compiled.types.len()).rev() {
            meter.poll(4 * ITEM_STEPS)?;
            let ways = in_corners(compiled, number, &corners);
            starts += usize::from(!ways.is_empty());
            for (cell, choice) in ways {
                self.place_picture(cell, choice, meter)?;
                // Where little is sure, most of a small budget is better spent on laying the rest.
                let is_costly = meter.nodes_left().is_some_and(|left| left / 3 < meter.nodes());
                if self.laid == all || is_costly && 2 * self.laid < all {
                    return Ok(());
                }
            }
            if starts == max_starts || 10 * self.laid >= 9 * all {
                break;
            }
        }
        Ok(())
    }

    /// Where nothing marks a corner piece, growth still ends at the picture's rim. So it is tried
    /// again, shifted across the margins that it has left empty.
    fn place_picture(
        &mut self,
        mut start: Cell,
        choice: Choice,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let puzzle = &self.compiled.puzzle;
        for _ in 0..=if puzzle.border() == Border::None && puzzle.frame().is_rectangle() {
            MAX_SHIFTS
        } else {
            0
        } {
            let ([left, top], [right, bottom]) = self.grow_from(start, choice, meter)?;
            let (last_x, last_y) = puzzle.frame().corners()[2].into();
            let home =
                Cell::new(start.x() - left + last_x - right, start.y() - top + last_y - bottom);
            if std::mem::replace(&mut start, home) == home {
                break;
            }
        }
        Ok(())
    }

    /// Returns the first and the last column and row that it has reached.
    fn grow_from(
        &mut self,
        start: Cell,
        choice: Choice,
        meter: &mut Meter,
    ) -> Result<([usize; 2], [usize; 2]), Stop> {
        let mut growth = Growth::new(self.compiled, self.index);
        growth.settle(start, choice);
        let grown = growth.surely(meter);
        let (mut laid, mut first, mut last) = (0, [usize::MAX; 2], [0; 2]);
        for (x, y) in growth.layout.placements().map(|placement| placement.cell().into()) {
            laid += 1;
            (first, last) = ([first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)]);
        }
        if laid > self.laid {
            (self.best, self.laid) = (growth, laid);
        }
        grown.map(|()| (first, last))
    }
}

/// The first way in which the type with this `number` suits one of `corners` exactly. A corner piece does
/// not tell the long side from the short one, so there may be a second, a quarter turn further.
fn in_corners(compiled: &Compiled, number: usize, corners: &[Cell]) -> Vec<(Cell, Choice)> {
    let (puzzle, quarter_turn) = (&compiled.puzzle, Orientation::new(1, false));
    let in_corner = |choice| {
        let flats = compiled.flats(compiled.edges(choice));
        Some((corners.iter().copied().find(|&cell| puzzle.flats_of_cell(cell) == flats)?, choice))
    };
    let ways = if puzzle.frame().is_rectangle() && puzzle.symmetries().contains(quarter_turn) {
        1
    } else {
        2
    };
    compiled.choices(number).filter_map(in_corner).take(ways).collect()
}
