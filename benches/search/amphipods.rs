//! The puzzle of Advent of Code 2021, day 23: sort four kinds of amphipod into their rooms, along a
//! hallway in which they cannot pass. A step costs 1, 10, 100 or 1,000, by kind.

use gridplay::{Puzzle, Rules};

const HALLWAY: usize = 11;
const DEPTH: usize = 4;
/// A bit for each cell of the hallway that is not in front of a door.
const STOPS: u32 = 0b110_1010_1011;

pub struct Amphipods;

/// The hallway, then each room from its door down. A cell holds 0, or a kind from 1 to 4.
pub type Burrow = [u8; HALLWAY + 4 * DEPTH];

/// The larger example, whose cheapest solution costs 44,169.
pub const EXAMPLE: Burrow =
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 4, 4, 1, 3, 3, 2, 4, 2, 2, 1, 3, 4, 1, 3, 1];
const SORTED: Burrow =
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4];

/// An amphipod walks between a stop of the hallway and a cell of a room, either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trip {
    stop: u8,
    cell: u8,
}

const fn door(room: usize) -> usize {
    2 + 2 * room
}

/// Calls `visit` with each legal trip.
#[inline]
pub fn each_trip(burrow: &Burrow, mut visit: impl FnMut(Trip)) {
    let taken = (0..HALLWAY).fold(0_u32, |taken, at| taken | u32::from(burrow[at] != 0) << at);
    for (room, cells) in burrow[HALLWAY..].as_chunks::<DEPTH>().0.iter().enumerate() {
        // The hallway from the door to the nearest amphipod on either side, those two included.
        let left = (taken & ((1 << door(room)) - 1) | 1).ilog2();
        let right = ((taken | 1 << HALLWAY) >> door(room) << door(room)).trailing_zeros();
        let in_sight = STOPS & ((2 << right) - (1 << left));

        let (kind, packed) = (room as u8 + 1, u32::from_le_bytes(*cells));
        let free = packed.trailing_zeros() / 8;
        let has_strangers =
            u64::from(packed ^ u32::from_le_bytes([kind; DEPTH])) >> (8 * free) != 0;
        let mut stops = in_sight & if has_strangers { !taken } else { taken };
        while stops != 0 {
            let stop = stops.trailing_zeros() as usize;
            stops &= stops - 1;
            if has_strangers || burrow[stop] == kind {
                let cell = HALLWAY + DEPTH * room + free as usize - usize::from(!has_strangers);
                visit(Trip { stop: stop as u8, cell: cell as u8 });
            }
        }
    }
}

impl Rules for Amphipods {
    type State = Burrow;
    type Move = Trip;

    #[inline]
    fn moves(&self, burrow: &Burrow, out: &mut Vec<Trip>) {
        each_trip(burrow, |trip| out.push(trip));
    }

    #[inline]
    fn apply(&self, burrow: &mut Burrow, Trip { stop, cell }: Trip) {
        burrow.swap(stop.into(), cell.into());
    }

    #[inline]
    fn cost_of_move(&self, burrow: &Burrow, Trip { stop, cell }: Trip) -> u64 {
        let (stop, cell) = (usize::from(stop), usize::from(cell));
        let (room, depth) = ((cell - HALLWAY) / DEPTH, (cell - HALLWAY) % DEPTH);
        let steps = stop.abs_diff(door(room)) + depth + 1;
        steps as u64 * [0, 1, 10, 100, 1000][usize::from(burrow[stop] | burrow[cell])]
    }
}

impl Puzzle for Amphipods {
    #[inline]
    fn is_solved(&self, burrow: &Burrow) -> bool {
        *burrow == SORTED
    }
}
