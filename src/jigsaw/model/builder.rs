//! The checked way to make a puzzle.

use std::collections::BTreeSet;
use std::sync::Arc;

use bitvec::bitvec;

use super::border::Border;
use super::edge::Edge;
use super::frame::Frame;
use super::infer_size::{nearest_rectangle, nearest_square};
use super::mirrors::Mirrors;
use super::orientation::{Orientation, Orientations};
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
    /// It counts only while it has that size.
    pub(crate) frame: Option<Frame>,
    pub(crate) border: Option<Border>,
    pub(crate) turns: Option<bool>,
    pub(crate) two_sided: Option<bool>,
    pub(crate) mirrors: BTreeSet<[Edge; 2]>,
    pub(crate) hints: Vec<Placement>,
    /// How a text spells the flat edge, if not as 0.
    pub(crate) flat: Option<String>,
}

impl PuzzleBuilder {
    /// Makes the frame a rectangle. By default it is the one that the pieces come nearest to filling: by their
    /// flat edges under [`Border::Flat`], and otherwise a square. It is then at least as wide as
    /// high, unless turns are forbidden.
    pub fn size(mut self, size: impl Into<Size>) -> Self {
        (self.size, self.frame) = (Some(size.into()), None);
        self
    }

    /// Sets a frame of any shape, in place of a [size](Self::size).
    pub fn frame(mut self, frame: Frame) -> Self {
        (self.size, self.frame) = (Some(frame.size()), Some(frame));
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

    /// Allows turning pieces over, or forbids it, which is the default. That swaps a piece's left and
    /// right edges, and leaves each edge as it is unless it has a [mirror image](Self::mirror).
    ///
    /// ```
    /// use gridplay::jigsaw::{self, Puzzle};
    ///
    /// let list = "0 1 2 0\n0 0 3 1\n2 4 0 0\n4 0 0 3";
    /// assert!(jigsaw::solve(&list.parse()?).is_unsolvable());
    /// assert!(jigsaw::solve(&Puzzle::builder().two_sided(true).parse(list)?).is_solved());
    /// # Ok::<(), gridplay::jigsaw::ParseError>(())
    /// ```
    pub fn two_sided(mut self, allowed: bool) -> Self {
        self.two_sided = Some(allowed);
        self
    }

    /// Says that `edge` and `image` become each other when a piece is turned over, and so do their
    /// mates. The pieces are then [two-sided](Self::two_sided) by default.
    pub fn mirror(mut self, edge: Edge, image: Edge) -> Self {
        self.mirrors.insert([edge, image]);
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
    /// is out of range, if mirror images contradict each other, or if hints are too many or cannot
    /// be laid.
    pub fn build(self, pieces: impl IntoIterator<Item = Piece>) -> Result<Puzzle, PuzzleError> {
        let mut pieces: Vec<_> = pieces.into_iter().take(Puzzle::MAX_PIECES + 1).collect();
        pieces.shrink_to_fit();
        check_pieces(&pieces)?;
        let has_flats = pieces.iter().any(|piece| piece.kind() != PieceKind::Interior);
        let is_two_sided = self.two_sided.unwrap_or(!self.mirrors.is_empty());
        let orientations = Orientations::new(self.turns.unwrap_or(true), is_two_sided);
        let mirrors = if is_two_sided { check_mirrors(&self.mirrors)? } else { Mirrors::default() };
        let border = self.border.unwrap_or(if has_flats { Border::Flat } else { Border::None });
        let size = self.size.unwrap_or_else(|| match border {
            Border::Flat => nearest_rectangle(&pieces, orientations),
            Border::None | Border::Rim => nearest_square(pieces.len()),
        });
        check_size(size)?;
        let frame =
            self.frame.filter(|frame| frame.size() == size).unwrap_or(Frame::rectangle(size));
        let mut parts = Parts { frame, border, orientations, mirrors, hints: self.hints, pieces };
        parts.hints.sort_unstable();
        parts.hints.dedup();
        check_hints(&parts)?;
        Ok(Puzzle(Arc::new(parts)))
    }
}

fn check_pieces(pieces: &[Piece]) -> Result<(), PuzzleError> {
    if pieces.is_empty() {
        return Err(PuzzleError::NoPieces);
    }
    if pieces.len() > Puzzle::MAX_PIECES {
        return Err(PuzzleError::TooManyPieces);
    }
    match pieces.iter().position(|piece| !piece.edges().into_iter().all(Edge::is_in_range)) {
        Some(piece) => Err(PuzzleError::EdgeOutOfRange { piece }),
        None => Ok(()),
    }
}

fn check_mirrors(pairs: &BTreeSet<[Edge; 2]>) -> Result<Mirrors, PuzzleError> {
    let mirrors = Mirrors::new(pairs).map_err(|edge| PuzzleError::BadMirror { edge })?;
    (mirrors.pairs().count() <= Mirrors::MAX_PAIRS)
        .then_some(mirrors)
        .ok_or(PuzzleError::TooManyMirrors)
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
        if hint.is_turned_over() && !parts.orientations.contains(Orientation::OVER) {
            return Err(PuzzleError::HintTurnedOver { hint });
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
    /// A hint turns its piece over although the pieces are not two-sided.
    #[error("the hint at {} turns its piece over, but the pieces are not two-sided", hint.cell())]
    HintTurnedOver {
        /// The hint at fault.
        hint: Placement,
    },
    /// An edge has two mirror images, or one that is out of range or of another sort: flat, a
    /// colour, or a tab or blank.
    #[error("{edge} needs one mirror image of its own sort, whose mate is the image of its mate")]
    BadMirror {
        /// The edge at fault.
        edge: Edge,
    },
    /// More than a million shapes or colours differ from their mirror images.
    #[error("there are more than the limit of {} mirror images", Mirrors::MAX_PAIRS)]
    TooManyMirrors,
}

impl PuzzleError {
    /// The hint at fault, if one is.
    pub(crate) const fn hint(self) -> Option<Placement> {
        match self {
            Self::HintOutsideFrame { hint, .. }
            | Self::HintWithoutPiece { hint, .. }
            | Self::HintTurned { hint }
            | Self::HintTurnedOver { hint }
            | Self::HintsOverlap { hint } => Some(hint),
            _ => None,
        }
    }
}
