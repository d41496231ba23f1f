//! Two-colour boards that fit a word, by the Method of Four Russians: elimination is linear, so its
//! result is the XOR of a table entry for each four cells.

use std::ops::BitXor;

use super::xor_basis::{all_sums, eliminate, reduce};
use crate::flip::model::kernels::{ones, vectorised};
use crate::flip::model::{Grid, Impossible, Ruleset, Solution, Witness};
use crate::{Outcome, Size};

/// All solutions of a board are tried, so there must be few.
const MAX_NULLITY: usize = 8;

/// Some presses, and the lights that are on after them.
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
    /// For each four cells and each state of them, what elimination makes of that state. The sum
    /// over a board leaves no light if and only if the board has a solution.
    attempts: Vec<[Effect; 16]>,
    /// For each light, the cells whose attempts leave it on: a witness if it is left on.
    witnesses: Vec<u64>,
    quiet: Vec<u64>,
    /// The attempts at the one or two states that meet the goal.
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
        let (mut rest, mut attempt) = (lights.bits()[0], Effect::default());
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

    /// Weights that tell the board from both targets, given the lights that are left for each.
    fn witness(&self, first: u64, second: u64) -> u64 {
        let of = |left: u64| self.witnesses[left.trailing_zeros() as usize];
        if first & second == 0 { of(first) ^ of(second) } else { of(first & second) }
    }
}

vectorised! {
    /// The fewest ones in a start plus any quiet patterns, and that sum. A Gray code visits them all.
    fn lightest(starts: [u64; 2], quiet: &[u64]) -> (u32, u64) {
        let (mut best, mut sum) = ((u32::MAX, 0), 0);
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
