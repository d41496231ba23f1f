//! Why a puzzle has no solution.

use super::edge::Edge;
use super::piece::PieceKind;
use super::placement::Placement;
use crate::{Reason, Size};

/// Why a puzzle has no solution. The message says it in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Impossible {
    /// There are more or fewer pieces than cells.
    #[error("{}: a {size} frame holds {}, and the list has {pieces}", gap(*pieces, size.area()), size.area())]
    PieceCount {
        /// How many pieces there are.
        pieces: usize,
        /// The frame, given or inferred.
        size: Size,
    },
    /// The frame needs another number of corner, border or interior pieces.
    #[error("the frame needs {}, and the list has {found}", counted(*needed, &format!("{kind} piece")))]
    KindCount {
        /// Which of them.
        kind: PieceKind,
        /// How many there are.
        found: usize,
        /// How many the frame needs.
        needed: usize,
    },
    /// No cell is left that suits the flat edges of a piece.
    #[error("no cell is left that suits the flat edges of piece {piece}")]
    NoCell {
        /// The number of the piece.
        piece: usize,
    },
    /// The rim needs another number of flat edges; without turns, on one of its sides.
    #[error("the rim needs {} where the pieces have {found}", counted(*needed, "flat edge"))]
    FlatCount {
        /// How many there are.
        found: usize,
        /// How many the rim needs.
        needed: usize,
    },
    /// An edge and its mate cannot be paired off.
    #[error("{}", unpaired(*edge, *count, *mates))]
    Unpaired {
        /// The edge; of a tab and a blank, the tab.
        edge: Edge,
        /// How often it has to lie inside the frame.
        count: usize,
        /// How often its mate has to; for a colour, the same odd number.
        mates: usize,
    },
    /// Without turns, an edge faces one way more often than its mate faces the other.
    #[error("without turns, not every edge of {edge} has a mate that faces it")]
    Unopposed {
        /// The edge.
        edge: Edge,
    },
    /// Among the joins between the pieces of the rim, an edge cannot be paired off.
    #[error("the rim cannot close: along it, {edge} is more common than its mate")]
    UnpairedOnRim {
        /// The edge.
        edge: Edge,
    },
    /// More edges lack a mate than a free rim has room for.
    #[error("{unpaired} edges have no mate, and the rim has room for {room}")]
    RimTooShort {
        /// How many edges lack a mate.
        unpaired: usize,
        /// How many edges lie on the rim.
        room: usize,
    },
    /// A hint breaks the border rule, or does not fit the hint beside it.
    #[error("the hint at {} does not fit the rim or the hint beside it", hint.cell())]
    Hint {
        /// The hint at fault.
        hint: Placement,
    },
    /// Counting shows no fault, but the search tried everything.
    #[error("every way of laying the pieces was tried")]
    Exhausted,
    /// There are more or fewer pieces than cells in a frame that is no rectangle.
    #[error("{}: the frame holds {cells}, and the list has {pieces}", gap(*pieces, *cells))]
    CellCount {
        /// How many pieces there are.
        pieces: usize,
        /// How many cells.
        cells: usize,
    },
    /// An edge and its mirror image together cannot be paired off with their mates.
    #[error("{edge} and its mirror image cannot all be given a mate")]
    UnpairedMirror {
        /// The edge.
        edge: Edge,
    },
}

impl Reason for Impossible {
    fn claim(&self) -> String {
        format!("there is no solution: {self}")
    }
}

fn gap(pieces: usize, cells: usize) -> String {
    counted(cells.abs_diff(pieces), "piece") + if pieces < cells { " missing" } else { " spare" }
}

fn unpaired(edge: Edge, count: usize, mates: usize) -> String {
    let (number, times) = (edge.number(), counted(count, "time"));
    if edge.mate() == edge {
        return format!("colour {number} occurs {times}; each inner colour needs an even number");
    }
    let (tabs, blanks) = (counted(count, "tab"), counted(mates, "blank"));
    format!("shape {number} has {tabs} and {blanks}; it needs as many of each")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
