//! Why a puzzle has no solution.

use std::fmt;

use super::edge::{Edge, EdgeKind};
use super::piece::{PieceKind, Placement};
use crate::Size;

/// Why a puzzle has no solution. The message says it in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Impossible {
    /// There are more or fewer pieces than cells.
    PieceCount {
        /// How many pieces there are.
        pieces: usize,
        /// The frame, given or inferred.
        size: Size,
    },
    /// The frame needs another number of corner, border or interior pieces.
    KindCount {
        /// Which of them.
        kind: PieceKind,
        /// How many there are.
        found: usize,
        /// How many the frame needs.
        needed: usize,
    },
    /// No cell is left that suits the flat edges of a piece.
    NoCell {
        /// The number of the piece.
        piece: usize,
    },
    /// The rim needs another number of flat edges; without turns, on one of its sides.
    FlatCount {
        /// How many there are.
        found: usize,
        /// How many the rim needs.
        needed: usize,
    },
    /// An edge and its mate cannot be paired off.
    Unpaired {
        /// The edge; of a tab and a blank, the tab.
        edge: Edge,
        /// How often it has to lie inside the frame.
        count: usize,
        /// How often its mate has to; for a colour, the same odd number.
        mates: usize,
    },
    /// Without turns, an edge faces one way more often than its mate faces the other.
    Unopposed {
        /// The edge.
        edge: Edge,
    },
    /// Among the joins between the pieces of the rim, an edge cannot be paired off.
    UnpairedOnRim {
        /// The edge.
        edge: Edge,
    },
    /// More edges lack a mate than a free rim has room for.
    RimTooShort {
        /// How many edges lack a mate.
        unpaired: usize,
        /// How many edges lie on the rim.
        room: usize,
    },
    /// A hint breaks the border rule, or does not fit the hint beside it.
    Hint {
        /// The hint at fault.
        hint: Placement,
    },
    /// Counting shows no fault, but the search tried everything.
    Exhausted,
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PieceCount { pieces, size } => {
                let (cells, gap) = (size.area(), size.area().abs_diff(pieces));
                let fault = if pieces < cells { "missing" } else { "spare" };
                write!(f, "{} {fault}: a {size} frame holds {cells}", counted(gap, "piece"))?;
                write!(f, ", and the list has {pieces}")
            }
            Self::KindCount { kind, found, needed } => {
                let needed = counted(needed, &format!("{kind} piece"));
                write!(f, "the frame needs {needed}, and the list has {found}")
            }
            Self::NoCell { piece } => {
                write!(f, "no cell is left that suits the flat edges of piece {piece}")
            }
            Self::FlatCount { found, needed } => {
                let needed = counted(needed, "flat edge");
                write!(f, "the rim needs {needed} where the pieces have {found}")
            }
            Self::Unpaired { edge, count, mates } => write_unpaired(f, edge, count, mates),
            Self::Unopposed { edge } => {
                write!(f, "without turns, not every edge of {edge} has a mate that faces it")
            }
            Self::UnpairedOnRim { edge } => {
                write!(f, "the rim cannot close: along it, {edge} is more common than its mate")
            }
            Self::RimTooShort { unpaired, room } => {
                write!(f, "{unpaired} edges have no mate, and the rim has room for {room}")
            }
            Self::Hint { hint } => {
                write!(f, "the hint at {} does not fit the rim or the hint beside it", hint.cell())
            }
            Self::Exhausted => f.write_str("every way of laying the pieces was tried"),
        }
    }
}

impl std::error::Error for Impossible {}

fn write_unpaired(
    f: &mut fmt::Formatter<'_>,
    edge: Edge,
    count: usize,
    mates: usize,
) -> fmt::Result {
    let (number, times) = (edge.number(), counted(count, "time"));
    match edge.kind() {
        EdgeKind::Outer | EdgeKind::Inner => {
            let (tabs, blanks) = (counted(count, "tab"), counted(mates, "blank"));
            write!(f, "shape {number} has {tabs} and {blanks}; it needs as many of each")
        }
        EdgeKind::Colour | EdgeKind::Flat => {
            write!(f, "colour {number} occurs {times}; each inner colour needs an even number")
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
