//! Finds the frame round pieces that were laid without one.
//!
//! The rim goes by a vote of the flat sides, so a missing corner or a stray border piece does not
//! move it.

use std::collections::BTreeMap;

use super::metered_cost::MeteredCost;
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use crate::Size;
use crate::jigsaw::model::Side;

/// For each side, how far [towards](Spot::towards) it the last line of cells lies, if known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bounds {
    ends: [Option<i32>; 4],
    /// For each side, whether the pieces in that line must be flat towards it, and only they.
    is_flat: [bool; 4],
}

/// How many pieces lie in a line of cells, and how many of them are flat towards one side.
type Lines = BTreeMap<i32, (usize, usize)>;

impl Bounds {
    /// The frame that `partial` suggests. Without a `size`, sides with no flat rim stay open.
    pub(super) fn fit(
        partial: &PartialAssembly,
        costs: &MeteredCost<'_>,
        size: Option<Size>,
    ) -> Self {
        let lines = Side::ALL.map(|side| {
            let mut lines = Lines::new();
            for laid in partial.iter() {
                let (pieces, flats) = lines.entry(laid.spot.towards(side)).or_default();
                (*pieces, *flats) =
                    (*pieces + 1, *flats + usize::from(costs.is_flat(laid.facing(side))));
            }
            lines
        });
        let ends = match size {
            Some(size) => best_window(&lines, size, costs.allows_turns).map(Some),
            None => lines.each_ref().map(voted_end),
        };
        let has_flats = costs.has_flats();
        Self { ends, is_flat: ends.map(|end| has_flats && end.is_some()) }
    }

    pub(super) fn contains(&self, spot: Spot) -> bool {
        self.known_ends().all(|(side, end)| spot.towards(side) <= end)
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

    /// The corners that are known, if the rim is flat.
    pub(super) fn flat_corners(&self) -> impl Iterator<Item = Spot> + use<> {
        let [top, right, bottom, left] =
            [0, 1, 2, 3].map(|side| self.ends[side].filter(|_| self.is_flat[side]));
        let (top, left) = (top.map(|end| -end), left.map(|end| -end));
        let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
        corners.into_iter().filter_map(|(x, y)| Some(Spot(x?, y?)))
    }

    /// Closes the open sides round the pieces of `partial`, but not round strays: any piece may
    /// happen to fit one side of the rim.
    pub(super) fn closed(self, partial: &PartialAssembly) -> Self {
        let last_line = |side| {
            let mut lines = BTreeMap::<_, Vec<_>>::new();
            partial
                .iter()
                .for_each(|laid| lines.entry(laid.spot.towards(side)).or_default().push(laid));
            let fullest = lines.values().map(Vec::len).max()?;
            let is_sure = |line: &[&Laid]| {
                2 * line.len() > fullest || line.iter().any(|laid| partial.is_in_loop(laid))
            };
            lines.into_iter().rfind(|(_, line)| is_sure(line)).map(|(end, _)| end)
        };
        Self {
            ends: Side::ALL.map(|side| self.ends[side as usize].or_else(|| last_line(side))),
            ..self
        }
    }

    /// The top left spot and the size of a closed frame.
    pub(super) fn rectangle(&self) -> (Spot, Size) {
        let [top, right, bottom, left] = self.ends.map(|end| end.unwrap_or(0));
        let length = |a: i32, b: i32| (a + b + 1).max(1) as usize;
        (Spot(-left, -top), Size::new(length(left, right), length(top, bottom)))
    }
}

/// The line with the most flat sides, unless more pieces than that lie beyond it.
fn voted_end(lines: &Lines) -> Option<i32> {
    let (&end, &(_, votes)) = lines.iter().max_by_key(|(_, (_, flats))| flats)?;
    let beyond: usize = lines.range(end + 1..).map(|(_, (pieces, _))| pieces).sum();
    (votes > beyond).then_some(end)
}

/// The ends of a frame of `size`, lying or standing, that holds the most pieces and flat sides.
fn best_window(lines: &[Lines; 4], size: Size, turns: bool) -> [i32; 4] {
    let [top, right, bottom, left] = lines;
    let place = |(width, height): (usize, usize)| {
        let (across, right, left) = best_span(right, left, width as i32);
        let (down, bottom, top) = best_span(bottom, top, height as i32);
        (across + down, [top, right, bottom, left])
    };
    let (lying, standing) =
        (place((size.width(), size.height())), place((size.height(), size.width())));
    if turns && standing.0 > lying.0 { standing.1 } else { lying.1 }
}

/// The score of the best span of `length` lines, and its ends. `far` and `near` are the same
/// lines, seen from opposite sides.
fn best_span(far: &Lines, near: &Lines, length: i32) -> (usize, i32, i32) {
    let flats = |lines: &Lines, end| lines.get(&end).map_or(0, |&(_, flats)| flats);
    let running = far.iter().scan(0, |sum, (&line, &(pieces, _))| {
        *sum += pieces;
        Some((line, *sum))
    });
    let running: BTreeMap<_, _> = running.collect();
    let up_to = |end: i32| running.range(..=end).next_back().map_or(0, |(_, &sum)| sum);
    let spans = far.keys().flat_map(|&line| [line, line + length - 1]).map(|end| {
        let near_end = length - 1 - end;
        (up_to(end) - up_to(end - length) + flats(far, end) + flats(near, near_end), end, near_end)
    });
    spans.max().unwrap_or((0, length - 1, 0))
}
