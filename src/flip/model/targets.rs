//! The targets of a set of rules: the states that meet its goal.

use std::borrow::Cow;

use super::goal::Goal;
use super::grid::Grid;
use super::rules::Ruleset;

impl Ruleset {
    /// Every state that meets the goal.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Cow<'_, Grid>> {
        let has_lights = || (0..self.size().area()).any(|cell| self.has_light(cell));
        let colours = match self.goal() {
            Goal::Uniform if has_lights() => 0..self.colours(),
            Goal::On => 1..2,
            _ => 0..1,
        };
        colours.map(|colour| match self.goal() {
            Goal::Pattern(pattern) => Cow::Borrowed(pattern),
            _ => Cow::Owned(self.all(colour)),
        })
    }

    /// The state in which every light has `colour`.
    pub(crate) fn all(&self, colour: u8) -> Grid {
        let mut grid = Grid::filled(self.size(), colour);
        if let Some(holes) = self.holes() {
            grid.erase(holes);
        }
        grid
    }

    pub(crate) fn is_goal(&self, lights: &Grid) -> bool {
        let colour = match self.goal() {
            Goal::Pattern(pattern) => return lights == pattern,
            Goal::Off => return lights.support().next().is_none(),
            Goal::On => 1,
            Goal::Uniform => lights.support().next().map_or(0, |first| lights.at(first)),
        };
        *lights == self.all(colour)
    }
}
