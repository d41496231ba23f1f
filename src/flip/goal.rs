//! What counts as solved.

use std::borrow::Cow;

use super::grid::Grid;
use super::rules::Ruleset;

/// The lights that count as solved. Holes never count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Every light has colour 0.
    #[default]
    Off,
    /// Every light has colour 1.
    On,
    /// All lights have the same colour, whichever it is.
    Uniform,
    /// Each light has its colour in this grid.
    Pattern(Grid),
}

impl Ruleset {
    /// Every state that meets the goal.
    pub(super) fn targets(&self) -> impl Iterator<Item = Cow<'_, Grid>> {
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
    pub(super) fn all(&self, colour: u8) -> Grid {
        let mut grid = Grid::filled(self.size(), colour);
        if let Some(holes) = self.holes() {
            grid.erase(holes);
        }
        grid
    }

    pub(super) fn is_goal(&self, lights: &Grid) -> bool {
        let colour = match self.goal() {
            Goal::Pattern(pattern) => return lights == pattern,
            Goal::Off => return lights.support().next().is_none(),
            Goal::On => 1,
            Goal::Uniform => lights.support().next().map_or(0, |first| lights.at(first)),
        };
        *lights == self.all(colour)
    }
}
