//! Puts the sides of a piece in order, where their ends show it.

use super::outline::Outline;
use crate::jigsaw::measured::plane::{Point, length};

/// Sides meet at a corner if their ends are within this part of their span.
const CORNER_GAP: f64 = 0.25;
/// The ways to list the sides that keep the first one first.
const ORDERS: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3], [0, 2, 3, 1], [0, 3, 1, 2], [0, 3, 2, 1]];

/// The first and last point of each side.
type Ends = [[Point; 2]; 4];

/// Whether each side starts where the last one ends, rather than in a place of its own.
pub(crate) fn is_closed(sides: &[Outline; 4]) -> bool {
    closes(sides.each_ref().map(Outline::ends))
}

pub(super) fn is_anticlockwise(sides: &[Outline; 4]) -> bool {
    is_closed(sides) && area(sides.each_ref().map(Outline::ends)) < 0.0
}

/// If the sides would close clockwise in another order, or with some reversed, makes them do so.
pub(super) fn put_in_order(sides: &mut [Outline; 4]) {
    if is_closed(sides) {
        return;
    }
    let ends = sides.each_ref().map(Outline::ends);
    // Sides that were all moved onto one line close too, but round nothing.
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

/// The area within the corners. It is negative if they run anticlockwise.
fn area(ends: Ends) -> f64 {
    let [a, b, c, d] = ends.map(|[start, _]| start);
    ((d - b) * (c - a).conj()).im / 2.0
}
