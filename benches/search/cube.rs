//! Bidirectional BFS on the 2x2x2 cube beside `pathfinding`, with the same closure on both sides.

use gridplay::search;
use pathfinding::prelude as peer;

use crate::race::Race;

/// For each corner's place, three times the piece that is there, plus its twist.
type Cube = [u8; 8];

const SOLVED: Cube = [0, 3, 6, 9, 12, 15, 18, 21];

/// For the up, right and front faces: the places that a quarter turn cycles, and the twist that it
/// gives the piece which arrives at each.
const FACES: [([usize; 4], [u8; 4]); 3] =
    [([0, 1, 2, 3], [0; 4]), ([0, 3, 7, 4], [2, 1, 2, 1]), ([0, 4, 5, 1], [1, 2, 1, 2])];

#[inline]
fn quarter_turn(cube: Cube, face: usize) -> Cube {
    let (places, twists) = FACES[face];
    let mut turned = cube;
    for at in 0..4 {
        let corner = cube[places[(at + 3) % 4]];
        turned[places[at]] = corner / 3 * 3 + (corner + twists[at]) % 3;
    }
    turned
}

/// The cube after a quarter, a half and three quarters of a turn of each face.
#[inline]
fn successors(&cube: &Cube) -> [Cube; 9] {
    let mut next = [cube; 9];
    for at in 0..9 {
        next[at] = quarter_turn(if at % 3 == 0 { cube } else { next[at - 1] }, at / 3);
    }
    next
}

pub fn race() -> Race {
    let mut seed = 1_u64;
    let mut turn_at_random = |cube, _| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        successors(&cube)[(seed >> 33) as usize % 9]
    };
    let cubes: [Cube; 20] = std::array::from_fn(|_| (0..100).fold(SOLVED, &mut turn_at_random));
    let ours = |cube| {
        let turns = search::rules(successors);
        let outcome = search::bidirectional_bfs(&turns, &turns, [cube], [SOLVED]);
        outcome.solved().unwrap().moves().len() as u64
    };
    let theirs = |cube| {
        peer::bfs_bidirectional(&cube, &SOLVED, successors, successors).unwrap().len() as u64 - 1
    };
    Race::new("bidirectional BFS, 20 2x2x2 cubes", 170, move || cubes.map(ours).iter().sum())
        .against("pathfinding", move || cubes.map(theirs).iter().sum())
}
