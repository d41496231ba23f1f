//! Writes puzzles as piece lists, and layouts as pictures in text.

use std::fmt;

use crate::jigsaw::model::{Board, Edge, EdgeKind, Layout, Puzzle, write_grid};

fn has_edge(puzzle: &Puzzle, kind: EdgeKind) -> bool {
    let edges = puzzle.pieces().iter().flat_map(|piece| piece.edges());
    edges.chain(puzzle.0.mirrors.pairs().flatten()).any(|edge| edge.kind() == kind)
}

/// The piece list, with every rule spelt out.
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
            let ((x, y), over) =
                (hint.cell().into(), if hint.is_turned_over() { " 1" } else { "" });
            write!(f, "\nhint {x} {y} {} {}{over}", hint.piece(), hint.turns())
        })
    }
}

/// A row of the frame a line. Each cell is its piece's number and an arrow to where the piece's
/// top now points, or a dot if empty. A piece that is turned over has `u`, `r`, `d` or `l` for
/// its arrow. `!` follows a piece with a join that does not fit.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marked = |laid| (laid, if self.fits_neighbours(laid) { ' ' } else { '!' });
        write_grid(f, self.puzzle().frame(), self.puzzle().pieces().len(), |cell| {
            self.get(cell).map(marked)
        })
    }
}

/// As a [`Layout`] displays.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}
