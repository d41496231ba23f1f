//! What counts as solved.

use super::grid::Grid;

/// The lights that count as solved. Holes never count.
///
/// ```
/// use gridplay::flip::{self, Board, Goal, Ruleset};
///
/// let rules = Ruleset::builder().goal(Goal::On).build((3, 3))?;
/// let dark = Board::new(&rules, "000/000/000".parse()?)?;
/// assert_eq!(flip::solve(&dark).into_result()?.presses(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
