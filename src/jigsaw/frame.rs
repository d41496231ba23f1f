//! Works out the frame of a heap of pieces.

use super::piece::{Piece, PieceKind, Side};
use super::puzzle::Puzzle;
use crate::Size;

/// What a heap's flat edges say about its frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flats {
    /// Flat edges on each side of the pieces as listed.
    pub(super) by_side: [usize; 4],
    /// Pieces with a flat edge.
    pub(super) rim: usize,
    /// Pieces without one.
    pub(super) interior: usize,
}

impl Flats {
    pub(super) fn of(pieces: &[Piece]) -> Self {
        let mut flats = Self::default();
        for piece in pieces {
            if piece.kind() == PieceKind::Interior {
                flats.interior += 1;
                continue;
            }
            flats.rim += 1;
            for side in Side::ALL {
                flats.by_side[side as usize] += usize::from(piece.edge(side).is_flat());
            }
        }
        flats
    }

    fn total(&self) -> usize {
        self.by_side.iter().sum()
    }

    /// The frame that the pieces fill or, with some missing or spare, come nearest to filling.
    /// It is at least as wide as high if pieces may be turned.
    pub(super) fn nearest_frame(&self, turns: bool) -> Size {
        let pieces = self.rim + self.interior;
        let lying = (1..=pieces.isqrt() + 1).flat_map(|height| {
            let by_area = pieces / height;
            let by_rim = (self.total() / 2).saturating_sub(height);
            [by_area, by_area + 1, by_rim, by_rim + 1].map(|w| Size::new(w.max(height), height))
        });
        let standing = lying.clone().filter(|_| !turns).map(|s| Size::new(s.height(), s.width()));
        lying
            .chain(standing)
            .filter(|size| size.area() <= Puzzle::MAX_PIECES)
            .min_by_key(|&size| self.misfit(size, turns))
            .unwrap_or(Size::new(1, 1))
    }

    /// How many pieces and flat edges a frame of `size` would lack or leave over.
    fn misfit(&self, size: Size, turns: bool) -> usize {
        let (width, height) = (size.width(), size.height());
        let interior = width.saturating_sub(2) * height.saturating_sub(2);
        let edges = if turns {
            self.total().abs_diff(2 * (width + height))
        } else {
            let wanted = [width, height, width, height];
            self.by_side.iter().zip(wanted).map(|(has, wants)| has.abs_diff(wants)).sum()
        };
        edges + self.interior.abs_diff(interior) + self.rim.abs_diff(size.area() - interior)
    }
}

/// The square whose area is nearest to `pieces`.
pub(super) fn nearest_square(pieces: usize) -> Size {
    let below = pieces.isqrt();
    let side = below + usize::from(pieces - below * below > below);
    Size::new(side, side)
}
