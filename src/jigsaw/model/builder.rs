//! Builds a puzzle: validates the pieces, rules and hints, and infers the rules that are not given.

use std::collections::BTreeSet;
use std::sync::Arc;

use bitvec::bitvec;

use super::border::Border;
use super::edge::{Edge, Mirrors};
use super::frame::Frame;
use super::orientation::{Orientation, Orientations};
use super::piece::{Piece, PieceKind};
use super::placement::Placement;
use super::puzzle::{Parts, Puzzle};
use super::side::Side;
use super::sides::Sides;
use crate::Size;

/// Collects the rules of a [`Puzzle`]. Rules that are left unset are inferred from the pieces when
/// the puzzle is built.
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
    pub(crate) frame: Option<Frame>,
    pub(crate) border: Option<Border>,
    pub(crate) turns: Option<bool>,
    pub(crate) two_sided: Option<bool>,
    pub(crate) mirrors: BTreeSet<[Edge; 2]>,
    pub(crate) hints: Vec<Placement>,
    /// The token that stands for a flat edge when a list of pieces is parsed from text. `None`
    /// means the default, `0` or `flat`.
    pub(crate) flat: Option<String>,
}

impl PuzzleBuilder {
    /// Makes the frame a rectangle of `size`.
    ///
    /// By default the size is inferred. Under [`Border::Flat`] it is the rectangle that best suits
    /// the pieces' flat edges, which is at least as wide as high unless turns are forbidden. Under
    /// the other border rules it is the square whose area is nearest to the number of pieces.
    pub fn size(self, size: impl Into<Size>) -> Self {
        self.frame(Frame::rectangle(size.into()))
    }

    /// Sets a frame of any shape, in place of a [size](Self::size).
    pub fn frame(mut self, frame: Frame) -> Self {
        self.frame = Some(frame);
        self
    }

    /// Sets the rule for where flat edges may lie. The default is [`Border::Flat`] if any edge is
    /// flat, and otherwise [`Border::None`].
    pub fn border(mut self, border: Border) -> Self {
        self.border = Some(border);
        self
    }

    /// Sets whether pieces may be rotated by quarter turns. By default they may.
    pub fn turns(mut self, allowed: bool) -> Self {
        self.turns = Some(allowed);
        self
    }

    /// Sets whether pieces may be flipped face down. By default they may not. Flipping swaps a
    /// piece's left and right edges, and replaces each edge by its [mirror image](Self::mirror), if
    /// it has one.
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

    /// Declares `edge` and `image` to be mirror images: each becomes the other when its piece is
    /// flipped. The same then holds for the two edges that fit them. Declaring a mirror image makes
    /// the pieces [two-sided](Self::two_sided) by default.
    pub fn mirror(mut self, edge: Edge, image: Edge) -> Self {
        self.mirrors.insert([edge, image]);
        self
    }

    /// Adds a hint: a piece that is fixed in a cell in every layout of the puzzle.
    pub fn hint(mut self, hint: Placement) -> Self {
        self.hints.push(hint);
        self
    }

    /// Builds the puzzle of `pieces` under these rules.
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
        let frame = self.frame.unwrap_or_else(|| match border {
            Border::Flat => Frame::rectangle(nearest_rectangle(&pieces, orientations)),
            Border::None | Border::Rim => Frame::rectangle(nearest_square(pieces.len())),
        });
        check_size(frame.size())?;
        let mut parts = Parts { frame, border, orientations, mirrors, hints: self.hints, pieces };
        parts.hints.sort_unstable();
        parts.hints.dedup();
        check_hints(&parts)?;
        Ok(Puzzle(Arc::new(parts)))
    }
}

/// Infers the frame's size from the pieces' flat edges: the rectangle whose numbers of corner,
/// border and interior cells best match `pieces`, some of which may be missing or spare. If pieces
/// may be rotated, the rectangle is at least as wide as high.
fn nearest_rectangle(pieces: &[Piece], orientations: Orientations) -> Size {
    let found = Sides::histogram(pieces.iter().map(|piece| piece.flat_sides()));
    let found = Sides::by_class(found, orientations);
    let flats: usize = Sides::every_set().zip(found).map(|(set, count)| set.len() * count).sum();
    // A size is ranked by how many pieces would have to be added, removed or replaced to fill it. A
    // tie goes to the larger frame, since pieces are lost more often than gained.
    let mismatch = |size: Size| {
        let needed = Sides::by_class(Frame::rectangle(size).cells_by_rim(), orientations);
        let usable: usize = found.iter().zip(needed).map(|(&has, needs)| has.min(needs)).sum();
        (size.area().max(pieces.len()) - usable, pieces.len().cmp(&size.area()))
    };
    // For each height, try the widths implied by the area (the number of pieces) and by the
    // perimeter (the number of flat edges).
    let landscape = (1..=pieces.len().isqrt() + 1).flat_map(|height| {
        let by_area = pieces.len() / height;
        let by_rim = (flats / 2).saturating_sub(height);
        [by_area, by_area + 1, by_rim, by_rim + 1].map(|w| Size::new(w.max(height), height))
    });
    let quarter_turn = Orientation::new(1, false);
    let portrait = landscape.clone().filter(|_| !orientations.contains(quarter_turn));
    landscape
        .chain(portrait.map(|size| quarter_turn.size(size)))
        .filter(|size| size.area() <= Puzzle::MAX_PIECES)
        .min_by_key(|&size| mismatch(size))
        .unwrap_or(Size::new(1, 1))
}

/// The square whose area is nearest to the number of `pieces`.
fn nearest_square(pieces: usize) -> Size {
    let below = pieces.isqrt();
    let side = below + usize::from(pieces - below * below > below);
    Size::new(side, side)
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

/// The reason why a list of pieces and its rules do not make a valid [`Puzzle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The puzzle's list of pieces is empty.
    #[error("there are no pieces")]
    NoPieces,
    /// The list has more than [`Puzzle::MAX_PIECES`] pieces.
    #[error("there are more than the limit of {} pieces", Puzzle::MAX_PIECES)]
    TooManyPieces,
    /// The puzzle has more than [`Puzzle::MAX_HINTS`] hints.
    #[error("there are more than the limit of {} hints", Puzzle::MAX_HINTS)]
    TooManyHints,
    /// The frame has no cells, or more than [`Puzzle::MAX_PIECES`] cells.
    #[error("a frame has 1 to {} cells, so it cannot be {size}", Puzzle::MAX_PIECES)]
    BadSize {
        /// The frame size that was asked for.
        size: Size,
    },
    /// The number of a shape or colour does not fit in an `i32`, as the text format requires.
    #[error("piece {piece} has an edge whose number is beyond 32 signed bits")]
    EdgeOutOfRange {
        /// The index of the first piece with an edge whose number is out of range.
        piece: usize,
    },
    /// The `mate` function for your own edge type is not symmetric: applied twice to an edge, it
    /// does not give that edge back.
    #[error("the {side} edge of piece {piece} is not the mate of its mate")]
    OneWayMate {
        /// The index of the first piece that has an offending edge: one that the `mate` function,
        /// applied twice, does not give back.
        piece: usize,
        /// The side of the piece that has the offending edge.
        side: Side,
    },
    /// The cell of a hint (a pre-placed piece) is not in the frame.
    #[error("the hint at {} is outside the {size} frame; cells count from 0", hint.cell())]
    HintOutsideFrame {
        /// The pre-placed piece whose cell is outside the frame.
        hint: Placement,
        /// The size of the frame.
        size: Size,
    },
    /// A hint (a pre-placed piece) names a piece number that the puzzle does not have.
    #[error("a hint names piece {}, but the {pieces} pieces count from 0", hint.piece())]
    HintWithoutPiece {
        /// The pre-placed piece whose number is out of range.
        hint: Placement,
        /// The number of pieces in the puzzle.
        pieces: usize,
    },
    /// A hint (a pre-placed piece) is rotated, although the puzzle forbids rotation.
    #[error("the hint at {} turns its piece, but turns are forbidden", hint.cell())]
    HintTurned {
        /// The pre-placed piece that is rotated.
        hint: Placement,
    },
    /// Two different hints (pre-placed pieces) have the same cell or the same piece.
    #[error("another hint already has the cell {} or piece {}", hint.cell(), hint.piece())]
    HintsOverlap {
        /// One of the two pre-placed pieces that conflict.
        hint: Placement,
    },
    /// A hint (a pre-placed piece) is flipped, although the pieces are not two-sided.
    #[error("the hint at {} turns its piece over, but the pieces are not two-sided", hint.cell())]
    HintTurnedOver {
        /// The pre-placed piece that is flipped.
        hint: Placement,
    },
    /// An edge's mirror image is invalid: the edge has two different images, a number is out of
    /// range, or the edge and its image are of different sorts (flat, colour, or tab and blank).
    #[error("{edge} needs one mirror image of its own sort, whose mate is the image of its mate")]
    BadMirror {
        /// The edge whose mirror image is invalid.
        edge: Edge,
    },
    /// The puzzle declares more than a million mirror pairs: an edge, and the different edge that
    /// it becomes when its piece is flipped.
    #[error("there are more than the limit of {} mirror images", Mirrors::MAX_PAIRS)]
    TooManyMirrors,
}

impl PuzzleError {
    /// The hint (pre-placed piece) that caused this error, if the error is about a single hint.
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
