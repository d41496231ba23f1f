//! Which lights each button reaches.

use super::buttons::Buttons;
use crate::Size;

const CROSS: [(i32, i32); 5] = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [(i32, i32); 5] = [(0, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)];
const KNIGHT: [(i32, i32); 9] =
    [(0, 0), (1, 2), (-1, 2), (1, -2), (-1, -2), (2, 1), (-2, 1), (2, -1), (-2, -1)];

/// What a press changes, the same way at every cell. A cell that is reached twice changes once.
///
/// ```
/// use gridplay::flip::Stencil;
///
/// assert_eq!("row-column".parse(), Ok(Stencil::RowColumn));
/// assert_eq!("0,0 1,0".parse(), Ok(Stencil::Offsets(vec![(0, 0), (1, 0)])));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stencil {
    /// The cell and its four neighbours, as in Lights Out.
    #[default]
    Cross,
    /// The cell and its four diagonal neighbours.
    Diagonal,
    /// The cell and those a knight's move away.
    Knight,
    /// The cell's whole row and column, past any holes.
    RowColumn,
    /// The cells this far to the right and down. The pressed cell changes only if `(0, 0)` is
    /// among them.
    Offsets(Vec<(i32, i32)>),
}

/// The cells that each button reaches, holes included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Wiring {
    /// A stencil as distinct offsets, each smaller than the board's side. On a torus the offsets
    /// are reduced modulo the sides, so none is negative.
    Offsets {
        offsets: Vec<(isize, isize)>,
        wrap: bool,
    },
    RowColumn,
    Listed(Buttons),
}

impl Wiring {
    pub(crate) fn of_stencil(stencil: &Stencil, size: Size, wrap: bool) -> Self {
        let given: &[(i32, i32)] = match stencil {
            Stencil::Cross => &CROSS,
            Stencil::Diagonal => &DIAGONAL,
            Stencil::Knight => &KNIGHT,
            Stencil::RowColumn => return Self::RowColumn,
            Stencil::Offsets(offsets) => offsets,
        };
        let fit = |offset: i32, side: usize| match offset as isize {
            offset if wrap => Some(offset.rem_euclid(side as isize)),
            offset => (offset.unsigned_abs() < side).then_some(offset),
        };
        let mut offsets: Vec<_> = given
            .iter()
            .filter_map(|&(dx, dy)| fit(dx, size.width()).zip(fit(dy, size.height())))
            .collect();
        offsets.sort_unstable();
        offsets.dedup();
        Self::Offsets { offsets, wrap }
    }

    /// Calls `visit` once for each cell that `button` changes, with the cell's index and the number
    /// of colours by which a press advances it.
    #[inline(always)]
    pub(crate) fn reach(&self, size: Size, button: usize, mut visit: impl FnMut(usize, u8)) {
        let (width, height) = (size.width(), size.height());
        let (x, y) = size.cell_at(button).into();
        match self {
            Self::Offsets { offsets, wrap } => {
                let (x_period, y_period) = if *wrap { (width, height) } else { (0, 0) };
                for &(dx, dy) in offsets {
                    let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                    let (x, y) = (x.min(x.wrapping_sub(x_period)), y.min(y.wrapping_sub(y_period)));
                    if x < width && y < height {
                        visit(y * width + x, 1);
                    }
                }
            }
            Self::RowColumn => {
                let column = (0..height).filter(|&row| row != y).map(|row| row * width + x);
                (y * width..(y + 1) * width).chain(column).for_each(|cell| visit(cell, 1));
            }
            Self::Listed(buttons) => {
                buttons.wires(button).for_each(|(cell, step)| visit(cell, step as u8))
            }
        }
    }

    /// An upper bound on the sum, over one button's lights, of the number of colours by which a
    /// press advances each.
    pub(crate) fn widest_reach(&self, size: Size) -> usize {
        match self {
            Self::Offsets { offsets, .. } => offsets.len(),
            Self::RowColumn => size.width() + size.height() - 1,
            Self::Listed(buttons) => buttons.widest(),
        }
    }
}
