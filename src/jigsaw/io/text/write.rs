//! The `Display` forms: a puzzle as a piece list, and a layout or board as a grid of piece numbers.

use std::fmt;

use crate::jigsaw::model::{Board, Edge, EdgeKind, Layout, Puzzle, write_grid};

fn has_edge(puzzle: &Puzzle, kind: EdgeKind) -> bool {
    let edges = puzzle.pieces().iter().flat_map(|piece| piece.edges());
    edges.chain(puzzle.0.mirrors.pairs().flatten()).any(|edge| edge.kind() == kind)
}

/// Writes the puzzle as a piece list that parses back to an equal puzzle. The size and the border
/// rule are always stated, so that nothing is left to inference.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.size().width(), self.size().height())?;
        if !self.frame().is_rectangle() {
            writeln!(f, "frame {}", self.frame())?;
        }
        write!(f, "border {}", self.border())?;
        if !self.allows_turns() {
            write!(f, "\nno-turns")?;
        }
        if self.is_two_sided() {
            write!(f, "\ntwo-sided")?;
        }
        let has_blanks = has_edge(self, EdgeKind::Inner);
        let is_typed = has_blanks || has_edge(self, EdgeKind::Outer);
        if is_typed && !has_blanks {
            write!(f, "\ntyped")?;
        }
        let mut line = |start, edges: &[Edge]| {
            edges.iter().zip([start, " ", " ", " "]).try_for_each(|(edge, gap)| {
                let mark = if is_typed && edge.kind() == EdgeKind::Colour { "=" } else { "" };
                write!(f, "{gap}{mark}{}", edge.signed())
            })
        };
        self.0.mirrors.pairs().try_for_each(|pair| line("\nmirror ", &pair))?;
        self.pieces().iter().try_for_each(|piece| line("\n", &piece.edges()))?;
        self.hints().iter().try_for_each(|hint| {
            let (x, y) = hint.cell().into();
            let over = if hint.is_turned_over() { " 1" } else { "" };
            write!(f, "\nhint {x} {y} {} {}{over}", hint.piece(), hint.turns())
        })
    }
}

/// Writes one line for each row of the frame. A cell shows its piece's number and an arrow to where
/// the piece's top now points, or a dot if it is empty. A flipped piece has `u`, `r`, `d` or `l` in
/// place of the arrow. `!` follows a piece that does not match one of its neighbours.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marked = |laid| (laid, if self.fits_neighbours(laid) { ' ' } else { '!' });
        let puzzle = self.puzzle();
        write_grid(f, puzzle.frame(), puzzle.pieces().len(), |cell| self.get(cell).map(marked))
    }
}

/// Writes the board as a grid of piece numbers, in the same form as a [`Layout`].
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}
