//! A state of the lit-only search: the lights, and the presses that are still to be made.

use crate::flip::model::kernels::wrap_once;
use crate::flip::model::{Grid, Ruleset};

/// The lights, and the presses still to be made (`owed`). Invariant: making the owed presses, in
/// any order and ignoring the lit-only rule, would take the lights to one fixed goal state.
#[derive(Clone)]
pub(super) struct Position<'a> {
    pub(super) rules: &'a Ruleset,
    pub(super) lights: Grid,
    pub(super) owed: Grid,
    /// The total number of presses in `owed`.
    pub(super) debt: u64,
}

impl<'a> Position<'a> {
    pub(super) fn new(rules: &'a Ruleset, lights: &Grid, owed: &Grid) -> Self {
        Self { rules, lights: lights.clone(), owed: owed.clone(), debt: owed.total() }
    }

    /// Presses `button`, lit or not, `times` times, which must be less than the number of colours.
    /// Returns the button's entry in `owed` before and after.
    #[inline]
    pub(super) fn press(&mut self, button: usize, times: u8) -> [u8; 2] {
        let colours = self.rules.colours();
        let before = self.owed.at(button);
        let after = wrap_once(before + colours - times, colours);
        self.rules.press(&mut self.lights, button, times);
        self.owed.put(button, after);
        self.debt = self.debt + u64::from(after) - u64::from(before);
        [before, after]
    }
}
