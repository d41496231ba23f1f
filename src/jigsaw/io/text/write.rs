//! Writes puzzles as piece lists, and layouts as pictures in text.

use std::fmt;

use crate::Cell;
use crate::jigsaw::model::{Edge, EdgeKind, Layout, Puzzle, Side};

fn has_edge(puzzle: &Puzzle, kind: EdgeKind) -> bool {
    puzzle.pieces().iter().any(|piece| piece.edges().map(Edge::kind).contains(&kind))
}

/// The piece list, with every rule spelt out.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.size().width(), self.size().height())?;
        write!(f, "border {}", self.border())?;
        if !self.allows_turns() {
            write!(f, "\nno-turns")?;
        }
        let has_blanks = has_edge(self, EdgeKind::Inner);
        let is_typed = has_blanks || has_edge(self, EdgeKind::Outer);
        if is_typed && !has_blanks {
            write!(f, "\ntyped")?;
        }
        for piece in self.pieces() {
            for (edge, gap) in piece.edges().into_iter().zip(["\n", " ", " ", " "]) {
                let mark = if is_typed && edge.kind() == EdgeKind::Colour { "=" } else { "" };
                write!(f, "{gap}{mark}{}", edge.signed())?;
            }
        }
        self.hints().iter().try_for_each(|hint| {
            let (x, y) = hint.cell().into();
            write!(f, "\nhint {x} {y} {} {}", hint.piece(), hint.turns())
        })
    }
}

/// A row of the frame a line. Each cell is its piece's number and an arrow to where the piece's
/// top now points, or a dot if empty. `!` follows a piece with a join that does not fit.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = (self.puzzle().pieces().len() - 1).to_string().len();
        for y in 0..self.size().height() {
            // The gap after a cell is owed until another follows, so that no line ends in spaces.
            let mut gap = if y == 0 { "" } else { "\n" };
            for x in 0..self.size().width() {
                f.write_str(gap)?;
                gap = self.write_cell(f, Cell::new(x, y), digits)?;
            }
        }
        Ok(())
    }
}

impl Layout {
    /// Returns the spaces that bring the cell up to its full width.
    fn write_cell(
        &self,
        f: &mut fmt::Formatter<'_>,
        cell: Cell,
        digits: usize,
    ) -> Result<&'static str, fmt::Error> {
        let Some(placement) = self.get(cell) else {
            return write!(f, "{:>digits$}", ".").map(|()| "   ");
        };
        let arrow = ['^', '>', 'v', '<'][Side::Top.turned(placement.turns()) as usize];
        write!(f, "{:>digits$}{arrow}", placement.piece())?;
        if self.joins_around(placement).all(|fits| fits) {
            Ok("  ")
        } else {
            f.write_str("!").map(|()| " ")
        }
    }
}
