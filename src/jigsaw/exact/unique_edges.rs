//! Assembles a jigsaw in which every edge has one possible partner, without a search.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashMapExt};

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::ITEM_STEPS;
use crate::jigsaw::model::{
    Border, Edge, EdgeKind, Frame, Layout, Orientation, Piece, Placement, Puzzle, Sides,
};

/// One side of one piece: four times the piece, plus the side.
type End = u32;

/// The partner of a flat edge.
const RIM: End = End::MAX;
/// About this many edges are paired off at a time, so that their map stays in the cache.
const BIN_EDGES: usize = 8192;
/// The kind that fits each kind of edge, by its discriminant.
const MATE_KINDS: [EdgeKind; 4] =
    [EdgeKind::Flat, EdgeKind::Inner, EdgeKind::Outer, EdgeKind::Colour];
/// Four edges in bins with room to spare, and their partners.
const BYTES_PER_PIECE: usize = 5 * size_of::<Binned>() + 4 * size_of::<End>();

/// The only solution of a jigsaw whose shapes are unique. `None` if it is another sort of puzzle or
/// has no solution.
pub(super) fn assemble(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
    let (pieces, frame) = (puzzle.pieces(), puzzle.frame());
    meter.check()?;
    let is_plain =
        puzzle.border() == Border::Flat && frame.is_rectangle() && !puzzle.is_two_sided();
    if !is_plain || pieces.len() != frame.area() || repeats_early(pieces) {
        return Ok(None);
    }
    meter.hold(pieces.len() * BYTES_PER_PIECE)?;
    let Some(partners) = partners(pieces, meter)? else { return Ok(None) };
    let is_flat = |end: End| partners[end as usize] == RIM;
    let is_corner = |&top: &End| is_flat(top) && is_flat(clockwise(top, 3));
    for corner in (0..partners.len() as End).filter(is_corner).take(4) {
        if let Some(tops) = unroll(&partners, corner, frame, meter)?
            && let Some(layout) = lay(puzzle, &tops, meter)?
        {
            return Ok(Some(layout));
        }
    }
    Ok(None)
}

/// Whether the first few pieces already show that the shapes are not unique.
fn repeats_early(pieces: &[Piece]) -> bool {
    let sample = pieces.iter().take(32).flat_map(|piece| piece.edges());
    let mut numbers: Vec<_> = sample.filter(|edge| !edge.is_flat()).map(Edge::number).collect();
    numbers.sort_unstable();
    numbers.windows(3).any(|three| three[0] == three[2])
}

/// An edge that waits for its partner.
#[derive(Clone, Copy)]
struct Binned {
    number: u32,
    /// Four times its end, plus its kind.
    end_and_kind: u32,
}

impl Binned {
    /// Stands in the map for a number whose two edges have met.
    const PAIRED: u32 = u32::MAX;
}

/// The end that fits each end, if every shape or colour has just two edges and those fit.
fn partners(pieces: &[Piece], meter: &mut Meter) -> Result<Option<Vec<End>>, Stop> {
    let mut partners = Vec::with_capacity(4 * pieces.len());
    let bin_count = (4 * pieces.len()).div_ceil(BIN_EDGES);
    let room = 4 * pieces.len() / bin_count * 9 / 8;
    let mut bins: Vec<_> = (0..bin_count).map(|_| Vec::with_capacity(room)).collect();
    for (number, piece) in (0..).zip(pieces) {
        meter.poll(ITEM_STEPS)?;
        partners.extend([RIM; 4]);
        for (edge, end) in piece.edges().into_iter().zip(4 * number..) {
            if edge.is_flat() {
                continue;
            }
            let hash = FixedState::default().hash_one(edge.number()) >> 32;
            let bin = &mut bins[((hash * bin_count as u64) >> 32) as usize];
            // Unique shapes spread evenly.
            if bin.len() == room {
                return Ok(None);
            }
            bin.push(Binned { number: edge.number(), end_and_kind: 4 * end + edge.kind() as u32 });
        }
    }
    let mut waiting = HashMap::with_capacity(room);
    for bin in bins {
        meter.check()?;
        if !pair_off(&bin, &mut waiting, &mut partners) {
            return Ok(None);
        }
    }
    Ok(Some(partners))
}

/// Records the partners among the edges of `bin`, and says whether each has exactly one.
fn pair_off(bin: &[Binned], waiting: &mut HashMap<u32, u32>, partners: &mut [End]) -> bool {
    waiting.clear();
    for &Binned { number, end_and_kind: this } in bin {
        let slot = waiting.entry(number).or_insert(this);
        if *slot != this {
            let other = std::mem::replace(slot, Binned::PAIRED);
            if other == Binned::PAIRED || MATE_KINDS[this as usize % 4] as u32 != other % 4 {
                return false;
            }
            (partners[this as usize / 4], partners[other as usize / 4]) = (other / 4, this / 4);
        }
    }
    2 * waiting.len() == bin.len()
}

/// The end that is `sides` further round the same piece.
const fn clockwise(end: End, sides: u32) -> End {
    end & !3 | end.wrapping_add(sides) & 3
}

/// The orientation that brings `end` to the top.
const fn with_on_top(end: End) -> Orientation {
    Orientation::new(end as u8, false).inverse()
}

/// The top end of the piece in each cell, if the links from `corner` fill `frame`.
///
/// Each cell follows from the one above it. A row's look-ups therefore do not wait for each other,
/// which hides the cache misses that a walk from piece to piece would take one at a time.
fn unroll(
    partners: &[End],
    corner: End,
    frame: &Frame,
    meter: &mut Meter,
) -> Result<Option<Vec<End>>, Stop> {
    let width = frame.size().width();
    let partners = partners.as_chunks::<4>().0;
    let mut tops: Vec<End> = Vec::with_capacity(frame.area() + width);
    tops.resize(width, corner);
    for (index, cell) in frame.cells().enumerate() {
        meter.poll(ITEM_STEPS)?;
        let top = tops[index];
        let around = with_on_top(top).arrange(&partners[top as usize / 4]);
        let [_, right, bottom, left] = around;
        let meets_left = cell.x() == 0 || left == clockwise(tops[index - 1], 1);
        if Sides::from_fn(|side| around[side as usize] == RIM) != frame.rim(cell) || !meets_left {
            return Ok(None);
        }
        if index + 1 < width {
            tops[index + 1] = clockwise(right, 1);
        }
        tops.push(bottom);
    }
    tops.truncate(frame.area());
    Ok(Some(tops))
}

/// The layout with these top ends, if it uses each piece once and keeps the hints and turn rule.
fn lay(puzzle: &Puzzle, tops: &[End], meter: &mut Meter) -> Result<Option<Layout>, Stop> {
    let size = puzzle.size();
    let placement = |cell, top: End| Placement::oriented(cell, top as usize / 4, with_on_top(top));
    let is_kept =
        |&hint: &Placement| hint == placement(hint.cell(), tops[size.index_of(hint.cell())]);
    let is_upright = || tops.iter().all(|top| top % 4 == 0);
    if !puzzle.hints().iter().all(is_kept) || !(puzzle.allows_turns() || is_upright()) {
        return Ok(None);
    }
    let mut layout = Layout::new(puzzle);
    for (index, cell) in puzzle.frame().cells().enumerate() {
        meter.poll(ITEM_STEPS)?;
        layout.lay(placement(cell, tops[index]));
    }
    let is_whole = layout.unplaced().next().is_none();
    Ok(is_whole.then_some(layout))
}
