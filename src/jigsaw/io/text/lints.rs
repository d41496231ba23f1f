//! Checks for piece lists that parse, but were probably meant differently. A check never changes
//! the parsed puzzle.

use foldhash::HashMap;

use super::error::{Fault, ParseError};
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::jigsaw::model::{Border, Edge, Piece, Puzzle};

/// When a list seems to use a number other than 0 for the flat edge, at most this many numbers are
/// tested for that role. The limit, a round number, bounds the time, since each test reads all
/// pieces.
const MAX_CANDIDATES: usize = 8;

/// Warns if the first piece looks like a row of column numbers, or the last piece like a row of
/// column totals. `first` and `last` are the source lines of those two pieces.
///
/// In a table with a heading, such totals are an error, since a spreadsheet most likely added them.
/// A plain list may be the stored form of a puzzle, which must open whatever its pieces are.
pub(super) fn check_stray_rows(
    puzzle: &Puzzle,
    [first, last]: [Span<'_>; 2],
    is_table: bool,
    notes: &mut Notes,
) -> Result<(), ParseError> {
    let numbers = |piece: &Piece| piece.edges().map(Edge::signed);
    let [top_row, _, .., bottom_row] = puzzle.pieces() else { return Ok(()) };
    let pieces = puzzle.pieces().len();
    let is_miscounted = pieces != puzzle.frame().area();
    if !is_miscounted && puzzle.border() == Border::Flat {
        return Ok(());
    }
    if is_miscounted && matches!(numbers(top_row), [0, 1, 2, 3] | [1, 2, 3, 4]) {
        notes.add(first, "this is read as a piece; if it numbers the columns, remove it");
    }
    let add = |sums: [i64; 4], row: [i64; 4]| std::array::from_fn(|side| sums[side] + row[side]);
    let sums = puzzle.pieces()[..pieces - 1].iter().map(numbers).fold([0; 4], add);
    if sums == numbers(bottom_row) {
        if is_table {
            return Err(Fault::Totals.on(last));
        }
        notes.add(last, "this is read as a piece; if it is a row of totals, remove it");
    }
    Ok(())
}

/// Warns if the edges numbered 0 cannot form the border of a rectangle but those of another number
/// can, which suggests that the list uses that number for the flat edge.
pub(super) fn note_other_flat(pieces: &[Piece], first: Span<'_>, notes: &mut Notes) {
    if makes_rim(pieces, Edge::FLAT) {
        return;
    }
    // In a rectangular puzzle, exactly four pieces (the corners) have the flat edge on two adjacent
    // sides.
    let mut corners = HashMap::<Edge, usize>::default();
    for edges in pieces.iter().map(|piece| piece.edges()) {
        for side in (0..4).filter(|&side| edges[side] == edges[(side + 1) % 4]) {
            *corners.entry(edges[side]).or_default() += 1;
        }
    }
    let mut candidates: Vec<_> =
        corners.into_iter().filter_map(|(edge, count)| (count == 4).then_some(edge)).collect();
    candidates.sort_unstable();
    let rim = candidates.into_iter().take(MAX_CANDIDATES).find(|&edge| makes_rim(pieces, edge));
    if let Some(number) = rim.map(Edge::signed) {
        let note = format!(
            "0 is read as the flat edge, but {number} would make a frame; if that is flat, \
             add the line `flat {number}` or give --flat {number}"
        );
        notes.add(first, note);
    }
}

/// Whether `edge` could be the flat edge if all `pieces` formed one rectangle. It must occur once
/// for each unit of the perimeter, and the number of pieces without it must equal the number of
/// interior cells.
fn makes_rim(pieces: &[Piece], edge: Edge) -> bool {
    let times = |piece: &Piece| piece.edges().iter().filter(|&&other| other == edge).count();
    let length: usize = pieces.iter().map(times).sum();
    let inner = pieces.iter().filter(|piece| times(piece) == 0).count();
    (1..=pieces.len().isqrt()).any(|height| {
        let width = pieces.len() / height;
        width * height == pieces.len()
            && length == 2 * (width + height)
            && inner == width.saturating_sub(2) * height.saturating_sub(2)
    })
}
