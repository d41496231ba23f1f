//! Slots in a search's state for the joins that are half laid.

use foldhash::HashMap;

use crate::jigsaw::model::Side;

/// Gives each join a slot from the step that lays its first piece to the step that lays its
/// second, as a compiler allocates registers. Cells go by their index in reading order.
#[derive(Debug)]
pub(crate) struct Frontier {
    /// By the empty cell and its side.
    waiting: HashMap<(usize, Side), usize>,
    free: Vec<usize>,
    /// One more than the highest slot so far.
    pub(crate) end: usize,
}

impl Frontier {
    /// Slots are numbered from `first`.
    pub(crate) fn new(first: usize) -> Self {
        Self { waiting: HashMap::default(), free: Vec::new(), end: first }
    }

    /// A slot for the edge that is asked of `side` of the empty `cell`.
    pub(crate) fn write(&mut self, cell: usize, side: Side) -> usize {
        let slot = self.free.pop().unwrap_or(self.end);
        self.end = self.end.max(slot + 1);
        self.waiting.insert((cell, side), slot);
        slot
    }

    /// The slots that were written for the sides of `cell`, which are free from now on.
    pub(crate) fn read(&mut self, cell: usize) -> [Option<usize>; 4] {
        let slots = Side::ALL.map(|side| self.waiting.remove(&(cell, side)));
        self.free.extend(slots.into_iter().flatten());
        slots
    }
}
