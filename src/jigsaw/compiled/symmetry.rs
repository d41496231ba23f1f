//! Symmetry breaking: keeps a search from finding a solution again with the whole board rotated or
//! flipped.

use std::sync::Arc;

use super::early_exit::{EarlyExit, ITEM_STEPS};
use super::feasibility;
use super::puzzle::{Choice, Compiled};
use crate::core::meter::Meter;
use crate::jigsaw::model::{Orientation, Orientations, Placement, Puzzle};
use crate::{Cell, Stop};

/// A piece that is fixed in a corner before the search starts, to break the board's symmetry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub(crate) cell: Cell,
    pub(crate) choice: Choice,
}

impl Pin {
    pub(crate) fn placement(self, compiled: &Compiled) -> Placement {
        let piece = compiled.types[self.choice.number()].first_copy;
        compiled.placement(self.cell, piece as usize, self.choice.orientation())
    }
}

/// A set of searches that together find each solution once, up to symmetry. Solutions count as the
/// same if one of `images`, a group of rotations and flips of the whole board, maps one to the
/// other.
#[derive(Debug)]
pub(crate) struct SymmetryBreaking {
    pub(crate) compiled: Arc<Compiled>,
    /// One entry for each search to run: the corner piece that it fixes, if any.
    pub(crate) pins: Vec<Option<Pin>>,
    /// The board symmetries that were broken. Each solution that a search finds represents one
    /// solution for each of these orientations of the board.
    pub(crate) images: Orientations,
}

impl SymmetryBreaking {
    /// Compiles `puzzle` and breaks its symmetry, or fails if counting proves it unsolvable.
    ///
    /// The method needs a landmark: a piece with no duplicate and no symmetry of its own. Rotating
    /// the board rotates every piece, so the landmark has a different orientation in each symmetric
    /// copy of a solution, and restricting its orientations leaves one copy. A corner piece is the
    /// best landmark, since its orientation decides its cell and the search can start there.
    pub(crate) fn new(puzzle: &Puzzle, meter: &mut Meter) -> Result<Self, EarlyExit> {
        let mut compiled = Compiled::new(puzzle, feasibility::check(puzzle, meter)?, meter)?;
        let mut pins = vec![None];
        let mut images = Orientations::new(false, false);
        if puzzle.hints().is_empty()
            && puzzle.symmetries() != images
            && let Some(landmark) = landmark(&compiled, meter)?
        {
            images = puzzle.symmetries();
            let in_corners = corner_pins(&compiled, landmark, images);
            if in_corners.is_empty() {
                let mut is_new = first_of_its_orbit(images);
                compiled.types[landmark].orientations =
                    puzzle.orientations().filter(|&way| is_new(way));
            } else {
                pins = in_corners;
            }
        }
        Ok(Self { compiled: Arc::new(compiled), pins, images })
    }
}

/// Chooses the piece type whose orientation is restricted to break the board's symmetry. It must
/// have one copy and no symmetry of its own. The type with the most border sides is preferred,
/// since a search tends to place it soonest.
fn landmark(compiled: &Compiled, meter: &mut Meter) -> Result<Option<usize>, Stop> {
    let mut best = None;
    for (number, piece) in compiled.types.iter().enumerate() {
        meter.poll(ITEM_STEPS)?;
        if piece.copies == 1 && piece.orientations == compiled.puzzle.orientations() {
            let flats = compiled.ids.flat_sides(piece.edges);
            best = best.max(Some((flats.or(piece.outward).len(), number)));
        }
    }
    Ok(best.map(|(_, number)| number))
}

/// A stateful filter that keeps one orientation of a piece from each orbit under the board
/// symmetries `images`. It rejects an orientation if one of those symmetries maps an orientation
/// that it saw earlier to this one.
fn first_of_its_orbit(images: Orientations) -> impl FnMut(Orientation) -> bool {
    let mut seen = Vec::new();
    move |way| {
        let is_new = !seen.contains(&way);
        seen.extend(images.iter().map(|board| way.then(board)));
        is_new
    }
}

/// The ways to place the piece type `landmark` in a corner of the frame. Of placements that the
/// board symmetries `images` map onto each other, only one is kept. The list is empty unless that
/// type is forced to lie in a corner.
fn corner_pins(compiled: &Compiled, landmark: usize, images: Orientations) -> Vec<Option<Pin>> {
    let frame = compiled.puzzle.frame();
    let outward = compiled.types[landmark].outward;
    let in_corner = |cell| compiled.choices(landmark).map(move |choice| Pin { cell, choice });
    let faces_out = |pin: &Pin| outward.oriented(pin.choice.orientation()) == frame.rim(pin.cell);
    let mut is_new = first_of_its_orbit(images);
    let can_pin = compiled.is_rim_forced && frame.is_rectangle();
    let pins = frame.corners().into_iter().filter(|_| can_pin).flat_map(in_corner);
    pins.filter(faces_out).filter(|pin| is_new(pin.choice.orientation())).map(Some).collect()
}
