//! Works out the size of a frame from the pieces.

use super::frame::Frame;
use super::orientation::{Orientation, Orientations};
use super::piece::Piece;
use super::puzzle::Puzzle;
use super::sides::Sides;
use crate::Size;

/// The rectangle that `pieces` fill by their flat edges or, with some missing or spare, come
/// nearest to filling. It is at least as wide as high if they may be turned.
pub(super) fn nearest_rectangle(pieces: &[Piece], orientations: Orientations) -> Size {
    let found = Sides::histogram(pieces.iter().map(|piece| piece.flat_sides()));
    let found = Sides::by_class(found, orientations);
    let flats: usize = Sides::every_set().zip(found).map(|(set, count)| set.len() * count).sum();
    // How many pieces would have to be added, taken away or exchanged. Of equals the larger frame is
    // best, since pieces are lost more often than gained.
    let misfit = |size: Size| {
        let needed = Sides::by_class(Frame::rectangle(size).cells_by_rim(), orientations);
        let usable: usize = found.iter().zip(needed).map(|(&has, needs)| has.min(needs)).sum();
        let (cells, pieces) = (size.area(), pieces.len());
        (cells.max(pieces) - usable, pieces.cmp(&cells))
    };
    let lying = (1..=pieces.len().isqrt() + 1).flat_map(|height| {
        let (by_area, by_rim) = (pieces.len() / height, (flats / 2).saturating_sub(height));
        [by_area, by_area + 1, by_rim, by_rim + 1].map(|w| Size::new(w.max(height), height))
    });
    let quarter_turn = Orientation::new(1, false);
    let standing = lying.clone().filter(|_| !orientations.contains(quarter_turn));
    lying
        .chain(standing.map(|size| quarter_turn.size(size)))
        .filter(|size| size.area() <= Puzzle::MAX_PIECES)
        .min_by_key(|&size| misfit(size))
        .unwrap_or(Size::new(1, 1))
}

/// The square whose area is nearest to `pieces`.
pub(super) fn nearest_square(pieces: usize) -> Size {
    let below = pieces.isqrt();
    let side = below + usize::from(pieces - below * below > below);
    Size::new(side, side)
}
