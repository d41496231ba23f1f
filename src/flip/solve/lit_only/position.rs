//! Lights, and the presses that are owed for them.

use crate::flip::model::kernels::wrap_once;
use crate::flip::model::{Grid, Ruleset};

/// Invariant: the owed presses, in any order, would take the lights to one fixed target.
#[derive(Clone)]
pub(super) struct Position<'a> {
    pub(super) rules: &'a Ruleset,
    pub(super) lights: Grid,
    pub(super) owed: Grid,
    /// The sum of `owed`.
    pub(super) debt: u64,
}

impl<'a> Position<'a> {
    pub(super) fn new(rules: &'a Ruleset, lights: &Grid, owed: &Grid) -> Self {
        Self { rules, lights: lights.clone(), owed: owed.clone(), debt: owed.total() }
    }

    /// Presses `button` fewer times than there are colours, lit or not. Gives how often it was owed
    /// before, and is now.
    #[inline]
    pub(super) fn press(&mut self, button: usize, times: u8) -> [u8; 2] {
        let (colours, before) = (self.rules.colours(), self.owed.at(button));
        let after = wrap_once(before + colours - times, colours);
        self.rules.press(&mut self.lights, button, times);
        self.owed.put(button, after);
        self.debt = self.debt + u64::from(after) - u64::from(before);
        [before, after]
    }
}
