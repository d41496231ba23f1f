//! Works out the frame of a heap of pieces.

use super::piece::Piece;
use super::puzzle::Puzzle;
use super::sides::Sides;
use crate::Size;

/// The frame that `pieces` fill by their flat edges or, with some missing or spare, come nearest to
/// filling. It is at least as wide as high if they may be turned.
pub(crate) fn nearest_frame(pieces: &[Piece], turns: bool) -> Size {
    let (mut found, mut flats) = ([0_usize; 16], 0);
    for sides in pieces.iter().map(Sides::flat) {
        found[sides.pattern(turns)] += 1;
        flats += sides.len();
    }
    // How many pieces would have to be added, taken away or exchanged. Of equals the larger frame is
    // best, since pieces are lost more often than gained.
    let misfit = |size: Size| {
        let needed = cells_by_pattern(size, turns);
        let usable: usize = found.iter().zip(needed).map(|(&has, needs)| has.min(needs)).sum();
        let (cells, pieces) = (size.area(), pieces.len());
        (cells.max(pieces) - usable, pieces.cmp(&cells))
    };
    let lying = (1..=pieces.len().isqrt() + 1).flat_map(|height| {
        let (by_area, by_rim) = (pieces.len() / height, (flats / 2).saturating_sub(height));
        [by_area, by_area + 1, by_rim, by_rim + 1].map(|w| Size::new(w.max(height), height))
    });
    let standing = lying.clone().filter(|_| !turns).map(|s| Size::new(s.height(), s.width()));
    lying
        .chain(standing)
        .filter(|size| size.area() <= Puzzle::MAX_PIECES)
        .min_by_key(|&size| misfit(size))
        .unwrap_or(Size::new(1, 1))
}

/// The square whose area is nearest to `pieces`.
pub(crate) fn nearest_square(pieces: usize) -> Size {
    let below = pieces.isqrt();
    let side = below + usize::from(pieces - below * below > below);
    Size::new(side, side)
}

/// How many cells of a frame have each [pattern](Sides::pattern) of sides on the rim.
pub(crate) fn cells_by_pattern(size: Size, turns: bool) -> [usize; 16] {
    let mut counts = [0; 16];
    cells_by_rim(size).for_each(|(rim, cells)| counts[rim.pattern(turns)] += cells);
    counts
}

/// The corners, sides and middle of a frame: which sides of a cell there are on the rim, and how
/// many cells there are.
pub(crate) fn cells_by_rim(size: Size) -> impl Iterator<Item = (Sides, usize)> {
    let bands = |length: usize| {
        let bands = [(0, 1), (1, length.saturating_sub(2)), (length - 1, usize::from(length > 1))];
        bands.into_iter().filter(|&(_, breadth)| breadth > 0)
    };
    bands(size.height()).flat_map(move |(y, rows)| {
        bands(size.width())
            .map(move |(x, columns)| (Sides::rim((x, y).into(), size), rows * columns))
    })
}
