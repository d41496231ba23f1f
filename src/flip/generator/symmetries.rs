//! The symmetry group of a set of rules, and canonical forms under it.

use std::cmp::Ordering;

use crate::core::meter::Meter;
use crate::flip::model::{Goal, Grid, Ruleset};
use crate::{Cell, Size, Stop};

/// A turn or mirror image of the board, and on a torus a shift after it.
#[derive(Clone, Copy, Debug)]
struct Motion {
    /// The bits swap the axes, flip left and right, and flip top and bottom.
    dihedral: u8,
    shift: Cell,
}

impl Motion {
    #[inline]
    fn image(self, size: Size, index: usize) -> usize {
        let (x, y) = size.cell_at(index).into();
        let (x, y) = if self.dihedral & 1 == 0 { (x, y) } else { (y, x) };
        let x = if self.dihedral & 2 == 0 { x } else { size.width() - 1 - x };
        let y = if self.dihedral & 4 == 0 { y } else { size.height() - 1 - y };
        size.index_of(Cell::new(
            (x + self.shift.x()) % size.width(),
            (y + self.shift.y()) % size.height(),
        ))
    }

    fn keeps(self, grid: &Grid) -> bool {
        grid.support().all(|cell| grid.at(self.image(grid.size(), cell)) == grid.at(cell))
    }
}

/// The motions that keep the wiring, the holes and the goal. Where any one colour will do and any
/// cell can be pressed, advancing all lights alike is a symmetry too.
#[derive(Clone, Debug)]
pub(super) struct Symmetries {
    motions: Vec<Motion>,
    recolourings: u8,
}

impl Symmetries {
    pub(super) fn of(rules: &Ruleset, meter: &mut Meter) -> Result<Self, Stop> {
        let size = rules.size();
        let pattern = if let Goal::Pattern(pattern) = rules.goal() { Some(pattern) } else { None };
        let in_place = |dihedral| Motion { dihedral, shift: Cell::default() };
        let (wiring, mut motions) = (moved_wiring(rules, in_place(0), meter)?, Vec::new());
        for dihedral in (0..8).filter(|bits| bits & 1 == 0 || size.width() == size.height()) {
            // A shift of a torus keeps any stencil.
            if meter.scoped(|meter| moved_wiring(rules, in_place(dihedral), meter))? != wiring {
                continue;
            }
            for shift in size.cells().take(if rules.wraps() { size.area() } else { 1 }) {
                let motion = Motion { dihedral, shift };
                meter.poll(size.area())?;
                if rules.holes().into_iter().chain(pattern).all(|grid| motion.keeps(grid)) {
                    meter.reserve(&mut motions, 1)?;
                    motions.push(motion);
                }
            }
        }
        let recolours = *rules.goal() == Goal::Uniform && !rules.is_lit_only();
        Ok(Self { motions, recolourings: if recolours { rules.colours() } else { 1 } })
    }

    /// The greatest image of `lights` in reading order, and how many different images there are.
    pub(super) fn canonical(
        &self,
        rules: &Ruleset,
        lights: &Grid,
        meter: &mut Meter,
    ) -> Result<(Grid, u64), Stop> {
        let size = rules.size();
        let image = |(motion, advance): (Motion, u8)| {
            (0..size.area()).map(move |cell| {
                let advance = if rules.has_light(cell) { advance } else { 0 };
                (lights.at(motion.image(size, cell)) + advance) % rules.colours()
            })
        };
        let (mut greatest, mut order, mut ties) = ((self.motions[0], 0), 0, 0);
        for symmetry in
            self.motions.iter().flat_map(|&m| (0..self.recolourings).map(move |a| (m, a)))
        {
            let mut compared = 0;
            match image(symmetry).inspect(|_| compared += 1).cmp(image(greatest)) {
                Ordering::Greater => (greatest, ties) = (symmetry, 1),
                Ordering::Equal => ties += 1,
                Ordering::Less => {}
            }
            order += 1;
            meter.spend(8 * compared)?;
        }
        let mut canonical = Grid::zeros(size);
        image(greatest).enumerate().for_each(|(cell, colour)| canonical.put(cell, colour));
        // By the orbit-stabiliser theorem.
        Ok((canonical, order / ties))
    }
}

/// The wires of each button after `motion`, holes included, all sorted. Under lit-only rules a
/// button's own cell counts too, as a wire of step 0.
fn moved_wiring(
    rules: &Ruleset,
    motion: Motion,
    meter: &mut Meter,
) -> Result<Vec<Vec<(usize, u8)>>, Stop> {
    let (size, mut buttons) = (rules.size(), Vec::new());
    for button in 0..rules.button_size().area() {
        let mut wires =
            Vec::from_iter(rules.is_lit_only().then(|| (motion.image(size, button), 0)));
        rules
            .wiring()
            .reach(size, button, |cell, step| wires.push((motion.image(size, cell), step)));
        wires.sort_unstable();
        meter.spend(32 + 16 * wires.len() as u64)?;
        meter.keep(wires.capacity() * size_of::<(usize, u8)>())?;
        meter.reserve(&mut buttons, 1)?;
        buttons.push(wires);
    }
    buttons.sort_unstable();
    Ok(buttons)
}
