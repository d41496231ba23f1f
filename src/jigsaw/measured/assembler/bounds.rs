//! The region in which pieces may be laid, and the frame (the puzzle's rectangle) that is fitted
//! round pieces that were laid with no such limit.
//!
//! The position of the rim is decided by a vote of the flat sides, so a missing corner or a stray
//! border piece does not move it. Without flat sides, a frame of a given size is *floating*: its
//! position stays open until the placed pieces span it.

use std::collections::BTreeMap;

use super::metered_cost::MeteredCost;
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use crate::Size;
use crate::jigsaw::model::Side;

/// A rectangle as four extents, indexed by [`Side`]. Each is the coordinate of the outermost row or
/// column on that side, measured outwards as by [`Spot::towards`]: the left extent is -x.
type Ends<T = i32> = [T; 4];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    ends: Ends<Option<i32>>,
    /// For each direction, whether the rim there is flat: a piece must then have a flat side in
    /// that direction if and only if it lies in the outermost row or column.
    is_flat: [bool; 4],
    /// For a frame of known size and unknown position: its two possible orientations, and the
    /// bounding box of the pieces laid so far.
    floating: Option<([Size; 2], Ends)>,
}

impl Bounds {
    pub(super) fn floating(size: Option<Size>, turns: bool) -> Self {
        Self { floating: size.map(|size| (ways(size, turns), [i32::MIN; 4])), ..Self::default() }
    }

    pub(super) fn right_of(x: i32) -> Self {
        Self { ends: [None, None, None, Some(-x)], ..Self::default() }
    }

    /// The smallest frame round `block`.
    pub(super) fn around(block: &[Laid]) -> Self {
        let ends = Side::ALL.map(|side| block.iter().map(|laid| laid.spot.towards(side)).max());
        Self { ends, ..Self::default() }
    }

    /// Infers the bounds from the flat sides of the pieces in `partial`. Without a `size`, a
    /// direction in which no flat rim is found stays unbounded.
    pub(super) fn fit(
        partial: &PartialAssembly,
        costs: &MeteredCost<'_>,
        size: Option<Size>,
    ) -> Self {
        if !costs.has_flats {
            return Self::floating(size, costs.allows_turns);
        }
        let counts = LineCounts::new(partial, costs);
        let ends = match size {
            Some(size) => counts.best_window(size, costs.allows_turns).1.map(Some),
            None => counts.0.each_ref().map(voted_end),
        };
        Self { ends, is_flat: ends.map(|end| end.is_some()), floating: None }
    }

    /// Like [`fit`](Self::fit), but bounded in all four directions, round the placed pieces. In a
    /// puzzle without flat sides, sparse outer rows and columns are left out, since any piece may
    /// fit one side of the block by chance.
    pub(super) fn closed(
        partial: &PartialAssembly,
        costs: &MeteredCost<'_>,
        size: Option<Size>,
    ) -> Self {
        let mut bounds = Self { floating: None, ..Self::fit(partial, costs, size) };
        if let Some(size) = size {
            let window = LineCounts::new(partial, costs).best_window(size, costs.allows_turns).1;
            bounds.ends = window.map(Some);
        }
        let last_line = |side| {
            let mut lines = BTreeMap::<_, Vec<_>>::new();
            for laid in partial.iter() {
                lines.entry(laid.spot.towards(side)).or_default().push(laid);
            }
            let fullest = lines.values().map(Vec::len).max()?;
            let is_sure = |line: &[&Laid]| {
                2 * line.len() > fullest || line.iter().any(|laid| partial.is_in_loop(laid))
            };
            lines
                .into_iter()
                .rfind(|(_, line)| costs.has_flats || is_sure(line))
                .map(|(end, _)| end)
        };
        bounds.ends = Side::ALL.map(|side| bounds.ends[side as usize].or_else(|| last_line(side)));
        bounds
    }

    /// The size among `sizes` whose frame best fits `partial`, when moved to its best position. A
    /// frame is rated by the pieces that it covers, and by the flat sides that lie on its rim. Ties
    /// go to the squarer size.
    pub(super) fn best_size(
        partial: &PartialAssembly,
        costs: &MeteredCost<'_>,
        sizes: Vec<Size>,
    ) -> Option<Size> {
        let counts = LineCounts::new(partial, costs);
        let squareness = |size: Size| size.width().min(size.height());
        let merit =
            |&size: &Size| (counts.best_window(size, costs.allows_turns).0, squareness(size));
        sizes.into_iter().max_by_key(merit)
    }

    /// The same frame, moved by one cell towards `side`.
    pub(super) fn shifted(mut self, side: Side) -> Self {
        for (side, step) in [(side, 1), (side.opposite(), -1)] {
            self.ends[side as usize] = self.ends[side as usize].map(|end| end + step);
        }
        self
    }

    /// Bounds with this frame's width and height swapped, and no fixed position. `self` must be
    /// bounded in all four directions.
    pub(super) fn floating_turned(self) -> Self {
        Self::floating(Some(ways(self.rectangle().1, true)[1]), false)
    }

    /// Adds `spot` to the bounding box that a frame with no fixed position must cover. Other bounds
    /// are unchanged.
    pub(super) fn enclose(&mut self, spot: Spot) {
        if let Some((_, ends)) = &mut self.floating {
            *ends = stretched(*ends, spot);
        }
    }

    pub(super) fn contains(&self, spot: Spot) -> bool {
        let can_reach = |(ways, ends): ([Size; 2], Ends)| {
            let needed = size_within(stretched(ends, spot));
            ways.iter().any(|way| way.width() >= needed.width() && way.height() >= needed.height())
        };
        self.known_ends().all(|(side, end)| spot.towards(side) <= end)
            && self.floating.is_none_or(can_reach)
    }

    pub(super) fn allows(&self, laid: &Laid, costs: &MeteredCost<'_>) -> bool {
        let keeps_rim =
            |(side, end)| costs.is_flat(laid.facing(side)) == (laid.spot.towards(side) == end);
        let mut flat_ends = self.known_ends().filter(|&(side, _)| self.is_flat[side as usize]);
        self.contains(laid.spot) && flat_ends.all(keeps_rim)
    }

    fn known_ends(&self) -> impl Iterator<Item = (Side, i32)> {
        Side::ALL.into_iter().zip(self.ends).filter_map(|(side, end)| Some((side, end?)))
    }

    /// The corner cells of the frame that need a piece with two flat sides: those where both edges
    /// of the frame have a known position and are flat.
    pub(super) fn flat_corners(&self) -> impl Iterator<Item = Spot> + use<> {
        let [top, right, bottom, left] =
            [0, 1, 2, 3].map(|side| self.ends[side].filter(|_| self.is_flat[side]));
        let (top, left) = (top.map(|end| -end), left.map(|end| -end));
        let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
        corners.into_iter().filter_map(|(x, y)| Some(Spot(x?, y?)))
    }

    /// The top left cell and the size of the frame, which must be bounded in all four directions.
    pub(super) fn rectangle(&self) -> (Spot, Size) {
        let ends = self.ends.map(|end| end.unwrap_or(0));
        (Spot(-ends[Side::Left as usize], -ends[Side::Top as usize]), size_within(ends))
    }
}

/// The two orientations of a frame of `size`: as given, and transposed. Both are `size` if pieces
/// may not be turned.
fn ways(size: Size, turns: bool) -> [Size; 2] {
    [size, if turns { Size::new(size.height(), size.width()) } else { size }]
}

fn stretched(ends: Ends, spot: Spot) -> Ends {
    Side::ALL.map(|side| ends[side as usize].max(spot.towards(side)))
}

fn size_within([top, right, bottom, left]: Ends) -> Size {
    let length = |a: i32, b: i32| (a + b + 1).max(1) as usize;
    Size::new(length(left, right), length(top, bottom))
}

/// A histogram for one facing (up, right, down or left), by row for up and down and by column for
/// the others. Each entry counts the pieces there, and those of them whose flat side faces that way.
type Lines = BTreeMap<i32, (usize, usize)>;

/// Histograms of an assembly's pieces and flat sides by row or column, one for each direction.
struct LineCounts([Lines; 4]);

impl LineCounts {
    fn new(partial: &PartialAssembly, costs: &MeteredCost<'_>) -> Self {
        Self(Side::ALL.map(|side| {
            let mut lines = Lines::new();
            for laid in partial.iter() {
                let (pieces, flats) = lines.entry(laid.spot.towards(side)).or_default();
                *pieces += 1;
                *flats += usize::from(costs.is_flat(laid.facing(side)));
            }
            lines
        }))
    }

    /// Finds the best position and orientation for a frame of `size`. Returns its score and its
    /// extents. The score is the number of pieces in its columns, plus the number in its rows, plus
    /// the number of flat sides on its rim.
    fn best_window(&self, size: Size, turns: bool) -> (usize, Ends) {
        let [top, right, bottom, left] = &self.0;
        let [lying, standing] = ways(size, turns).map(|size| {
            let (across, [right, left]) = best_span(right, left, size.width() as i32);
            let (down, [bottom, top]) = best_span(bottom, top, size.height() as i32);
            (across + down, [top, right, bottom, left])
        });
        if standing.0 > lying.0 { standing } else { lying }
    }
}

/// The coordinate of the rim in one direction: the row or column with the most flat sides. `None`
/// unless those flat sides outnumber the pieces that lie beyond it.
fn voted_end(lines: &Lines) -> Option<i32> {
    let (&end, &(_, votes)) = lines.iter().max_by_key(|(_, (_, flats))| flats)?;
    let beyond: usize = lines.range(end + 1..).map(|(_, (pieces, _))| pieces).sum();
    (votes > beyond).then_some(end)
}

/// Finds the best position for a window of `length` rows or columns along one axis, using prefix
/// sums. `far` and `near` are histograms of the same rows or columns, with coordinates in opposite
/// directions. Returns the best score (pieces inside plus flat sides at both ends), and that
/// window's outermost coordinates in `far` and in `near`.
fn best_span(far: &Lines, near: &Lines, length: i32) -> (usize, [i32; 2]) {
    let flats = |lines: &Lines, end| lines.get(&end).map_or(0, |&(_, flats)| flats);
    let running = far.iter().scan(0, |sum, (&line, &(pieces, _))| {
        *sum += pieces;
        Some((line, *sum))
    });
    let running: BTreeMap<_, _> = running.collect();
    let up_to = |end: i32| running.range(..=end).next_back().map_or(0, |(_, &sum)| sum);
    let spans = far.keys().flat_map(|&line| [line, line + length - 1]).map(|end| {
        let near_end = length - 1 - end;
        let inside = up_to(end) - up_to(end - length);
        (inside + flats(far, end) + flats(near, near_end), [end, near_end])
    });
    spans.max().unwrap_or((0, [length - 1, 0]))
}
