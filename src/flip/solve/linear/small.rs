//! Solves two-colour boards of up to 64 cells by the Method of Four Russians. Gaussian elimination
//! is linear in the lights, so its result is the XOR of one table entry for each four cells.

use std::ops::BitXor;

use super::xor_basis::{all_sums, eliminate, reduce};
use crate::flip::model::kernels::{ones, vectorised};
use crate::flip::model::{Grid, Impossible, Ruleset, Solution, Witness};
use crate::{Outcome, Size};

/// The largest null space dimension that `Small` accepts. A round cap, since `solve` tries all
/// `2^nullity` solutions.
const MAX_NULLITY: usize = 8;

/// A set of presses and the lights that are on after them, both as bit masks.
#[derive(Clone, Copy, Debug, Default)]
struct Effect {
    presses: u64,
    lights: u64,
}

impl BitXor for Effect {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self { presses: self.presses ^ other.presses, lights: self.lights ^ other.lights }
    }
}

#[derive(Debug)]
pub(crate) struct Small {
    size: Size,
    button_size: Size,
    /// For each group of four cells and each of its 16 states, the presses that Gaussian
    /// elimination makes and the lights that remain. A board can be turned off exactly if the
    /// entries for its groups' states XOR to no remaining light.
    attempts: Vec<[Effect; 16]>,
    /// For each light `i`, a mask of cells. A cell is in the mask if Gaussian elimination of the
    /// board with only that cell lit leaves light `i` on. If elimination leaves light `i` on for
    /// some board, the mask is a witness that this board is unsolvable.
    witnesses: Vec<u64>,
    /// A basis of the null space: the sets of presses that change no light.
    quiet: Vec<u64>,
    /// For each of the two goal states, taken as a board to turn off: the presses that Gaussian
    /// elimination makes, and the lights that remain on. If there is only one goal state, both
    /// entries are the same.
    targets: [Effect; 2],
}

impl Small {
    pub(super) fn new(rules: &Ruleset) -> Option<Self> {
        let (size, button_size) = (rules.size(), rules.button_size());
        if rules.colours() != 2 || size.area().max(button_size.area()) > 64 {
            return None;
        }
        let effect =
            |button: usize| Effect { presses: 1 << button, lights: rules.reach_word(button) };
        let effects: Vec<_> = rules.buttons().map(effect).collect();
        let (basis, quiet) = eliminate(&effects, |effect| effect.lights);
        let quiet: Vec<_> = quiet.iter().map(|effect| effect.presses).collect();
        if quiet.len() > MAX_NULLITY {
            return None;
        }
        let attempt =
            |lights| reduce(&basis, Effect { presses: 0, lights }, |effect| effect.lights);
        let singles: Vec<_> =
            (0..size.area().next_multiple_of(4)).map(|i| attempt(1 << i)).collect();
        let mut witnesses = vec![0; singles.len()];
        for (cell, single) in singles.iter().enumerate() {
            ones(single.lights).for_each(|left| witnesses[left] |= 1 << cell);
        }
        let attempts = singles.chunks(4).flat_map(|four| all_sums(four).try_into()).collect();
        let targets: Vec<_> = rules.targets().map(|target| attempt(target.bits()[0])).collect();
        let targets = [*targets.first()?, *targets.last()?];
        Some(Self { size, button_size, attempts, witnesses, quiet, targets })
    }

    #[inline]
    pub(crate) fn solve(&self, lights: &Grid) -> Outcome<Solution, Impossible> {
        let mut rest = lights.bits()[0];
        let mut attempt = Effect::default();
        for attempts in &self.attempts {
            attempt = attempt ^ attempts[rest as usize % 16];
            rest /= 16;
        }
        let [first, second] = self.targets.map(|target| target ^ attempt);
        let starts = match (first.lights, second.lights) {
            (0, 0) => [first.presses, second.presses],
            (0, _) => [first.presses; 2],
            (_, 0) => [second.presses; 2],
            (first, second) => {
                let weights = Grid::from_word(self.size, self.witness(first, second));
                return Outcome::Unsolvable(Impossible::Witness(Witness::new(weights)));
            }
        };
        let (count, presses) = lightest(starts, &self.quiet);
        let grid = Grid::from_word(self.button_size, presses);
        Outcome::Solved(Solution::counted(grid, count.into(), true))
    }

    /// A mask of cells that proves both goal states unreachable: no press changes the parity of the
    /// number of lit cells in it, and the board differs from both goal states in that parity.
    /// `first` and `second` are the lights that Gaussian elimination could not match to each goal
    /// state.
    fn witness(&self, first: u64, second: u64) -> u64 {
        let of = |left: u64| self.witnesses[left.trailing_zeros() as usize];
        if first & second == 0 { of(first) ^ of(second) } else { of(first & second) }
    }
}

vectorised! {
    /// Finds the word with the fewest set bits among all XORs of one of `starts` with a subset of
    /// `quiet`, by Gray code enumeration. Returns its popcount and the word.
    fn lightest(starts: [u64; 2], quiet: &[u64]) -> (u32, u64) {
        let mut best = (u32::MAX, 0);
        let mut sum = 0;
        for step in 1..=1_usize << quiet.len() {
            for presses in starts.map(|start| start ^ sum) {
                best = if presses.count_ones() < best.0 { (presses.count_ones(), presses) } else { best };
            }
            sum ^= quiet.get(step.trailing_zeros() as usize).unwrap_or(&0);
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_builds_find_the_lightest_sum() {
        for build in [lightest, lightest::portable] {
            assert_eq!(build([0b111_1111, 0b1_1011_0000], &[0b111, 0b11_1000]), (1, 0b100_0000));
        }
    }
}
