//! The checked way to make a puzzle.

use std::hash::Hash;
use std::sync::Arc;

use bitvec::bitvec;
use foldhash::HashMap;

use super::border::Border;
use super::edge::Edge;
use super::frame::Frame;
use super::infer_size::{nearest_rectangle, nearest_square};
use super::orientation::Orientations;
use super::piece::{Piece, PieceKind};
use super::placement::Placement;
use super::puzzle::{Parts, Puzzle};
use super::side::Side;
use crate::Size;

/// The rules of a [`Puzzle`], waiting for its pieces. What is not set follows from them.
///
/// ```
/// use gridplay::jigsaw::{Border, Piece, Placement, Puzzle};
///
/// let puzzle = Puzzle::builder()
///     .size((2, 1))
///     .border(Border::None)
///     .hint(Placement::new((0, 0), 1, 0))
///     .build([Piece::coloured([1, 2, 3, 4]), Piece::coloured([5, 4, 6, 7])])?;
/// assert_eq!(puzzle.hints().len(), 1);
/// # Ok::<(), gridplay::jigsaw::PuzzleError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PuzzleBuilder {
    pub(crate) size: Option<Size>,
    pub(crate) border: Option<Border>,
    pub(crate) turns: Option<bool>,
    pub(crate) hints: Vec<Placement>,
    /// How a text spells the flat edge, if not as 0.
    pub(crate) flat: Option<String>,
}

impl PuzzleBuilder {
    /// Sets the frame. By default it is the one that the pieces come nearest to filling: by their
    /// flat edges under [`Border::Flat`], and otherwise a square. It is then at least as wide as
    /// high, unless turns are forbidden.
    pub fn size(mut self, size: impl Into<Size>) -> Self {
        self.size = Some(size.into());
        self
    }

    /// Sets the rule for the rim. The default is [`Border::Flat`] if any edge is flat, and
    /// otherwise [`Border::None`].
    pub fn border(mut self, border: Border) -> Self {
        self.border = Some(border);
        self
    }

    /// Allows turning pieces, which is the default, or forbids it.
    pub fn turns(mut self, allowed: bool) -> Self {
        self.turns = Some(allowed);
        self
    }

    /// Fixes a piece in a cell.
    pub fn hint(mut self, hint: Placement) -> Self {
        self.hints.push(hint);
        self
    }

    /// The puzzle of these pieces.
    ///
    /// # Errors
    ///
    /// If there are no pieces or too many, if the frame is empty or too large, if an edge's number
    /// is out of range, or if hints are too many or cannot be laid.
    pub fn build(self, pieces: impl IntoIterator<Item = Piece>) -> Result<Puzzle, PuzzleError> {
        let mut pieces: Vec<_> = pieces.into_iter().take(Puzzle::MAX_PIECES + 1).collect();
        pieces.shrink_to_fit();
        check_pieces(&pieces)?;
        let has_flats = pieces.iter().any(|piece| piece.kind() != PieceKind::Interior);
        let orientations = Orientations::new(self.turns.unwrap_or(true), false);
        let border = self.border.unwrap_or(if has_flats { Border::Flat } else { Border::None });
        let size = self.size.unwrap_or_else(|| match border {
            Border::Flat => nearest_rectangle(&pieces, orientations),
            Border::None | Border::Rim => nearest_square(pieces.len()),
        });
        check_size(size)?;
        let frame = Frame::rectangle(size);
        let mut parts = Parts { frame, border, orientations, hints: self.hints, pieces };
        parts.hints.sort_unstable();
        parts.hints.dedup();
        check_hints(&parts)?;
        Ok(Puzzle(Arc::new(parts)))
    }

    /// The puzzle of pieces with your own type of edge, each clockwise from the top. `mate` names
    /// the one edge that fits an edge, or gives `None` for a flat one.
    ///
    /// An edge that is its own mate becomes a colour, and any other a tab or a blank.
    ///
    /// ```
    /// use gridplay::jigsaw::Puzzle;
    ///
    /// // A capital is an animal's head, and the small letter its tail.
    /// let other_half = |&half: &char| Some((half as u8 ^ 32) as char);
    /// let cards = [['A', 'B', 'c', 'd'], ['a', 'C', 'D', 'b']];
    /// let puzzle = Puzzle::builder().size((2, 1)).build_with_mates(cards, other_half)?;
    /// let [first, second] = [0, 1].map(|card| puzzle.pieces()[card].edges());
    /// assert!(first[1].fits(second[3]));
    /// # Ok::<(), gridplay::jigsaw::PuzzleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an edge is not the mate of its mate, and as for [`build`](Self::build).
    pub fn build_with_mates<E: Eq + Hash>(
        self,
        pieces: impl IntoIterator<Item = [E; 4]>,
        mut mate: impl FnMut(&E) -> Option<E>,
    ) -> Result<Puzzle, PuzzleError> {
        let mut names = Names { known: HashMap::default(), numbers: 0 };
        let mut interned = Vec::new();
        for (piece, own_edges) in pieces.into_iter().take(Puzzle::MAX_PIECES + 1).enumerate() {
            let mut edges = [Edge::FLAT; 4];
            for (side, own) in Side::ALL.into_iter().zip(own_edges) {
                edges[side as usize] =
                    names.intern(own, &mut mate).ok_or(PuzzleError::OneWayMate { piece, side })?;
            }
            interned.push(Piece::new(edges));
        }
        self.build(interned)
    }
}

/// The edges that stand for a user's own.
struct Names<E> {
    known: HashMap<E, Edge>,
    numbers: u32,
}

impl<E: Eq + Hash> Names<E> {
    /// `None` if `own` is not the mate of its mate.
    fn intern(&mut self, own: E, mate: &mut impl FnMut(&E) -> Option<E>) -> Option<Edge> {
        if let Some(&edge) = self.known.get(&own) {
            return Some(edge);
        }
        let Some(other) = mate(&own) else { return Some(Edge::FLAT) };
        if mate(&other)? != own {
            return None;
        }
        self.numbers += 1;
        let edge = if other == own { Edge::colour } else { Edge::outer }(self.numbers);
        self.known.extend([(own, edge), (other, edge.mate())]);
        Some(edge)
    }
}

fn check_pieces(pieces: &[Piece]) -> Result<(), PuzzleError> {
    if pieces.is_empty() {
        return Err(PuzzleError::NoPieces);
    }
    if pieces.len() > Puzzle::MAX_PIECES {
        return Err(PuzzleError::TooManyPieces);
    }
    let in_range = |edge: Edge| i32::try_from(edge.signed()).is_ok();
    match pieces.iter().position(|piece| !piece.edges().into_iter().all(in_range)) {
        Some(piece) => Err(PuzzleError::EdgeOutOfRange { piece }),
        None => Ok(()),
    }
}

pub(crate) fn check_size(size: Size) -> Result<(), PuzzleError> {
    if (1..=Puzzle::MAX_PIECES).contains(&size.area()) {
        Ok(())
    } else {
        Err(PuzzleError::BadSize { size })
    }
}

fn check_hints(parts: &Parts) -> Result<(), PuzzleError> {
    if parts.hints.len() > Puzzle::MAX_HINTS {
        return Err(PuzzleError::TooManyHints);
    }
    let mut is_hinted = bitvec![0; parts.pieces.len()];
    let mut last_cell = None;
    for &hint in &parts.hints {
        if !parts.frame.contains(hint.cell()) {
            return Err(PuzzleError::HintOutsideFrame { hint, size: parts.frame.size() });
        }
        if hint.piece() >= parts.pieces.len() {
            return Err(PuzzleError::HintWithoutPiece { hint, pieces: parts.pieces.len() });
        }
        if !parts.orientations.contains(hint.orientation()) {
            return Err(PuzzleError::HintTurned { hint });
        }
        let same_cell = last_cell.replace(hint.cell()) == Some(hint.cell());
        if is_hinted.replace(hint.piece(), true) || same_cell {
            return Err(PuzzleError::HintsOverlap { hint });
        }
    }
    Ok(())
}

/// Why pieces and rules do not make a [`Puzzle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The list of pieces is empty.
    #[error("there are no pieces")]
    NoPieces,
    /// There are more than [`Puzzle::MAX_PIECES`].
    #[error("there are more than the limit of {} pieces", Puzzle::MAX_PIECES)]
    TooManyPieces,
    /// There are more than [`Puzzle::MAX_HINTS`].
    #[error("there are more than the limit of {} hints", Puzzle::MAX_HINTS)]
    TooManyHints,
    /// The frame has no cell, or more than [`Puzzle::MAX_PIECES`].
    #[error("a frame has 1 to {} cells, so it cannot be {size}", Puzzle::MAX_PIECES)]
    BadSize {
        /// The size asked for.
        size: Size,
    },
    /// A shape or colour is numbered beyond what a piece list can hold.
    #[error("piece {piece} has an edge whose number is beyond 32 signed bits")]
    EdgeOutOfRange {
        /// The piece with that edge.
        piece: usize,
    },
    /// One of your own edges is not the mate of its mate.
    #[error("the {side} edge of piece {piece} is not the mate of its mate")]
    OneWayMate {
        /// The first piece with that edge.
        piece: usize,
        /// Where the edge is.
        side: Side,
    },
    /// A hint's cell is not in the frame.
    #[error("the hint at {} is outside the {size} frame; cells count from 0", hint.cell())]
    HintOutsideFrame {
        /// The hint at fault.
        hint: Placement,
        /// The frame.
        size: Size,
    },
    /// A hint's piece is not in the list.
    #[error("a hint names piece {}, but the {pieces} pieces count from 0", hint.piece())]
    HintWithoutPiece {
        /// The hint at fault.
        hint: Placement,
        /// How many pieces there are.
        pieces: usize,
    },
    /// A hint turns its piece although turns are forbidden.
    #[error("the hint at {} turns its piece, but turns are forbidden", hint.cell())]
    HintTurned {
        /// The hint at fault.
        hint: Placement,
    },
    /// Two different hints have the same cell or the same piece.
    #[error("another hint already has the cell {} or piece {}", hint.cell(), hint.piece())]
    HintsOverlap {
        /// One of the two.
        hint: Placement,
    },
}

impl PuzzleError {
    /// The hint at fault, if one is.
    pub(crate) const fn hint(self) -> Option<Placement> {
        match self {
            Self::HintOutsideFrame { hint, .. }
            | Self::HintWithoutPiece { hint, .. }
            | Self::HintTurned { hint }
            | Self::HintsOverlap { hint } => Some(hint),
            _ => None,
        }
    }
}
