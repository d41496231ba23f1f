//! Compiles a plan into the look-up tables of the batch search.
//!
//! A state is a few bytes: a bit field with the stock of each design, and a slot for each label
//! that a laid piece asks of a cell that is still empty. Slots are reused once they are read.

use foldhash::HashMap;

use crate::Stop;
use crate::jigsaw::exact::heap::{Choice, Heap};
use crate::jigsaw::exact::labels::Label;
use crate::jigsaw::exact::plan::{Plan, Step};
use crate::jigsaw::exact::sides::{Sides, beside, opposite};
use crate::meter::Meter;

/// How many candidates are tested together.
pub(super) const LANES: usize = 4;
pub(super) const MAX_STATE_BYTES: usize = 128;

/// The byte of a state that stays 0, and is read where a step has fewer than two keys.
const ZERO: u8 = 0;
/// The byte that is written where a step has nothing to write.
const SCRATCH: u8 = 1;

/// What laying a candidate does to a state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    pub(super) stock_byte: u8,
    pub(super) stock_unit: u8,
    /// The labels that it asks of its open neighbours, and from the back, those it is checked on.
    pub(super) labels: [u8; 4],
    pub(super) choice: u16,
}

/// The stock tests of [`LANES`] candidates with the same key. Unused lanes have an empty mask.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Group {
    pub(super) stock_bytes: [u8; LANES],
    pub(super) stock_masks: [u8; LANES],
    /// The group that holds more candidates with this key; 0 if there are none.
    pub(super) next: u16,
}

/// The candidates of all steps that look alike. A key is also the number of its first group.
#[derive(Debug)]
pub(super) struct Table {
    pub(super) groups: Vec<Group>,
    /// [`LANES`] for each group.
    pub(super) candidates: Vec<Candidate>,
    /// The most candidates with one key.
    pub(super) fan_out: usize,
}

/// One step, in terms of the bytes of a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub(super) table: usize,
    /// The slots whose labels select the candidates.
    pub(super) keys: [u8; 2],
    /// The slots of a third and fourth neighbour, if they are laid.
    pub(super) checks: [Option<u8>; 2],
    pub(super) writes: [u8; 4],
    pub(super) open_sides: usize,
}

#[derive(Debug)]
pub(in crate::jigsaw::exact) struct Tables {
    pub(super) stages: Vec<Stage>,
    pub(super) tables: Vec<Table>,
    /// The state with nothing laid.
    pub(super) start: Vec<u8>,
    pub(super) labels: usize,
}

/// Where in a state the stock of a design is.
#[derive(Clone, Copy, Debug)]
struct Field {
    byte: u8,
    unit: u8,
    mask: u8,
}

/// All that decides a step's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Demands {
    /// The labels that are the same on every path.
    fixed: [Option<Label>; 4],
    /// The sides whose labels are in slots.
    read: Sides,
    open: Sides,
    outward: Sides,
    watched: Sides,
}

impl Tables {
    /// These two keep the number of every candidate within 16 bits.
    const MAX_LABELS: usize = 100;
    pub(in crate::jigsaw::exact) const MAX_PIECES: usize = 1024;

    /// Whether any plan for `heap` can be compiled.
    pub(in crate::jigsaw::exact) fn suit(heap: &Heap) -> bool {
        heap.labels.len() <= Self::MAX_LABELS && heap.puzzle.size().area() <= Self::MAX_PIECES
    }

    /// `None` if the puzzle or its states are too large for the batch search.
    pub(in crate::jigsaw::exact) fn compile(
        plan: &Plan,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let (labels, size) = (plan.heap.labels.len(), plan.heap.puzzle.size());
        if !Self::suit(&plan.heap) {
            return Ok(None);
        }
        let mut start = vec![0; 2];
        let Some(fields) = pack_stock(&plan.stock(), &mut start) else { return Ok(None) };
        let mut slots = Slots::new(start.len(), size.area(), size.width());
        let wanted = plan.wanted_labels(meter)?;
        let mut compiled = Self { stages: Vec::new(), tables: Vec::new(), start, labels };
        let mut known = HashMap::default();
        for &step in &plan.steps {
            let read = slots.filled(step);
            let fixed = std::array::from_fn(|side| {
                step.known.without(read).has(side).then_some(wanted[step.cell as usize][side])
            });
            let Step { open, outward, watched, .. } = step;
            let demands = Demands { fixed, read, open, outward, watched };
            let table = *known.entry(demands).or_insert(compiled.tables.len());
            if table == compiled.tables.len() {
                compiled.tables.push(Table::new(plan, step, demands, &fields));
                meter.check().and(meter.hold(compiled.bytes()))?;
            }
            let Some(stage) = slots.stage(step, table) else { return Ok(None) };
            compiled.stages.push(stage);
        }
        compiled.start.resize(slots.bytes, 0);
        Ok(Some(compiled))
    }

    pub(in crate::jigsaw::exact) fn bytes(&self) -> usize {
        let bytes = |t: &Table| size_of_val(&t.groups[..]) + size_of_val(&t.candidates[..]);
        self.tables.iter().map(bytes).sum()
    }
}

/// Appends a bit field for each design to `state`; `None` if they do not fit.
fn pack_stock(stock: &[u32], state: &mut Vec<u8>) -> Option<Vec<Field>> {
    let mut used_bits = u8::BITS;
    let pack = |&copies: &u32| {
        let copies = u8::try_from(copies).ok()?;
        let bits = copies.max(1).ilog2() + 1;
        if used_bits + bits > u8::BITS {
            state.push(0);
            used_bits = 0;
        }
        let (byte, shift) = (state.len() - 1, used_bits);
        state[byte] |= copies << shift;
        used_bits += bits;
        let mask = u8::MAX >> (u8::BITS - bits) << shift;
        (byte < MAX_STATE_BYTES).then_some(Field { byte: byte as u8, unit: 1 << shift, mask })
    };
    stock.iter().map(pack).collect()
}

/// Gives each label a slot from the step that writes it to the step that reads it.
struct Slots {
    of_cell: Vec<[Option<u8>; 4]>,
    free: Vec<u8>,
    /// The length of a state so far.
    bytes: usize,
    width: usize,
}

impl Slots {
    fn new(bytes: usize, cells: usize, width: usize) -> Self {
        Self { of_cell: vec![[None; 4]; cells], free: Vec::new(), bytes, width }
    }

    fn filled(&self, step: Step) -> Sides {
        Sides::from_fn(|side| self.of_cell[step.cell as usize][side].is_some())
    }

    /// `None` if the state outgrows its limit.
    fn stage(&mut self, step: Step, table: usize) -> Option<Stage> {
        let cell = step.cell as usize;
        let mut reads = self.of_cell[cell].into_iter().flatten();
        self.free.extend(reads.clone());
        let keys = [(); 2].map(|()| reads.next().unwrap_or(ZERO));
        let checks = [(); 2].map(|()| reads.next());
        let mut writes = [SCRATCH; 4];
        for (write, side) in writes.iter_mut().zip(step.open.iter()) {
            *write = self.free.pop().unwrap_or_else(|| {
                self.bytes += 1;
                self.bytes as u8 - 1
            });
            self.of_cell[beside(cell, side, self.width)][opposite(side)] = Some(*write);
        }
        let stage = Stage { table, keys, checks, writes, open_sides: step.open.len() };
        (self.bytes <= MAX_STATE_BYTES).then_some(stage)
    }
}

impl Table {
    fn new(plan: &Plan, step: Step, demands: Demands, fields: &[Field]) -> Self {
        let heap = &*plan.heap;
        let keys = heap.labels.len().pow(demands.read.len().min(2) as u32);
        let mut table = Self {
            groups: vec![Group::default(); keys],
            candidates: vec![Candidate::default(); keys * LANES],
            fan_out: 0,
        };
        for (design, &field) in fields.iter().enumerate() {
            for turns in 0..heap.designs[design].period.into() {
                let choice = Choice::new(design, turns);
                let labels = heap.labels_of(choice);
                let agrees = |side: usize| demands.fixed[side].is_none_or(|l| l == labels[side]);
                if step.admits(&heap.designs[design], turns) && (0..4).all(agrees) {
                    let (key, labels) = key_and_labels(plan, demands, labels);
                    table.insert(key, choice, labels, field);
                }
            }
        }
        table
    }

    fn insert(&mut self, key: usize, choice: Choice, labels: [u8; 4], field: Field) {
        let (mut group, mut before) = (key, 0);
        while self.groups[group].stock_masks[LANES - 1] != 0 {
            if self.groups[group].next == 0 {
                self.groups[group].next = self.groups.len() as u16;
                self.groups.push(Group::default());
                self.candidates.extend([Candidate::default(); LANES]);
            }
            (group, before) = (self.groups[group].next.into(), before + LANES);
        }
        let Group { stock_bytes, stock_masks, .. } = &mut self.groups[group];
        let lane = stock_masks.iter().filter(|&&mask| mask != 0).count();
        (stock_bytes[lane], stock_masks[lane]) = (field.byte, field.mask);
        self.candidates[group * LANES + lane] = Candidate {
            stock_byte: field.byte,
            stock_unit: field.unit,
            labels,
            choice: choice.0 as u16,
        };
        self.fan_out = self.fan_out.max(before + lane + 1);
    }
}

/// The key of a piece that lies with these labels, and its [`Candidate::labels`].
fn key_and_labels(plan: &Plan, demands: Demands, labels: [Label; 4]) -> (usize, [u8; 4]) {
    let names = &plan.heap.labels;
    let mut read = demands.read.iter().map(|side| labels[side] as usize);
    let [low, high] = [(); 2].map(|()| read.next().unwrap_or(0));
    let mut carried = [0; 4];
    for (place, side) in carried.iter_mut().zip(demands.open.iter()) {
        *place = names.mate(labels[side]) as u8;
    }
    for (place, label) in carried.iter_mut().rev().zip(read) {
        *place = label as u8;
    }
    (high * names.len() + low, carried)
}
