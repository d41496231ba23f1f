//! Repairs the order and direction of a piece's four sides, by matching their end points.

use super::outline::Outline;
use crate::jigsaw::measured::plane::{Point, length};

/// Two sides meet at a corner if the gap between their ends is below this fraction of the first
/// side's corner-to-corner length.
const CORNER_GAP: f64 = 0.25;
/// The permutations of four sides that keep side 0 first.
const ORDERS: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3], [0, 2, 3, 1], [0, 3, 1, 2], [0, 3, 2, 1]];

/// The first and last point of each side.
type Ends = [[Point; 2]; 4];

/// Whether the four sides form a closed contour, each starting about where the previous one ends.
/// Sides that were traced in separate coordinate systems do not.
pub(crate) fn is_closed(sides: &[Outline; 4]) -> bool {
    closes(sides.each_ref().map(Outline::ends))
}

pub(super) fn is_anticlockwise(sides: &[Outline; 4]) -> bool {
    is_closed(sides) && area(sides.each_ref().map(Outline::ends)) < 0.0
}

/// Permutes and reverses `sides` so that they form a closed clockwise contour, if they are not
/// closed yet and such an arrangement exists.
pub(super) fn put_in_order(sides: &mut [Outline; 4]) {
    if is_closed(sides) {
        return;
    }
    let ends = sides.each_ref().map(Outline::ends);
    // Four sides that were all moved onto one line can also meet end to end, but enclose no area.
    // Requiring a minimum area rules such an arrangement out.
    let least_area = sides[0].span().powi(2) / 4.0;
    let is_reversed = |mask: u8, side: usize| mask >> side & 1 == 1;
    let mut ways = (0..16).flat_map(|mask| ORDERS.map(|order| (mask, order)));
    let way = ways.find(|&(mask, order)| {
        let ends = order.map(|side| match ends[side] {
            [start, end] if is_reversed(mask, side) => [end, start],
            ends => ends,
        });
        closes(ends) && area(ends) > least_area
    });
    if let Some((mask, order)) = way {
        (0..4).filter(|&side| is_reversed(mask, side)).for_each(|side| sides[side].reverse());
        *sides = order.map(|side| sides[side].clone());
    }
}

fn closes(ends: Ends) -> bool {
    (0..4).all(|side| {
        let [start, end] = ends[side];
        length(ends[(side + 1) % 4][0] - end) < CORNER_GAP * length(end - start)
    })
}

/// The signed area of the quadrilateral of the corners, negative if they run anticlockwise.
fn area(ends: Ends) -> f64 {
    let [a, b, c, d] = ends.map(|[start, _]| start);
    ((d - b) * (c - a).conj()).im / 2.0
}
