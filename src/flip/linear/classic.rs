//! The linear system of the classic rules, as one congruence of polynomials.
//!
//! The first row of presses decides the rest: each later row must put out what is left in the row
//! above. Let `t` be the map that moves a row's bits to both neighbours. Cell `i` is then `U(i)`
//! times cell 0, so rows are polynomials modulo `U(width)`; and a first row `p` adds
//! `p U(height)(t + 1)` to what the chase leaves in the last row.

use std::mem;

use super::Verdict;
use super::poly::Poly;
use crate::flip::grid::Grid;
use crate::flip::kernels;
use crate::flip::rules::Ruleset;
use crate::flip::wiring::Stencil;
use crate::flip::work::Work;
use crate::{Size, Stop};

#[derive(Debug)]
pub(in crate::flip) struct Classic {
    size: Size,
    /// The common divisor of the two polynomials. Just its multiples can be cleared.
    divisor: Poly,
    /// The first row that clears `divisor`.
    inverse: Poly,
    /// The multiples of this are the first rows of the quiet patterns.
    quiet: Poly,
}

impl Classic {
    /// The polynomials cost the square of the width, which a very flat board does not repay.
    pub(super) fn suits(rules: &Ruleset) -> bool {
        let is_cross = rules.stencil() == Some(&Stencil::Cross) && !rules.wraps();
        let is_flat = rules.size().width() / 4096 > rules.size().height();
        is_cross && rules.colours() == 2 && rules.holes().is_none() && !is_flat
    }

    pub(super) fn new(size: Size, work: &mut Work<'_>) -> Result<Self, Stop> {
        let [t, t_plus_one] = [[0, 1], [1, 1]].map(|terms| Poly::from_coefficients(&terms));
        let modulus = Poly::fibonacci(size.width(), &t, &Poly::default(), work)?;
        let effect = Poly::fibonacci(size.height(), &t_plus_one, &modulus, work)?;
        let (divisor, inverse) = effect.common_divisor(&modulus, work)?;
        let (quiet, _) = modulus.divided(&divisor, work)?;
        Ok(Self { size, divisor, inverse, quiet })
    }

    /// The polynomials, and the rows of a chase.
    pub(super) const fn bytes(&self) -> usize {
        4 * self.size.width()
    }

    pub(super) fn nullity(&self) -> usize {
        self.divisor.degree().unwrap_or(0)
    }

    /// Two empty rows or columns side by side would force a whole quiet pattern to be empty.
    pub(super) fn least_quiet_presses(&self) -> u64 {
        self.size.width().max(self.size.height()) as u64 / 2
    }

    pub(super) fn solve(&self, gap: &Grid, work: &mut Work<'_>) -> Result<Verdict, Stop> {
        let left = self.chase(&Poly::default(), Some(gap), |_, _| {}, work)?;
        let (multiple, rest) = Poly::from_fibonacci(&left).divided(&self.divisor, work)?;
        if rest.degree().is_some() {
            return self.witness(&left, work).map(Err);
        }
        let (_, first) = multiple.times(&self.inverse, work)?.divided(&self.quiet, work)?;
        self.presses(&first, Some(gap), |y| y, work).map(Ok)
    }

    pub(super) fn quiet(&self, times: &[u8], work: &mut Work<'_>) -> Result<Grid, Stop> {
        let first = Poly::from_coefficients(times).times(&self.quiet, work)?;
        self.presses(&first, None, |y| y, work)
    }

    /// The wiring is symmetric, so a witness is a quiet pattern that meets an odd number of the
    /// lights `left` in the last row. It is chased from there upwards.
    fn witness(&self, left: &[u64], work: &mut Work<'_>) -> Result<Grid, Stop> {
        let mut last = self.quiet.clone();
        for _ in 1..self.nullity() {
            work.pace(self.size.width())?;
            let row = last.to_fibonacci(left.len());
            let met = row.iter().zip(left).fold(0, |met, (row, left)| met ^ row & left);
            if met.count_ones() % 2 == 1 {
                break;
            }
            last = Poly::monomial(1).times(&last, work)?;
        }
        self.presses(&last, None, |y| self.size.height() - 1 - y, work)
    }

    /// All rows of a chase, each at the height that `place` gives it.
    fn presses(
        &self,
        first: &Poly,
        gap: Option<&Grid>,
        place: impl Fn(usize) -> usize,
        work: &mut Work<'_>,
    ) -> Result<Grid, Stop> {
        let mut grid = Grid::zeros(self.size);
        let bits = grid.bits_mut();
        let store = |y, row: &[u64]| kernels::xor_at(bits, row, place(y) * self.size.width());
        self.chase(first, gap, store, work)?;
        Ok(grid)
    }

    /// Shows `visit` each row of presses, and gives the lights left in the last row.
    fn chase(
        &self,
        first: &Poly,
        gap: Option<&Grid>,
        mut visit: impl FnMut(usize, &[u64]),
        work: &mut Work<'_>,
    ) -> Result<Vec<u64>, Stop> {
        let (width, words) = (self.size.width(), self.size.width().div_ceil(64));
        let mut row = [&[0][..], &first.to_fibonacci(words), &[0]].concat();
        let mut above = vec![0; words + 2];
        for y in 0..self.size.height() {
            work.pace(words + 4)?;
            visit(y, &row[1..=words]);
            // The row above turns into the row below.
            let below = &mut above[1..=words];
            kernels::xor_neighbours(below, &row);
            gap.inspect(|gap| kernels::xor_from(below, gap.bits(), y * width));
            below[words - 1] &= u64::MAX >> (words * 64 - width);
            mem::swap(&mut above, &mut row);
        }
        Ok(row[1..=words].to_vec())
    }
}
