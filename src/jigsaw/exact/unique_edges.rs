//! Assembles a jigsaw in which every edge has exactly one possible partner, in linear time and
//! without a search: a hash join pairs the edges, and the links are followed from a corner.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashMapExt};

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::ITEM_STEPS;
use crate::jigsaw::model::{
    Border, Edge, EdgeKind, Frame, Layout, Orientation, Piece, Placement, Puzzle, Sides,
};

/// One side of one piece, encoded as `4 * piece + side`.
type HalfEdge = u32;

/// The sentinel that is stored as the partner of a flat edge, which lies on the border.
const RIM: HalfEdge = HalfEdge::MAX;
/// The target number of edges in one partition of the hash join. It is small enough that a
/// partition's hash map stays in the cache.
const BIN_EDGES: usize = 8192;
/// The kind of edge that fits each [`EdgeKind`], indexed by discriminant.
const MATE_KINDS: [EdgeKind; 4] =
    [EdgeKind::Flat, EdgeKind::Inner, EdgeKind::Outer, EdgeKind::Colour];
/// The working memory, in bytes per piece, of the hash join that pairs the edges. It covers one
/// entry in the join's partitions for each of the piece's four edges, one spare entry, and a link
/// from each edge to its partner.
const BYTES_PER_PIECE: usize = 5 * size_of::<Binned>() + 4 * size_of::<HalfEdge>();

/// Assembles a rectangular, one-sided jigsaw with a flat border in which every edge has exactly one
/// partner. Returns `None` if the puzzle is of another sort or has no solution, so that the caller
/// falls back on a search.
pub(super) fn assemble(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
    let pieces = puzzle.pieces();
    let frame = puzzle.frame();
    meter.check()?;
    let is_plain =
        puzzle.border() == Border::Flat && frame.is_rectangle() && !puzzle.is_two_sided();
    if !is_plain || pieces.len() != frame.area() || repeats_early(pieces) {
        return Ok(None);
    }
    meter.check_fits(pieces.len() * BYTES_PER_PIECE)?;
    let Some(partners) = partners(pieces, meter)? else { return Ok(None) };
    let is_flat = |end: HalfEdge| partners[end as usize] == RIM;
    let is_corner = |&top: &HalfEdge| is_flat(top) && is_flat(clockwise(top, 3));
    for corner in (0..partners.len() as HalfEdge).filter(is_corner).take(4) {
        if let Some(tops) = follow_links(&partners, corner, frame, meter)?
            && let Some(layout) = lay(puzzle, &tops, meter)?
        {
            return Ok(Some(layout));
        }
    }
    Ok(None)
}

/// A quick test on the first 32 pieces: whether some shape occurs on three or more of their edges.
/// If so, the puzzle is not one in which every edge has exactly one partner.
fn repeats_early(pieces: &[Piece]) -> bool {
    let sample = pieces.iter().take(32).flat_map(|piece| piece.edges());
    let mut numbers: Vec<_> = sample.filter(|edge| !edge.is_flat()).map(Edge::number).collect();
    numbers.sort_unstable();
    numbers.windows(3).any(|three| three[0] == three[2])
}

/// An edge in a partition of the hash join that finds each edge's partner.
#[derive(Clone, Copy)]
struct Binned {
    /// The number of the edge's shape or colour, which is the join key.
    number: u32,
    /// The edge's [`HalfEdge`] and its [`EdgeKind`], packed as `4 * half_edge + kind`.
    end_and_kind: u32,
}

impl Binned {
    /// The sentinel in the hash map for a shape whose two edges have both been seen.
    const PAIRED: u32 = u32::MAX;
}

/// For each piece side, the piece side that fits it, found by a partitioned hash join on the shape
/// number. Returns `None` unless every shape or colour occurs on exactly two edges that fit.
fn partners(pieces: &[Piece], meter: &mut Meter) -> Result<Option<Vec<HalfEdge>>, Stop> {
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
            // Distinct shapes hash evenly over the bins, so a full bin suggests that some shape has
            // more than one tab and blank. Give up, and leave the puzzle to the search.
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

/// Pairs the edges of `bin` by shape number, and records the links in `partners`. Returns whether
/// every edge has exactly one partner. `waiting` is a scratch map.
fn pair_off(bin: &[Binned], waiting: &mut HashMap<u32, u32>, partners: &mut [HalfEdge]) -> bool {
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

/// The side of the same piece that lies `sides` steps clockwise from `end`.
const fn clockwise(end: HalfEdge, sides: u32) -> HalfEdge {
    end & !3 | end.wrapping_add(sides) & 3
}

/// The rotation of a piece that brings its side `end` to the top.
const fn with_on_top(end: HalfEdge) -> Orientation {
    Orientation::new(end as u8, false).inverse()
}

/// Fills `frame` by following `partners`, which gives for each side of each piece the side that
/// fits it. `corner` is the piece side to put at the top of the top left cell. Returns the piece
/// side at the top of each cell, or `None` if the pieces do not link up into the frame's rectangle.
///
/// Each cell is derived from the cell above it, so the look-ups within a row are independent and
/// their cache misses overlap. A walk from piece to piece would take them one at a time.
fn follow_links(
    partners: &[HalfEdge],
    corner: HalfEdge,
    frame: &Frame,
    meter: &mut Meter,
) -> Result<Option<Vec<HalfEdge>>, Stop> {
    let width = frame.size().width();
    let partners = partners.as_chunks::<4>().0;
    let mut tops: Vec<HalfEdge> = Vec::with_capacity(frame.area() + width);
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

/// Builds a layout from `tops`, which says for each cell which side of which piece lies at the
/// cell's top. Returns `None` if that repeats a piece, contradicts a pre-placed piece, or rotates a
/// piece where that is forbidden.
fn lay(puzzle: &Puzzle, tops: &[HalfEdge], meter: &mut Meter) -> Result<Option<Layout>, Stop> {
    let size = puzzle.size();
    let placement =
        |cell, top: HalfEdge| Placement::oriented(cell, top as usize / 4, with_on_top(top));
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
