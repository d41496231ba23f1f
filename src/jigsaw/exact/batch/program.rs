//! Compiles a search plan into the tables and the state layout of the batch search.
//!
//! A state is a few bytes: the bit set of unplaced pieces (the [`Stock`]), then a one-byte slot for
//! each edge that a placed piece requires of an empty neighbour. A slot is reused once it is read.

use std::sync::Arc;

use foldhash::HashMap;

use super::stock::Stock;
use super::table::{StepKind, Table};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{Compiled, Frontier};
use crate::jigsaw::exact::plan::{Plan, Step};
use crate::jigsaw::model::{Side, Sides};

/// The largest state, in bytes, that the batch kernels are compiled for.
pub(super) const MAX_STATE_BYTES: usize = 128;
/// The most cells that a puzzle may have for the batch search. At one bit a piece, the set of
/// unplaced pieces then takes three quarters of [`MAX_STATE_BYTES`], and leaves the rest for the
/// edges that face empty cells.
const MAX_PIECES: usize = 768;
/// The most distinct edge ids that a puzzle may have for the batch search. Its look-up tables grow
/// with the square of the number of ids, and puzzles with more ids are easy anyway.
const MAX_IDS: usize = 100;

/// One step of the batch search: which table it uses, and which bytes of a state it reads and
/// writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub(super) table: usize,
    /// The offsets of the two state bytes whose edge ids form the key into the candidate table.
    pub(super) keys: [usize; 2],
    /// The offsets of the state bytes with the edges required by a third and a fourth filled
    /// neighbour, if the cell has so many.
    pub(super) checks: [Option<usize>; 2],
    /// The offsets of the state bytes that receive the edges required of the empty neighbours.
    pub(super) writes: [usize; 4],
    pub(super) open_sides: usize,
}

#[derive(Debug)]
pub(crate) struct Program {
    pub(super) plan: Arc<Plan>,
    pub(super) stages: Vec<Stage>,
    pub(super) tables: Vec<Table>,
    /// The root state of the search. Its length is a power of two from 16 to [`MAX_STATE_BYTES`],
    /// the sizes that the search is compiled for.
    pub(super) start: Vec<u8>,
    /// For each piece, the XOR mask that marks it as placed in a state. See [`Stock::flips`].
    pub(super) flips: Vec<u8>,
    /// The number of distinct edge ids.
    pub(super) ids: usize,
}

impl Program {
    /// Whether a puzzle is small enough for the batch search.
    pub(crate) fn suits(compiled: &Compiled) -> bool {
        compiled.ids.len() <= MAX_IDS && compiled.puzzle.size().area() <= MAX_PIECES
    }

    /// Compiles `plan` for the batch search. Returns `None` if the puzzle has too many cells or
    /// edge ids, or if a state would exceed [`MAX_STATE_BYTES`].
    pub(crate) fn compile(plan: &Arc<Plan>, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let compiled = &*plan.compiled;
        if !Self::suits(compiled) {
            return Ok(None);
        }
        let stock = Stock::new(plan);
        let wanted = plan.wanted_edges(meter)?;
        // Each state has two dummy bytes, so that all steps can run the same code however many
        // neighbours their cells have. Unneeded reads go to `zero`, which is always 0, and unneeded
        // writes go to `scratch`.
        let zero = stock.bytes();
        let scratch = stock.bytes() + 1;
        let mut frontier = Frontier::new(scratch + 1);
        let mut stages = Vec::new();
        let mut tables = Vec::new();
        let mut known = HashMap::default();
        for &Step { cell, query, open, rim } in &plan.steps {
            let cell = cell as usize;
            let slots = frontier.read(cell);
            let read = Sides::from_fn(|side| slots[side as usize].is_some());
            let is_fixed = |side| query.known.has(side) && !read.has(side);
            let fixed = Side::ALL.map(|side| is_fixed(side).then_some(wanted[cell][side as usize]));
            let kind = StepKind { fixed, read, open, rim };
            let table = *known.entry(kind).or_insert(tables.len());
            if table == tables.len() {
                tables.push(Table::new(compiled, &stock, kind));
                meter.check()?;
                meter.check_fits(tables.iter().map(Table::bytes).sum())?;
            }
            let mut reads = slots.into_iter().flatten();
            let mut writes = [scratch; 4];
            let keys = [(); 2].map(|()| reads.next().unwrap_or(zero));
            let checks = [(); 2].map(|()| reads.next());
            for (write, side) in writes.iter_mut().zip(open.iter()) {
                let neighbour = compiled.puzzle.frame().neighbour_index(cell, side);
                *write = frontier.write(neighbour, side.opposite());
            }
            stages.push(Stage { table, keys, checks, writes, open_sides: open.len() });
        }
        let length = frontier.end.next_power_of_two().max(16);
        let ids = compiled.ids.len();
        let plan = plan.clone();
        let start = stock.start(length);
        let flips = stock.flips(length);
        Ok((length <= MAX_STATE_BYTES).then_some(Self { plan, stages, tables, start, flips, ids }))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.tables.iter().map(Table::bytes).sum::<usize>() + self.flips.len()
    }
}
