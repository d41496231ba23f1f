//! Keeps a search from meeting a picture again with the whole board turned.

use std::sync::Arc;

use super::heap::{Choice, Heap};
use super::labels::Labels;
use super::pace;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Layout, Placement, Puzzle, Sides};
use crate::{Cell, Size, Stop};

/// A piece that the search fixes in a corner as if it were a hint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pin {
    pub(super) cell: Cell,
    pub(super) choice: Choice,
}

/// The searches that together meet one of each set of pictures that are turns of each other.
#[derive(Debug)]
pub(super) struct Quotient {
    pub(super) heap: Arc<Heap>,
    /// The pin of each search.
    pub(super) cases: Vec<Option<Pin>>,
    /// How many pictures each one that is met stands for.
    pub(super) images: u8,
}

impl Quotient {
    /// Turning the board turns every piece. So a piece with no copy and no symmetry of its own lies
    /// differently in each turn of a picture, and limiting its turns leaves one of them. A corner
    /// is best, since its turns decide its cell, and the search can start there.
    pub(super) fn new(puzzle: &Puzzle, labels: Labels, meter: &mut Meter) -> Result<Self, Stop> {
        let mut heap = Heap::new(puzzle, labels, meter)?;
        let (mut cases, mut images) = (vec![None], 1);
        if puzzle.allows_turns()
            && puzzle.hints().is_empty()
            && let Some(landmark) = landmark(&heap, meter)?
        {
            images = board_turns(puzzle.size()).count() as u8;
            match corner_pins(&heap, landmark, 4 / images) {
                Some(pins) => cases = pins.into_iter().map(Some).collect(),
                None => heap.designs[landmark].turn_limit = 4 / images,
            }
        }
        Ok(Self { heap: Arc::new(heap), cases, images })
    }
}

/// A design with one piece and no symmetry. The more of its edges suit the rim, the sooner a
/// search tends to lay it.
fn landmark(heap: &Heap, meter: &mut Meter) -> Result<Option<usize>, Stop> {
    let mut best = None;
    for (number, design) in heap.designs.iter().enumerate() {
        pace(meter, number)?;
        if design.copies == 1 && design.period == 4 {
            let flats = Sides::from_fn(|side| heap.labels.is_flat(design.labels[side]));
            best = best.max(Some((flats.or(design.outward).len(), number)));
        }
    }
    Ok(best.map(|(_, number)| number))
}

/// The design in each of the first `corners` cells that its turns tell apart, if it must lie there.
fn corner_pins(heap: &Heap, design: usize, corners: u8) -> Option<Vec<Pin>> {
    let size = heap.puzzle.size();
    if !heap.is_framed || size.width().min(size.height()) == 1 {
        return None;
    }
    let pin = |cell| {
        let faces_out =
            |&turns: &usize| heap.designs[design].outward.turned(turns) == Sides::rim(cell, size);
        Some(Pin { cell, choice: Choice::new(design, (0..4).find(faces_out)?) })
    };
    [Cell::new(0, 0), Cell::new(size.width() - 1, 0)]
        .into_iter()
        .take(corners.into())
        .map(pin)
        .collect()
}

/// The quarter turns that map a frame onto itself, from 0.
pub(super) fn board_turns(size: Size) -> impl Iterator<Item = u8> {
    (0..4).step_by(if size.width() == size.height() { 1 } else { 2 })
}

/// Where `cell` goes when the board is given `turns`, one of the [`board_turns`].
fn turned_cell(cell: Cell, size: Size, turns: u8) -> Cell {
    let (x, y) = cell.into();
    let (from_right, from_bottom) = (size.width() - 1 - x, size.height() - 1 - y);
    [(x, y), (from_bottom, x), (from_right, from_bottom), (y, from_right)][usize::from(turns)]
        .into()
}

/// A layout without hints, with the whole board given `turns`.
pub(super) fn turned_layout(layout: &Layout, turns: u8, meter: &mut Meter) -> Result<Layout, Stop> {
    let mut image = Layout::new(layout.puzzle());
    for (number, placement) in layout.placements().enumerate() {
        pace(meter, number)?;
        let cell = turned_cell(placement.cell(), layout.size(), turns);
        image.lay(Placement::new(cell, placement.piece(), placement.turns() + turns));
    }
    Ok(image)
}

/// Whether turning the whole board makes one solution look like the other.
pub(super) fn is_turn_of(first: &Layout, second: &Layout, meter: &mut Meter) -> Result<bool, Stop> {
    let size = first.size();
    'turns: for turns in board_turns(size).filter(|turns| first.puzzle().turns().contains(turns)) {
        for (number, cell) in size.cells().enumerate() {
            pace(meter, number)?;
            let turned = first.piece_at(cell).map(|piece| piece.turned(turns));
            if turned != second.piece_at(turned_cell(cell, size, turns)) {
                continue 'turns;
            }
        }
        return Ok(true);
    }
    Ok(false)
}
