//! A search plan: a fixed order of the cells, with the constraints on each cell precomputed.

use std::sync::Arc;

use bitvec::bitvec;

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{
    CellOrder, Choice, Compiled, EdgeId, ITEM_STEPS, Pin, Query, Unlaid,
};
use crate::jigsaw::model::{Layout, Placement, Sides};

/// One cell to fill, and which of its sides are constrained when the search reaches it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The row-major index of the cell.
    pub(super) cell: u32,
    /// The look-up of the pieces that fit this cell. It names the sides whose edges are already
    /// determined, by the border rule, a fixed piece or an earlier step.
    pub(super) query: Query,
    /// The sides of the cell whose neighbours are still empty at this step of the search.
    pub(super) open: Sides,
    /// The sides that lie on the frame's border.
    pub(super) rim: Sides,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) compiled: Arc<Compiled>,
    pub(super) steps: Vec<Step>,
    pin: Option<Pin>,
}

impl Plan {
    pub(super) fn new(
        compiled: &Arc<Compiled>,
        pin: Option<Pin>,
        order: CellOrder,
        meter: &mut Meter,
    ) -> Result<Arc<Self>, Stop> {
        let frame = compiled.puzzle.frame();
        let size = compiled.puzzle.size();
        let mut plan =
            Self { compiled: compiled.clone(), steps: Vec::with_capacity(frame.area()), pin };
        let mut is_laid = bitvec![0; size.area()];
        plan.fixed().for_each(|fixed| is_laid.set(size.index_of(fixed.cell()), true));
        for cell in order.cells(frame, meter)? {
            meter.poll(ITEM_STEPS)?;
            let index = cell as usize;
            if !is_laid.replace(index, true) {
                let rim = frame.rim(size.cell_at(index));
                let open =
                    Sides::from_fn(|s| !rim.has(s) && !is_laid[frame.neighbour_index(index, s)]);
                let known = open.or(rim).complement().or(compiled.puzzle.border().heeded(rim));
                plan.steps.push(Step { cell, query: Query::new(known, rim), open, rim });
            }
        }
        Ok(Arc::new(plan))
    }

    /// The pieces placed before the search starts: the puzzle's hints, and the corner piece that is
    /// pinned to break symmetry.
    fn fixed(&self) -> impl Iterator<Item = Placement> {
        let pin = self.pin.map(|pin| pin.placement(&self.compiled));
        self.compiled.puzzle.hints().iter().copied().chain(pin)
    }

    /// For each cell, the edges that the border rule and the fixed pieces require on its four
    /// sides. A side with no such requirement holds the id of the flat edge as a placeholder.
    pub(super) fn wanted_edges(&self, meter: &mut Meter) -> Result<Vec<[EdgeId; 4]>, Stop> {
        let Compiled { puzzle, ids, .. } = &*self.compiled;
        let mut wanted = Vec::with_capacity(puzzle.size().area());
        for _ in 0..puzzle.size().area() {
            meter.poll(ITEM_STEPS)?;
            wanted.push(ids.flat);
        }
        for fixed in self.fixed() {
            for side in puzzle.frame().rim(fixed.cell()).complement().iter() {
                let cell =
                    puzzle.frame().neighbour_index(puzzle.size().index_of(fixed.cell()), side);
                wanted[cell][side.opposite() as usize] = ids.mate_beside(fixed, side);
            }
        }
        Ok(wanted)
    }

    /// The number of pieces of each type that the search has to place.
    pub(super) fn stock(&self) -> Vec<u32> {
        let mut stock: Vec<_> = self.compiled.types.iter().map(|piece| piece.copies).collect();
        if let Some(pin) = self.pin {
            stock[pin.choice.number()] -= 1;
        }
        stock
    }
}

/// A partial or complete solution: the choices made in the first steps of a plan.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub(super) plan: Arc<Plan>,
    pub(super) choices: Vec<Choice>,
}

impl Path {
    pub(super) fn new(plan: &Arc<Plan>) -> Self {
        Self { plan: plan.clone(), choices: Vec::with_capacity(plan.steps.len()) }
    }

    /// The number of pieces on the board, including those fixed before the search.
    pub(super) fn pieces(&self) -> usize {
        self.plan.compiled.puzzle.frame().area() - self.plan.steps.len() + self.choices.len()
    }

    /// Whichever of the two `paths` places more pieces.
    pub(super) fn fullest(paths: [Option<&Self>; 2]) -> Option<&Self> {
        paths.into_iter().flatten().max_by_key(|path| path.pieces())
    }

    pub(super) fn layout(&self) -> Layout {
        let Plan { compiled, steps, pin } = &*self.plan;
        let mut layout = Layout::new(&compiled.puzzle);
        let mut unlaid = Unlaid::all(compiled);
        let cells = steps.iter().map(|step| compiled.puzzle.size().cell_at(step.cell as usize));
        let pin = pin.map(|pin| (pin.cell, pin.choice));
        for (cell, choice) in pin.into_iter().chain(cells.zip(self.choices.iter().copied())) {
            layout.lay(unlaid.take(cell, choice));
        }
        layout
    }
}
