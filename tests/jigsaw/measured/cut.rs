//! Cuts jigsaws with curved tabs, and traces their pieces as a scanner would.

use std::f64::consts::TAU;

use gridplay::jigsaw::{Assembly, Outline, Scan, Seam, Side};
use gridplay::{Cell, Size};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The usual distance between two corners.
pub const PITCH: f64 = 400.0;
const POINTS_PER_CURVE: usize = 10;

pub type Point = [f64; 2];

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// A number within `reach` of 0.
    pub fn within(&mut self, reach: f64) -> f64 {
        reach * (f64::from(self.0.next_u32()) / f64::from(1_u32 << 31) - 1.0)
    }
}

/// A piece, and where it belongs.
#[derive(Clone, Debug)]
pub struct Traced {
    pub sides: [Outline; 4],
    /// Its cell and the turns that bring it upright; `None` if it is from another puzzle.
    pub home: Option<(Cell, u8)>,
}

/// The pieces of a picture, shuffled and turned, with each coordinate up to `noise` off.
pub fn cut(size: impl Into<Size>, noise: f64, seed: u64) -> Vec<Traced> {
    let (size, mut dice) = (size.into(), Dice::new(seed));
    let sides = in_place(size, &mut dice);
    let mut pieces: Vec<_> =
        size.cells().zip(sides).map(|(cell, sides)| trace(cell, sides, noise, &mut dice)).collect();
    (1..pieces.len()).rev().for_each(|last| pieces.swap(last, dice.below(last + 1)));
    pieces
}

/// The sides of each piece in reading order, where they lie in the picture.
pub fn in_place(size: Size, dice: &mut Dice) -> Vec<[Vec<Point>; 4]> {
    let (width, height) = (size.width(), size.height());
    let mut line = |at: usize, last: usize| {
        PITCH * (at as f64 + if at == 0 || at == last { 0.0 } else { dice.within(0.06) })
    };
    let corners: Vec<Vec<Point>> = (0..=height)
        .map(|y| (0..=width).map(|x| [line(x, width), line(y, height)]).collect())
        .collect();
    let mut sides: Vec<[Vec<Point>; 4]> = Vec::new();
    for (x, y) in size.cells().map(Into::into) {
        let around = [corners[y][x], corners[y][x + 1], corners[y + 1][x + 1], corners[y + 1][x]];
        let is_rim = [y == 0, x == width - 1, y == height - 1, x == 0];
        let mate = |back: usize, side: usize| {
            sides[sides.len() - back][side].iter().rev().copied().collect()
        };
        let piece =
            std::array::from_fn(|side| match (side, [around[side], around[(side + 1) % 4]]) {
                (_, ends) if is_rim[side] => ends.to_vec(),
                (0, _) => mate(width, 2),
                (3, _) => mate(1, 1),
                (_, ends) => tab(ends, dice),
            });
        sides.push(piece);
    }
    sides
}

/// Three Bézier curves: a shoulder, the head and the other shoulder.
fn tab([from, to]: [Point; 2], dice: &mut Dice) -> Vec<Point> {
    let [first_bend, last_bend, lift, lean] = [0; 4].map(|_| dice.within(0.04));
    let (middle, neck) = (0.5 + dice.within(0.07), 0.1 + dice.within(0.015));
    let controls = [
        [0.0, 0.0],
        [0.2, first_bend],
        [middle + lean, lift - neck],
        [middle - neck, lift + neck],
        [middle - 2.0 * neck - lean, lift + 3.0 * neck],
        [middle + 2.0 * neck - lean, lift + 3.0 * neck],
        [middle + neck, lift + neck],
        [middle + lean, lift - neck],
        [0.8, last_bend],
        [1.0, 0.0],
    ];
    let (way, dx, dy) = ([-1.0, 1.0][dice.below(2)], to[0] - from[0], to[1] - from[1]);
    let point = |step: usize| {
        let curve = (step / POINTS_PER_CURVE).min(2);
        let t = step as f64 / POINTS_PER_CURVE as f64 - curve as f64;
        let s = 1.0 - t;
        let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
        let [along, out]: Point = [0, 1]
            .map(|axis| controls[3 * curve..].iter().zip(weights).map(|(c, w)| c[axis] * w).sum());
        [from[0] + along * dx - way * out * dy, from[1] + along * dy + way * out * dx]
    };
    (0..=3 * POINTS_PER_CURVE).map(point).collect()
}

fn trace(cell: Cell, mut sides: [Vec<Point>; 4], noise: f64, dice: &mut Dice) -> Traced {
    let ((sin, cos), [left, top]) = (dice.within(TAU).sin_cos(), sides[0][0]);
    let turns = dice.below(4);
    sides.rotate_left(turns);
    let sides = sides.map(|points| {
        let seen = |&[x, y]: &Point| {
            let (x, y) = (x - left, y - top);
            [x * cos - y * sin, x * sin + y * cos].map(|at| (at + dice.within(noise)).round())
        };
        let seen = points.iter().map(seen);
        if points.len() == 2 { Outline::flat(seen) } else { Outline::new(seen) }.unwrap()
    });
    Traced { sides, home: Some((cell, turns as u8)) }
}

pub fn scan(pieces: &[Traced]) -> Scan {
    Scan::new(pieces.iter().map(|piece| piece.sides.clone())).unwrap()
}

/// Whether the two sides of `join` were one cut.
pub fn is_true(join: Seam, pieces: &[Traced]) -> bool {
    is_one_cut(join, |piece| pieces[piece].home)
}

/// As [`is_true`], for any pieces that have a `home`.
pub fn is_one_cut(join: Seam, home: impl Fn(usize) -> Option<(Cell, u8)>) -> bool {
    // The middle of a side, in half cells.
    let middles = join.sides().map(|at| {
        let (cell, turns) = home(at.piece())?;
        let (right, down) = match at.side().turned(turns) {
            Side::Top => (1, 0),
            Side::Right => (2, 1),
            Side::Bottom => (1, 2),
            Side::Left => (0, 1),
        };
        Some((2 * cell.x() + right, 2 * cell.y() + down))
    });
    middles[0].is_some() && middles[0] == middles[1]
}

pub fn true_joins(assembly: &Assembly, pieces: &[Traced]) -> usize {
    assembly.joins().filter(|&join| is_true(join, pieces)).count()
}
