//! An order of cells, with what a search knows on reaching each.

use std::sync::Arc;

use bitvec::bitvec;

use super::heap::{Choice, Design, Heap};
use super::labels::Label;
use super::order::Order;
use super::pace;
use super::symmetry::Pin;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Border, Layout, Sides, beside, opposite, turned};

/// One cell to fill.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) cell: u32,
    /// The sides whose labels are settled by then: by the border rule, a hint or an earlier step.
    pub(super) known: Sides,
    /// The sides whose neighbours are laid later.
    pub(super) open: Sides,
    /// The side by which candidates are looked up, together with the next if that is known too.
    pub(super) lead: u8,
    pub(super) demand: Demand,
}

/// Where a cell needs a piece's [outward](Design::outward) sides to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Demand {
    pub(super) required: Sides,
    forbidden: Sides,
}

impl Demand {
    /// Whether a piece may lie in the cell with these turns, its labels aside.
    #[inline]
    pub(super) fn admits(self, design: &Design, turns: usize) -> bool {
        let watched = self.required.or(self.forbidden);
        (design.outward.turned(turns).and(watched) == self.required)
            & (turns < design.turn_limit.into())
    }
}

/// Flat edges are the commonest, so two known sides that are not on the rim narrow the choice most.
fn lead(known: Sides, rim: Sides) -> u8 {
    let (inner, before_known) = (known.without(rim), known.turned(3));
    let best_first =
        [inner.and(inner.turned(3)), inner.and(before_known), known.and(before_known), known];
    best_first.into_iter().find_map(|sides| sides.iter().next()).unwrap_or(0) as u8
}

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) heap: Arc<Heap>,
    pub(super) steps: Vec<Step>,
    pin: Option<Pin>,
}

impl Plan {
    pub(super) fn new(
        heap: &Arc<Heap>,
        pin: Option<Pin>,
        order: Order,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let size = heap.puzzle.size();
        let mut plan = Self { heap: heap.clone(), steps: Vec::with_capacity(size.area()), pin };
        let mut is_laid = bitvec![0; size.area()];
        plan.fixed().for_each(|(cell, _)| is_laid.set(cell, true));
        for (number, cell) in order.cells(size).enumerate() {
            pace(meter, number)?;
            let (rim, cell) = (Sides::rim(cell, size), size.index_of(cell));
            if is_laid.replace(cell, true) {
                continue;
            }
            let open = Sides::from_fn(|s| !rim.has(s) && !is_laid[beside(cell, s, size.width())]);
            let free = if heap.puzzle.border() == Border::None { rim } else { Sides::NONE };
            let required = if heap.is_framed { rim } else { Sides::NONE };
            let demand = Demand { required, forbidden: Sides::ALL.without(rim) };
            let known = Sides::ALL.without(open).without(free);
            plan.steps.push(Step {
                cell: cell as u32,
                known,
                open,
                lead: lead(known, rim),
                demand,
            });
        }
        Ok(plan)
    }

    /// The cells of the hints and the pin, and the labels that lie in them.
    fn fixed(&self) -> impl Iterator<Item = (usize, [Label; 4])> {
        let Heap { puzzle, labels, .. } = &*self.heap;
        let hints = puzzle
            .hints()
            .iter()
            .map(|hint| (hint.cell(), turned(&labels.pieces[hint.piece()], hint.turns().into())));
        let pin = self.pin.map(|pin| (pin.cell, self.heap.labels_of(pin.choice)));
        hints.chain(pin).map(|(cell, labels)| (puzzle.size().index_of(cell), labels))
    }

    /// For each cell, the labels that the border rule and the fixed pieces ask of it.
    pub(super) fn wanted_labels(&self, meter: &mut Meter) -> Result<Vec<[Label; 4]>, Stop> {
        let size = self.heap.puzzle.size();
        let mut wanted = Vec::with_capacity(size.area());
        for cell in 0..size.area() {
            pace(meter, cell)?;
            wanted.push(self.heap.labels.flat);
        }
        for (cell, labels) in self.fixed() {
            for side in Sides::ALL.without(Sides::rim(size.cell_at(cell), size)).iter() {
                wanted[beside(cell, side, size.width())][opposite(side)] =
                    self.heap.labels.mate(labels[side]);
            }
        }
        Ok(wanted)
    }

    /// How many pieces of each design there are to lay.
    pub(super) fn stock(&self) -> Vec<u32> {
        let mut stock: Vec<_> = self.heap.designs.iter().map(|design| design.copies).collect();
        if let Some(pin) = self.pin {
            stock[pin.choice.design()] -= 1;
        }
        stock
    }

    /// The fixed pieces, and the choices of `path` in the first steps.
    pub(super) fn layout(&self, path: &[Choice]) -> Layout {
        let heap = &*self.heap;
        let mut layout = Layout::new(&heap.puzzle);
        let mut unlaid: Vec<_> = heap.designs.iter().map(|design| design.first_copy).collect();
        let cells = self.steps.iter().map(|step| heap.puzzle.size().cell_at(step.cell as usize));
        let pin = self.pin.map(|pin| (pin.cell, pin.choice));
        for (cell, choice) in pin.into_iter().chain(cells.zip(path.iter().copied())) {
            let piece = &mut unlaid[choice.design()];
            layout.lay(heap.placement(cell, *piece, choice));
            *piece = heap.next_copy(*piece);
        }
        layout
    }
}
