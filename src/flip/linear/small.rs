//! Two-colour boards that fit a word, solved in a few dozen instructions.

use crate::flip::grid::Grid;
use crate::flip::kernels::{ones, vectorised};
use crate::flip::rules::Ruleset;
use crate::flip::solution::Solution;
use crate::flip::witness::{Impossible, Witness};
use crate::flip::work::Work;
use crate::{Outcome, Size};

/// All solutions of a board are tried, so there must be few.
const MAX_NULLITY: usize = 8;

/// Some presses, and the lights that are on after them.
#[derive(Clone, Copy, Debug, Default)]
struct Effect {
    presses: u64,
    lights: u64,
}

impl Effect {
    const fn plus(self, other: Self) -> Self {
        Self { presses: self.presses ^ other.presses, lights: self.lights ^ other.lights }
    }
}

#[derive(Debug)]
pub(in crate::flip) struct Small {
    size: Size,
    button_size: Size,
    /// For each four cells and each state of them, the best attempt to put them out. Attempts add
    /// up, and leave no light just where there is a solution.
    attempts: Vec<[Effect; 16]>,
    /// For each light that attempts can leave, the cells whose attempts do.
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
        let (mut basis, mut quiet) = (Vec::new(), Vec::new());
        for button in rules.buttons() {
            match reduce(&basis, Effect { presses: 1 << button, lights: rules.reach_word(button) })
            {
                Effect { presses, lights: 0 } => quiet.push(presses),
                effect => basis.push(effect),
            }
        }
        if quiet.len() > MAX_NULLITY {
            return None;
        }
        let attempt = |lights| reduce(&basis, Effect { presses: 0, lights });
        let singles: Vec<_> =
            (0..size.area().next_multiple_of(4)).map(|i| attempt(1 << i)).collect();
        let mut witnesses = vec![0; singles.len()];
        for (cell, single) in singles.iter().enumerate() {
            ones(single.lights).for_each(|left| witnesses[left] |= 1 << cell);
        }
        let sum = |four: &[Effect], state| {
            ones(state).map(|i| four[i]).fold(Effect::default(), Effect::plus)
        };
        let attempts =
            singles.chunks(4).map(|four| std::array::from_fn(|i| sum(four, i as u64))).collect();
        let targets: Vec<_> = rules.targets().map(|target| attempt(target.bits()[0])).collect();
        let targets = [*targets.first()?, *targets.last()?];
        Some(Self { size, button_size, attempts, witnesses, quiet, targets })
    }

    #[inline]
    pub(in crate::flip) fn solve(
        &self,
        lights: &Grid,
        work: &mut Work<'_>,
    ) -> Outcome<Solution, Impossible> {
        let (mut rest, mut attempt) = (lights.bits()[0], Effect::default());
        for attempts in &self.attempts {
            attempt = attempt.plus(attempts[rest as usize % 16]);
            rest /= 16;
        }
        let [first, second] = self.targets.map(|target| target.plus(attempt));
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
        work.found(count.into());
        let grid = Grid::from_word(self.button_size, presses);
        Outcome::Solved(Solution::counted(grid, count.into(), true))
    }

    /// Weights that tell the board from both targets, given the lights that are left for each.
    fn witness(&self, first: u64, second: u64) -> u64 {
        let of = |left: u64| self.witnesses[left.trailing_zeros() as usize];
        if first & second == 0 { of(first) ^ of(second) } else { of(first & second) }
    }
}

/// Clears the lowest light of each member of `basis`, which no later member has.
fn reduce(basis: &[Effect], start: Effect) -> Effect {
    basis.iter().fold(start, |effect, &member| {
        let is_lit = effect.lights >> member.lights.trailing_zeros() & 1 == 1;
        if is_lit { effect.plus(member) } else { effect }
    })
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
