//! Allocates slots in a search state for the frontier: the edges of placed pieces that face empty
//! cells.

use foldhash::HashMap;

use crate::jigsaw::model::Side;

/// Allocates slots in a search state, one for the edge between each pair of adjacent cells. A slot
/// is live from the step that fills one of the two cells to the step that fills the other, and is
/// then reused, as in register allocation. Cells are identified by row-major index.
#[derive(Debug)]
pub(crate) struct Frontier {
    /// The live slots, keyed by the empty cell that will read the slot and the side of that cell.
    waiting: HashMap<(usize, Side), usize>,
    free: Vec<usize>,
    /// One more than the highest slot allocated so far, which is the length that a state needs.
    pub(crate) end: usize,
}

impl Frontier {
    /// An allocator whose slots are numbered from `first`.
    pub(crate) fn new(first: usize) -> Self {
        Self { waiting: HashMap::default(), free: Vec::new(), end: first }
    }

    /// Allocates a slot to hold the edge that the empty `cell` will need on `side`.
    pub(crate) fn write(&mut self, cell: usize, side: Side) -> usize {
        let slot = self.free.pop().unwrap_or(self.end);
        self.end = self.end.max(slot + 1);
        self.waiting.insert((cell, side), slot);
        slot
    }

    /// Returns the slot allocated for each side of `cell`, if any, and frees those slots for reuse.
    pub(crate) fn read(&mut self, cell: usize) -> [Option<usize>; 4] {
        let slots = Side::ALL.map(|side| self.waiting.remove(&(cell, side)));
        self.free.extend(slots.into_iter().flatten());
        slots
    }
}
