//! A basis of buttons: one that reaches every solvable board in exactly one way.
//!
//! The other buttons are *idle*. Pressing a button of the basis changes the solution on the basis
//! only there, which is what makes lit-only hints agree from one board to the next.

use super::particular::Particular;
use super::system::{Form, System};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Grid, Stencil};

impl System<'_> {
    /// Modulo a composite number, there may be no basis.
    pub(crate) fn has_basis(self) -> bool {
        matches!(self.rules.colours(), 2 | 3 | 5 | 7) || self.orders().is_empty()
    }

    /// Ones at the buttons that no particular solution presses.
    pub(crate) fn idle_buttons(self) -> Grid {
        let mut idle = Grid::zeros(self.rules.button_size());
        match self.form {
            Form::Classic(classic) => classic.idle_buttons().for_each(|button| idle.put(button, 1)),
            Form::General(general) => {
                // The unknowns of whole rows and columns come after the buttons.
                let buttons =
                    general.idle_buttons().filter(|&b| b < self.rules.button_size().area());
                buttons.for_each(|button| idle.put(button, 1));
            }
            Form::Islands(..) => {
                for (island, system) in self.islands() {
                    system
                        .idle_buttons()
                        .support()
                        .for_each(|b| idle.put(island.buttons[b] as usize, 1));
                }
            }
        }
        idle
    }

    /// Makes each of `solutions` the one on a basis, if there is a basis. Gives the idle buttons.
    pub(crate) fn onto_basis(
        self,
        solutions: &mut [Particular],
        meter: &mut Meter,
    ) -> Result<Grid, Stop> {
        // Elsewhere the particular solutions lie on one already.
        if self.rules.stencil() != Some(&Stencil::RowColumn) || !self.has_basis() {
            return Ok(self.idle_buttons());
        }
        // Gaussian elimination of the quiet patterns, whose pivots become the idle buttons.
        let (mut idle, mut echelon) = (Grid::zeros(self.rules.button_size()), Vec::new());
        for index in 0..self.orders().len() {
            let mut pattern = self.generator(index, meter)?;
            meter.keep(pattern.bytes())?;
            meter.spend(self.nodes_each() + (index * pattern.plane_length()) as u64)?;
            self.reduce(&mut pattern, &echelon);
            let pivot = pattern.support().next().expect("the generators are independent");
            idle.put(pivot, 1);
            echelon.push((pivot, pattern));
        }
        for solution in solutions {
            self.reduce(&mut solution.grid, &echelon);
            solution.presses = solution.grid.total();
        }
        Ok(idle)
    }

    /// Adds patterns of `echelon` to `presses`, until none of their pivots is pressed.
    fn reduce(self, presses: &mut Grid, echelon: &[(usize, Grid)]) {
        let colours = self.rules.colours();
        for &(pivot, ref pattern) in echelon {
            let clears = |times: &u8| {
                (presses.at(pivot) + times * pattern.at(pivot)).is_multiple_of(colours)
            };
            if let Some(times) = (1..colours).find(clears) {
                presses.add(pattern, times, colours);
            }
        }
    }
}
