//! The symmetry group of a set of rules, and canonical forms under it.

use std::cmp::Ordering;

use crate::core::meter::Meter;
use crate::flip::model::{Goal, Grid, Ruleset};
use crate::{Cell, Size, Stop};

/// An isometry of the board: a rotation or reflection, followed on a torus by a translation.
#[derive(Clone, Copy, Debug)]
struct Isometry {
    /// An element of the dihedral group of the square. Bit 0 swaps the axes, bit 1 flips left and
    /// right, and bit 2 flips top and bottom.
    dihedral: u8,
    shift: Cell,
}

impl Isometry {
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

    fn preserves(self, grid: &Grid) -> bool {
        grid.support().all(|cell| grid.at(self.image(grid.size(), cell)) == grid.at(cell))
    }
}

/// The symmetry group of a ruleset: the isometries that preserve the wiring, the holes and the
/// goal. With `Goal::Uniform`, unless the rules are lit-only, advancing every light by the same
/// amount is a symmetry too.
#[derive(Clone, Debug)]
pub(super) struct Symmetries {
    isometries: Vec<Isometry>,
    recolourings: u8,
}

impl Symmetries {
    pub(super) fn of(rules: &Ruleset, meter: &mut Meter) -> Result<Self, Stop> {
        let size = rules.size();
        let pattern = if let Goal::Pattern(pattern) = rules.goal() { Some(pattern) } else { None };
        let in_place = |dihedral| Isometry { dihedral, shift: Cell::default() };
        let wiring = moved_wiring(rules, in_place(0), meter)?;
        let mut isometries = Vec::new();
        for dihedral in (0..8).filter(|bits| bits & 1 == 0 || size.width() == size.height()) {
            // On a torus, every translation preserves the wiring. So only the rotation or
            // reflection is checked here.
            if meter.scoped(|meter| moved_wiring(rules, in_place(dihedral), meter))? != wiring {
                continue;
            }
            for shift in size.cells().take(if rules.wraps() { size.area() } else { 1 }) {
                let isometry = Isometry { dihedral, shift };
                meter.poll(size.area())?;
                if rules.holes().into_iter().chain(pattern).all(|grid| isometry.preserves(grid)) {
                    meter.reserve(&mut isometries, 1)?;
                    isometries.push(isometry);
                }
            }
        }
        let recolours = *rules.goal() == Goal::Uniform && !rules.is_lit_only();
        Ok(Self { isometries, recolourings: if recolours { rules.colours() } else { 1 } })
    }

    /// The canonical form of `lights`, which is the lexicographically greatest of its images under
    /// the symmetries, and the number of distinct images (the size of its orbit).
    pub(super) fn canonical(
        &self,
        rules: &Ruleset,
        lights: &Grid,
        meter: &mut Meter,
    ) -> Result<(Grid, u64), Stop> {
        let size = rules.size();
        let image = |(isometry, advance): (Isometry, u8)| {
            (0..size.area()).map(move |cell| {
                let advance = if rules.has_light(cell) { advance } else { 0 };
                (lights.at(isometry.image(size, cell)) + advance) % rules.colours()
            })
        };
        let mut greatest = (self.isometries[0], 0);
        let mut order = 0;
        let mut ties = 0;
        for symmetry in
            self.isometries.iter().flat_map(|&m| (0..self.recolourings).map(move |a| (m, a)))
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
        // By the orbit-stabiliser theorem, the orbit's size is the group's order over the
        // stabiliser's.
        Ok((canonical, order / ties))
    }
}

/// The wiring transformed by `isometry`, in a sorted form so that two wirings can be compared. For
/// each button it lists the cells reached, holes included, each with the amount by which a press
/// advances it. If only lit cells can be pressed, a button's position matters too, so its own cell
/// is added with the amount 0.
fn moved_wiring(
    rules: &Ruleset,
    isometry: Isometry,
    meter: &mut Meter,
) -> Result<Vec<Vec<(usize, u8)>>, Stop> {
    let size = rules.size();
    let mut buttons = Vec::new();
    for button in 0..rules.button_size().area() {
        let wire = |cell, step| (isometry.image(size, cell), step);
        let mut wires = Vec::from_iter(rules.is_lit_only().then(|| wire(button, 0)));
        rules.wiring().reach(size, button, |cell, step| wires.push(wire(cell, step)));
        wires.sort_unstable();
        meter.spend(32 + 16 * wires.len() as u64)?;
        meter.charge(wires.capacity() * size_of::<(usize, u8)>())?;
        meter.reserve(&mut buttons, 1)?;
        buttons.push(wires);
    }
    buttons.sort_unstable();
    Ok(buttons)
}
