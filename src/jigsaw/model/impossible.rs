//! Why a puzzle has no solution.

use super::edge::Edge;
use super::piece::PieceKind;
use super::placement::Placement;
use crate::{Reason, Size};

/// The reason why a puzzle has no solution. `Display` gives the reason as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Impossible {
    /// The number of pieces differs from the number of cells in a rectangular frame.
    #[error("{}: a {size} frame holds {}, and the list has {pieces}", missing_or_spare(*pieces, size.area()), size.area())]
    PieceCount {
        /// The number of pieces in the puzzle.
        pieces: usize,
        /// The size of the frame, given or inferred.
        size: Size,
    },
    /// The puzzle has too many or too few corner, border or interior pieces for its frame.
    #[error("the frame needs {}, and the list has {found}", plural(*needed, &format!("{kind} piece")))]
    KindCount {
        /// The kind of piece whose count is wrong.
        kind: PieceKind,
        /// The number of pieces of the miscounted kind (corner, border or interior) in the puzzle.
        found: usize,
        /// The number of pieces of the miscounted kind that the frame needs.
        needed: usize,
    },
    /// No cell is left for some piece. Its flat edges must line up with the frame's boundary, and
    /// other pieces use up all the cells where they would.
    #[error("no cell is left that suits the flat edges of piece {piece}")]
    NoCell {
        /// The index, from 0, of the piece for which no cell is left.
        piece: usize,
    },
    /// The pieces have too few flat edges for the frame's boundary. If pieces may not be rotated,
    /// the edges that face in different directions are counted separately.
    #[error("the rim needs {} where the pieces have {found}", plural(*needed, "flat edge"))]
    FlatCount {
        /// The number of flat edges on the pieces.
        found: usize,
        /// The number of flat edges that the frame's boundary needs.
        needed: usize,
    },
    /// The edges of one shape or colour cannot all be paired: a shape has unequal numbers of tabs
    /// and blanks, or a colour occurs an odd number of times.
    #[error("{}", unpaired(*edge, *count, *mates))]
    Unpaired {
        /// The edge whose copies cannot all be paired: a colour or, for a shape, its tab.
        edge: Edge,
        /// The number of times that `edge` occurs on the pieces.
        count: usize,
        /// The number of times that the edge that fits `edge` occurs on the pieces. A colour fits
        /// itself, so for a colour this equals `count`.
        mates: usize,
    },
    /// Pieces may not be rotated, and the edges that face opposite ways do not pair up. For
    /// example, a shape has more tabs that point right than blanks that point left.
    #[error("without turns, not every edge of {edge} has a mate that faces it")]
    Unopposed {
        /// An edge with too few partners that face the opposite way.
        edge: Edge,
    },
    /// The border pieces cannot form a closed ring: on the sides where they touch each other, an
    /// edge occurs more often than its matching edge.
    #[error("the rim cannot close: along it, {edge} is more common than its mate")]
    UnpairedOnRim {
        /// The edge that occurs more often than its matching edge.
        edge: Edge,
    },
    /// Edges that have no matching edge must lie on the frame's boundary, and there are more of
    /// them than the boundary has room for.
    #[error("{unpaired} edges have no mate, and the rim has room for {room}")]
    RimTooShort {
        /// The number of edges that have no matching edge.
        unpaired: usize,
        /// The length of the frame's boundary, in edges.
        room: usize,
    },
    /// A hint (a pre-placed piece) breaks the border rule, or does not match an adjacent hint.
    #[error("the hint at {} does not fit the rim or the hint beside it", hint.cell())]
    Hint {
        /// The pre-placed piece that does not fit the frame's boundary or a pre-placed neighbour.
        hint: Placement,
    },
    /// An exhaustive search found no solution, although the counts of pieces and edges allow one.
    #[error("every way of laying the pieces was tried")]
    Exhausted,
    /// The number of pieces differs from the number of cells in a frame that is not a rectangle.
    #[error("{}: the frame holds {cells}, and the list has {pieces}", missing_or_spare(*pieces, *cells))]
    CellCount {
        /// The number of pieces in the puzzle.
        pieces: usize,
        /// The number of cells in the frame.
        cells: usize,
    },
    /// With two-sided pieces, the copies of an edge and of its mirror image, counted together,
    /// cannot all be paired with matching edges.
    #[error("{edge} and its mirror image cannot all be given a mate")]
    UnpairedMirror {
        /// The edge that, together with its mirror image, cannot be paired.
        edge: Edge,
    },
}

impl Reason for Impossible {
    fn claim(&self) -> String {
        format!("there is no solution: {self}")
    }
}

fn missing_or_spare(pieces: usize, cells: usize) -> String {
    plural(cells.abs_diff(pieces), "piece") + if pieces < cells { " missing" } else { " spare" }
}

fn unpaired(edge: Edge, count: usize, mates: usize) -> String {
    let number = edge.number();
    if edge.mate() == edge {
        let times = plural(count, "time");
        return format!("colour {number} occurs {times}; each inner colour needs an even number");
    }
    let (tabs, blanks) = (plural(count, "tab"), plural(mates, "blank"));
    format!("shape {number} has {tabs} and {blanks}; it needs as many of each")
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
