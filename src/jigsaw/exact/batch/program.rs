//! Compiles a plan for the batch search.
//!
//! A state is a few bytes: the [`Stock`], and a slot for each edge that a laid piece asks of a
//! cell that is still empty. Slots are reused once they are read.

use std::sync::Arc;

use foldhash::HashMap;

use super::stock::Stock;
use super::table::{Setting, Table};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{Compiled, Frontier};
use crate::jigsaw::exact::plan::{Plan, Step};
use crate::jigsaw::model::{Side, Sides};

pub(super) const MAX_STATE_BYTES: usize = 128;
const MAX_PIECES: usize = 768;
/// A table grows with the square of this, and puzzles with more edge ids are easy.
const MAX_IDS: usize = 100;

/// One step, in terms of the bytes of a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub(super) table: usize,
    /// The slots whose edges select the candidates.
    pub(super) keys: [usize; 2],
    /// The slots of a third and fourth neighbour, if they are laid.
    pub(super) checks: [Option<usize>; 2],
    pub(super) writes: [usize; 4],
    pub(super) open_sides: usize,
}

#[derive(Debug)]
pub(in crate::jigsaw::exact) struct Program {
    pub(super) plan: Arc<Plan>,
    pub(super) stages: Vec<Stage>,
    pub(super) tables: Vec<Table>,
    /// The state with nothing laid. Its length is one that the kernels are compiled for.
    pub(super) start: Vec<u8>,
    /// See [`Stock::flips`].
    pub(super) flips: Vec<u8>,
    /// How many edge ids there are.
    pub(super) ids: usize,
}

impl Program {
    /// Whether a puzzle is small enough for the batch search.
    pub(in crate::jigsaw::exact) fn suits(compiled: &Compiled) -> bool {
        compiled.ids.len() <= MAX_IDS && compiled.puzzle.size().area() <= MAX_PIECES
    }

    /// `None` if the puzzle or its states are too large.
    pub(in crate::jigsaw::exact) fn compile(
        plan: &Arc<Plan>,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let compiled = &*plan.compiled;
        if !Self::suits(compiled) {
            return Ok(None);
        }
        let (stock, wanted) = (Stock::new(plan), plan.wanted_edges(meter)?);
        // A step with fewer than two keys reads `zero`, and one with nothing to write writes `scratch`.
        let (zero, scratch) = (stock.bytes(), stock.bytes() + 1);
        let mut frontier = Frontier::new(scratch + 1);
        let (mut stages, mut tables, mut known) = (Vec::new(), Vec::new(), HashMap::default());
        for &Step { cell, query, open, rim } in &plan.steps {
            let (cell, slots) = (cell as usize, frontier.read(cell as usize));
            let read = Sides::from_fn(|side| slots[side as usize].is_some());
            let is_fixed = |side| query.known.has(side) && !read.has(side);
            let fixed = Side::ALL.map(|side| is_fixed(side).then_some(wanted[cell][side as usize]));
            let setting = Setting { fixed, read, open, rim };
            let table = *known.entry(setting).or_insert(tables.len());
            if table == tables.len() {
                tables.push(Table::new(compiled, &stock, setting));
                meter.check()?;
                meter.hold(tables.iter().map(Table::bytes).sum())?;
            }
            let (mut reads, mut writes) = (slots.into_iter().flatten(), [scratch; 4]);
            let keys = [(); 2].map(|()| reads.next().unwrap_or(zero));
            let checks = [(); 2].map(|()| reads.next());
            for (write, side) in writes.iter_mut().zip(open.iter()) {
                *write = frontier
                    .write(compiled.puzzle.frame().neighbour_index(cell, side), side.opposite());
            }
            stages.push(Stage { table, keys, checks, writes, open_sides: open.len() });
        }
        let (length, ids) = (frontier.end.next_power_of_two().max(16), compiled.ids.len());
        let (plan, start, flips) = (plan.clone(), stock.start(length), stock.flips(length));
        Ok((length <= MAX_STATE_BYTES).then_some(Self { plan, stages, tables, start, flips, ids }))
    }

    pub(in crate::jigsaw::exact) fn bytes(&self) -> usize {
        self.tables.iter().map(Table::bytes).sum::<usize>() + self.flips.len()
    }
}
