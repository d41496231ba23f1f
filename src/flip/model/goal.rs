//! What counts as solved.

use super::grid::Grid;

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
