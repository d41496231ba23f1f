//! What the match runner and the trainer share: dice, and random openings.

use gridplay::connect6::{self, Board, Point};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Seeded random numbers.
#[derive(Clone, Debug)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.fraction() * bound as f64) as usize
    }
}

/// Plays `stones` random stones within three steps of `centre`, which gets the first, on a copy of
/// the empty `board`. The side to move next has no win by double threats.
pub fn random_opening(board: &Board, centre: Point, stones: usize, dice: &mut Dice) -> Board {
    loop {
        let mut board = board.clone();
        let mut next = Some(centre);
        while board.stones().len() < stones {
            // A point that is taken or off the board is drawn again.
            let _ = next.map(|point| board.place(point));
            let [x, y] = [centre.x(), centre.y()].map(|at| (at + dice.below(7)).wrapping_sub(3));
            next = Point::new(x, y);
        }
        if !connect6::prove(&board).is_solved() {
            return board;
        }
    }
}
