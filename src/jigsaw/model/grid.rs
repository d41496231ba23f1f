//! The text that a layout and an assembly of measured pieces both display as.

use std::fmt;

use super::frame::Frame;
use super::placement::Placement;
use crate::Cell;

/// Writes a row of cells a line: the number of each cell's piece among `pieces`, an arrow to where
/// its top points, or a letter if it is turned over, and a mark or a space. An empty cell is a dot.
pub(crate) fn write_grid(
    f: &mut fmt::Formatter<'_>,
    frame: &Frame,
    pieces: usize,
    at: impl Fn(Cell) -> Option<(Placement, char)>,
) -> fmt::Result {
    let size = frame.size();
    let digits = (pieces - 1).to_string().len();
    let cell = |cell| match at(cell) {
        Some((laid, mark)) => {
            let arrows =
                if laid.is_turned_over() { ['u', 'r', 'd', 'l'] } else { ['^', '>', 'v', '<'] };
            let arrow = arrows[usize::from(laid.turns())];
            format!("{:>digits$}{arrow}{mark} ", laid.piece())
        }
        None => format!("{:>digits$}   ", if frame.contains(cell) { "." } else { "" }),
    };
    (0..size.height()).try_for_each(|y| {
        let row: String = (0..size.width()).map(|x| cell(Cell::new(x, y))).collect();
        write!(f, "{}{}", if y == 0 { "" } else { "\n" }, row.trim_end())
    })
}
