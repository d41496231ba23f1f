//! The presses that solve a board.

use std::iter;

use super::board::Board;
use super::bounds::MAX_COLOURS;
use super::grid::Grid;
use super::rules::Ruleset;
use crate::Cell;

/// The presses that solve a board.
///
/// `Display` draws how often to press each button, with a dot for never.
///
/// ```
/// use gridplay::flip::{self, Board};
///
/// let mut board: Board = "110/101/011".parse()?;
/// let solution = flip::solve(&board).solved().expect("every 3x3 board has a solution");
/// assert_eq!(solution.to_string(), "1..\n...\n..1");
/// for button in solution.moves() {
///     board.press(button)?;
/// }
/// assert!(board.is_solved());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Solution"))]
pub struct Solution {
    grid: Grid,
    #[cfg_attr(feature = "serde", serde(skip))]
    presses: u64,
    /// The presses in order. It is stored only if the rules let only lit cells be pressed, since
    /// the order then matters.
    order: Option<Box<[Cell]>>,
    #[cfg_attr(feature = "serde", serde(rename = "optimal"))]
    is_optimal: bool,
}

impl Solution {
    /// The number of presses.
    pub const fn presses(&self) -> u64 {
        self.presses
    }

    /// Whether it is proved that no solution has fewer presses.
    pub const fn is_optimal(&self) -> bool {
        self.is_optimal
    }

    /// How often to press each button. Under lit-only rules a button may be needed again and
    /// again, and a 9 stands for nine times or more.
    pub const fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Each press, in an order that the rules allow.
    pub fn moves(&self) -> impl Iterator<Item = Cell> + '_ {
        let by_rows = self.order.is_none().then(|| {
            self.grid.non_zero().flat_map(|(cell, times)| iter::repeat_n(cell, times.into()))
        });
        self.order.iter().flatten().copied().chain(by_rows.into_iter().flatten())
    }

    /// Whether the presses are legal on `board` and lead to its goal.
    pub fn solves(&self, board: &Board) -> bool {
        let mut board = board.clone();
        self.grid.size() == board.rules().button_size()
            && self.moves().all(|button| board.press(button).is_ok())
            && board.is_solved()
    }

    pub(crate) fn new(grid: Grid, is_optimal: bool) -> Self {
        let presses = grid.total();
        Self::counted(grid, presses, is_optimal)
    }

    /// As [`new`](Self::new), where the caller already knows `presses`, the sum of the grid's
    /// digits.
    #[inline]
    pub(crate) const fn counted(grid: Grid, presses: u64, is_optimal: bool) -> Self {
        Self { grid, presses, order: None, is_optimal }
    }

    /// The solution that presses `buttons` in sequence. The order is stored only under lit-only
    /// rules.
    pub(crate) fn in_order(rules: &Ruleset, buttons: &[usize], is_optimal: bool) -> Self {
        let size = rules.button_size();
        let order = rules.is_lit_only().then(|| buttons.iter().map(|&b| size.cell_at(b)).collect());
        let grid = tally(Grid::zeros(size), buttons.iter().copied());
        Self { grid, presses: buttons.len() as u64, order, is_optimal }
    }
}

/// Adds one to the digit of each of `buttons` in `grid`, saturating at 9.
fn tally(mut grid: Grid, buttons: impl Iterator<Item = usize>) -> Grid {
    for button in buttons {
        grid.put(button, (grid.at(button) + 1).min(MAX_COLOURS - 1));
    }
    grid
}

#[cfg(feature = "serde")]
mod stored {
    use super::{Cell, Grid, tally};

    /// A deserialised solution, before its presses are counted and their order is checked.
    #[derive(serde::Deserialize)]
    pub(crate) struct Solution {
        grid: Grid,
        order: Option<Box<[Cell]>>,
        optimal: bool,
    }

    impl TryFrom<Solution> for super::Solution {
        type Error = &'static str;

        fn try_from(Solution { grid, order, optimal }: Solution) -> Result<Self, Self::Error> {
            let Some(order) = order else { return Ok(Self::new(grid, optimal)) };
            let size = grid.size();
            let buttons = order.iter().map(|&cell| size.index_of(cell));
            if !order.iter().all(|&cell| size.contains(cell))
                || tally(Grid::zeros(size), buttons) != grid
            {
                return Err("the order of a solution must hold the presses of its grid");
            }
            Ok(Self { grid, presses: order.len() as u64, order: Some(order), is_optimal: optimal })
        }
    }
}
