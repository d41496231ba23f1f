//! Compiles a plan for the batch search.
//!
//! A state is a few bytes: the [`Stock`], and a slot for each label that a laid piece asks of a
//! cell that is still empty. Slots are reused once they are read.

use foldhash::HashMap;

use super::stock::Stock;
use super::table::{Shape, Table};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::exact::heap::Heap;
use crate::jigsaw::exact::plan::{Plan, Step};
use crate::jigsaw::model::{Sides, beside, opposite};

pub(super) const MAX_STATE_BYTES: usize = 128;
const MAX_PIECES: usize = 768;
/// A table grows with the square of this, and puzzles with more labels are easy.
const MAX_LABELS: usize = 100;

/// One step, in terms of the bytes of a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub(super) table: usize,
    /// The slots whose labels select the candidates.
    pub(super) keys: [usize; 2],
    /// The slots of a third and fourth neighbour, if they are laid.
    pub(super) checks: [Option<usize>; 2],
    pub(super) writes: [usize; 4],
    pub(super) open_sides: usize,
}

#[derive(Debug)]
pub(in crate::jigsaw::exact) struct Program {
    pub(super) stages: Vec<Stage>,
    pub(super) tables: Vec<Table>,
    /// The state with nothing laid. Its length is one that the kernels are compiled for.
    pub(super) start: Vec<u8>,
    /// See [`Stock::flips`].
    pub(super) flips: Vec<u8>,
    pub(super) labels: usize,
}

impl Program {
    /// Whether a puzzle is small enough for the batch search.
    pub(in crate::jigsaw::exact) fn suits(heap: &Heap) -> bool {
        heap.labels.len() <= MAX_LABELS && heap.puzzle.size().area() <= MAX_PIECES
    }

    /// `None` if the puzzle or its states are too large.
    pub(in crate::jigsaw::exact) fn compile(
        plan: &Plan,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        if !Self::suits(&plan.heap) {
            return Ok(None);
        }
        let (stock, wanted) = (Stock::new(plan), plan.wanted_labels(meter)?);
        let mut slots = Slots::new(stock.bytes(), &plan.heap);
        let (mut stages, mut tables, mut known) = (Vec::new(), Vec::new(), HashMap::default());
        for &step in &plan.steps {
            let read = slots.filled(step);
            let fixed = std::array::from_fn(|side| {
                step.known.without(read).has(side).then_some(wanted[step.cell as usize][side])
            });
            let shape = Shape { fixed, read, open: step.open, demand: step.demand };
            let table = *known.entry(shape).or_insert(tables.len());
            if table == tables.len() {
                tables.push(Table::new(&plan.heap, &stock, shape));
                meter.check()?;
                meter.hold(tables.iter().map(Table::bytes).sum())?;
            }
            stages.push(slots.stage(step, table));
        }
        let (length, labels) = (slots.end.next_power_of_two().max(16), plan.heap.labels.len());
        let (start, flips) = (stock.start(length), stock.flips(length));
        Ok((length <= MAX_STATE_BYTES).then_some(Self { stages, tables, start, flips, labels }))
    }

    pub(in crate::jigsaw::exact) fn bytes(&self) -> usize {
        self.tables.iter().map(Table::bytes).sum::<usize>() + self.flips.len()
    }
}

/// Gives each label a slot from the step that writes it to the step that reads it.
struct Slots {
    of_cell: Vec<[Option<usize>; 4]>,
    free: Vec<usize>,
    /// The slot that stays 0, and is read where a step has fewer than two keys.
    zero: usize,
    /// The slot that is written where a step has nothing to write.
    scratch: usize,
    end: usize,
    width: usize,
}

impl Slots {
    fn new(first: usize, heap: &Heap) -> Self {
        let size = heap.puzzle.size();
        Self {
            of_cell: vec![[None; 4]; size.area()],
            free: Vec::new(),
            zero: first,
            scratch: first + 1,
            end: first + 2,
            width: size.width(),
        }
    }

    fn filled(&self, step: Step) -> Sides {
        Sides::from_fn(|side| self.of_cell[step.cell as usize][side].is_some())
    }

    fn stage(&mut self, step: Step, table: usize) -> Stage {
        let cell = step.cell as usize;
        let mut reads = self.of_cell[cell].into_iter().flatten();
        self.free.extend(reads.clone());
        let keys = [(); 2].map(|()| reads.next().unwrap_or(self.zero));
        let checks = [(); 2].map(|()| reads.next());
        let mut writes = [self.scratch; 4];
        for (write, side) in writes.iter_mut().zip(step.open.iter()) {
            *write = self.free.pop().unwrap_or(self.end);
            self.end = self.end.max(*write + 1);
            self.of_cell[beside(cell, side, self.width)][opposite(side)] = Some(*write);
        }
        Stage { table, keys, checks, writes, open_sides: step.open.len() }
    }
}
