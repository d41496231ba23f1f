//! Grows layouts from several different first pieces, and keeps the one with the most pieces.

use super::growth::Growth;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CandidateIndex, Choice, Compiled, ITEM_STEPS};
use crate::jigsaw::model::{Border, Layout, Orientation};
use crate::{Cell, Stop};

/// The most piece types tried as the first piece in a rectangular frame: one for each corner. A
/// single try is not enough, since that piece may be from another puzzle, or its neighbours may be
/// missing.
const MAX_STARTS: usize = 4;
/// The number of piece types tried as the first piece in a non-rectangular frame, where many pieces
/// may suit the first cell. The value is a round number.
const MAX_SHAPED_STARTS: usize = 512;
/// The most times that a layout is regrown with its first piece in another cell, to make it fit the
/// frame. That is needed when there is no border rule, since the first piece may then belong
/// anywhere. A heuristic value.
const MAX_SHIFTS: usize = 2;
/// An estimate of the working memory in bytes per piece: 16 each for the best and the current
/// layout with their lists of unplaced pieces, and 16 for the skip pointers into the candidate
/// index.
const BYTES_PER_PIECE: usize = 2 * 16 + 16;

/// Greedily adds fitting pieces to `layout`, which must hold only the puzzle's hints. If a limit
/// stops the growth, `layout` keeps the pieces placed so far.
pub(crate) fn grow(
    compiled: &Compiled,
    layout: &mut Layout,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let items = compiled.puzzle.pieces().len().max(layout.size().area());
    meter.check_fits(CandidateIndex::bytes(compiled))?;
    let index = &CandidateIndex::new(compiled, meter)?;
    meter.check_fits(index.kept_bytes() + items * BYTES_PER_PIECE)?;
    let mut starts = Starts { compiled, index, best: Growth::new(compiled, index), laid: 0 };
    let has_hints = !compiled.puzzle.hints().is_empty();
    let sure = if has_hints { starts.best.grow_forced(meter) } else { starts.try_corners(meter) };
    let ending = sure.and_then(|()| starts.best.grow_first_fit(meter));
    *layout = starts.best.layout;
    ending
}

struct Starts<'a> {
    compiled: &'a Compiled,
    index: &'a CandidateIndex,
    best: Growth<'a>,
    /// The number of pieces in the layout of `best`.
    laid: usize,
}

impl Starts<'_> {
    fn try_corners(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let compiled = self.compiled;
        let frame = compiled.puzzle.frame();
        let all = frame.area().min(compiled.puzzle.pieces().len());
        let mut starts = 0;
        let (corners, max_starts) = match frame.is_rectangle() {
            true => (frame.corners().to_vec(), MAX_STARTS),
            false => (frame.cells().take(1).collect(), MAX_SHAPED_STARTS),
        };
        for number in (0..compiled.types.len()).rev() {
            meter.poll(4 * ITEM_STEPS)?;
            let ways = in_corners(compiled, number, &corners);
            starts += usize::from(!ways.is_empty());
            for (cell, choice) in ways {
                self.try_start(cell, choice, meter)?;
                // If a quarter of the node limit is spent and under half of the pieces are placed,
                // the remaining nodes are better spent on the unplaced pieces than on new starts.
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

    /// Grows a layout from the piece `choice` in the cell `start`. With no border rule, that piece
    /// may belong anywhere, so the layout can reach the true edge of the jigsaw before the edge of
    /// the frame, and leave empty margins. It is then grown again with `start` shifted by those
    /// margins.
    fn try_start(
        &mut self,
        mut start: Cell,
        choice: Choice,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let puzzle = &self.compiled.puzzle;
        let can_shift = puzzle.border() == Border::None && puzzle.frame().is_rectangle();
        let shifts = if can_shift { MAX_SHIFTS } else { 0 };
        for _ in 0..=shifts {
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

    /// Grows a layout from the piece `choice` in the cell `start` by [`Growth::grow_forced`], and
    /// keeps it if it is the largest so far. Returns its bounding box, as the least and the
    /// greatest `[x, y]`.
    fn grow_from(
        &mut self,
        start: Cell,
        choice: Choice,
        meter: &mut Meter,
    ) -> Result<([usize; 2], [usize; 2]), Stop> {
        let mut growth = Growth::new(self.compiled, self.index);
        growth.commit(start, choice);
        let grown = growth.grow_forced(meter);
        let mut laid = 0;
        let (mut first, mut last) = ([usize::MAX; 2], [0; 2]);
        for (x, y) in growth.layout.placements().map(|placement| placement.cell().into()) {
            laid += 1;
            (first, last) = ([first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)]);
        }
        if laid > self.laid {
            self.best = growth;
            self.laid = laid;
        }
        grown.map(|()| (first, last))
    }
}

/// The placements with which a piece of type `number` can start a layout: in one of `corners`,
/// turned so that its flat sides are exactly those that the cell requires. At most one is returned
/// if a quarter turn maps the frame to itself. Otherwise up to two are, since either flat side of a
/// corner piece may lie along the frame's long side.
fn in_corners(compiled: &Compiled, number: usize, corners: &[Cell]) -> Vec<(Cell, Choice)> {
    let puzzle = &compiled.puzzle;
    let in_corner = |choice| {
        let flats = compiled.flats(compiled.edges(choice));
        Some((corners.iter().copied().find(|&cell| puzzle.flats_of_cell(cell) == flats)?, choice))
    };
    let can_rotate =
        puzzle.frame().is_rectangle() && puzzle.symmetries().contains(Orientation::new(1, false));
    compiled.choices(number).filter_map(in_corner).take(if can_rotate { 1 } else { 2 }).collect()
}
