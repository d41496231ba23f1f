//! Writes puzzles as piece lists, and layouts as pictures in text.

use std::fmt;

use crate::jigsaw::model::{Board, Edge, EdgeKind, Layout, Puzzle, write_grid};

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
        let marked = |laid| (laid, if self.fits_neighbours(laid) { ' ' } else { '!' });
        write_grid(f, self.size(), self.puzzle().pieces().len(), |cell| self.get(cell).map(marked))
    }
}

/// As a [`Layout`] displays.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}
