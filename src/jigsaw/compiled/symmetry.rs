//! Symmetry breaking: keeps a search from meeting a picture again with the whole board turned.

use std::sync::Arc;

use super::early_exit::{EarlyExit, ITEM_STEPS};
use super::feasibility;
use super::piece_types::Choice;
use super::puzzle::Compiled;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Layout, Orientation, Orientations, Placement, Puzzle};
use crate::{Cell, Stop};

/// A piece that the search fixes in a corner as if it were a hint.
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

/// The searches that together meet one of each set of pictures that are images of each other.
#[derive(Debug)]
pub(crate) struct SymmetryBreaking {
    pub(crate) compiled: Arc<Compiled>,
    /// The pin of each search.
    pub(crate) pins: Vec<Option<Pin>>,
    /// Each picture that is met stands for its images under these orientations of the board.
    pub(crate) images: Orientations,
}

impl SymmetryBreaking {
    /// Compiles `puzzle`, unless counting refutes it.
    ///
    /// Turning the board turns every piece. So a landmark, a piece with no copy and no symmetry of
    /// its own, lies differently in each image of a picture, and limiting its orientations leaves
    /// one image. A corner is best, since its orientation decides its cell, and the search can
    /// start there.
    pub(crate) fn new(puzzle: &Puzzle, meter: &mut Meter) -> Result<Self, EarlyExit> {
        let mut compiled = Compiled::new(puzzle, feasibility::check(puzzle, meter)?, meter)?;
        let (mut pins, mut images) = (vec![None], Orientations::new(false, false));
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

/// The landmark with the most edges that suit the rim, which a search tends to lay soonest.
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

/// A filter that passes each orientation unless one of `images` makes it of an earlier one.
fn first_of_its_orbit(images: Orientations) -> impl FnMut(Orientation) -> bool {
    let mut seen = Vec::new();
    move |way| {
        let is_new = !seen.contains(&way);
        seen.extend(images.iter().map(|board| way.then(board)));
        is_new
    }
}

/// The ways to lay the `landmark` that are not `images` of each other, if it must lie in a corner.
fn corner_pins(compiled: &Compiled, landmark: usize, images: Orientations) -> Vec<Option<Pin>> {
    let (frame, outward) = (compiled.puzzle.frame(), compiled.types[landmark].outward);
    let in_corner = |cell| compiled.choices(landmark).map(move |choice| Pin { cell, choice });
    let faces_out = |pin: &Pin| outward.oriented(pin.choice.orientation()) == frame.rim(pin.cell);
    let mut is_new = first_of_its_orbit(images);
    let pins = frame
        .corners()
        .into_iter()
        .filter(|_| compiled.is_framed && frame.is_rectangle())
        .flat_map(in_corner);
    pins.filter(faces_out).filter(|pin| is_new(pin.choice.orientation())).map(Some).collect()
}

/// A layout without hints, with the whole board laid as `board`, one of its symmetries.
pub(crate) fn moved_layout(
    layout: &Layout,
    board: Orientation,
    meter: &mut Meter,
) -> Result<Layout, Stop> {
    let mut image = Layout::new(layout.puzzle());
    for placement in layout.placements() {
        meter.poll(ITEM_STEPS)?;
        image.lay(placement.moved(board, layout.size()));
    }
    Ok(image)
}

/// Whether a symmetry of the board makes one solution look like the other.
pub(crate) fn is_same_picture(
    first: &Layout,
    second: &Layout,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    'boards: for cells in first.overlays(second) {
        for is_same in cells {
            meter.poll(ITEM_STEPS)?;
            if !is_same {
                continue 'boards;
            }
        }
        return Ok(true);
    }
    Ok(false)
}
