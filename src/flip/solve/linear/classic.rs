//! The linear system of the classic Lights Out rules, as one congruence of polynomials over GF(2).
//!
//! In light chasing, the first row of presses determines the rest: each later row must turn off the
//! lights left in the row above. Let `t` be the linear map that moves each bit of a row to both its
//! neighbours, and `U` the Fibonacci polynomials. Cell `i` is then `U(i)` applied to cell 0, so
//! rows are polynomials modulo `U(width)`. A first row `p` adds `p` times `U(height)`, evaluated at
//! `t + 1`, to the lights that the chase leaves in the last row.

use std::mem;
use std::ops::Range;

use super::poly::Poly;
use crate::core::meter::Meter;
use crate::flip::model::kernels;
use crate::flip::model::{Grid, Ruleset, Stencil};
use crate::{Size, Stop};

/// An upper estimate of the memory, in bytes for each column of the board: 16 polynomials or rows,
/// of one bit for each column.
const BYTES_PER_COLUMN: usize = 2;

#[derive(Debug)]
pub(crate) struct Classic {
    size: Size,
    modulus: Poly,
    /// The change that light chasing makes to the last row's lights when only cell 0 of the first
    /// row is pressed, as a polynomial. If that is zero, `modulus` is stored instead. The degree is
    /// at most the board's shorter side.
    effect: Poly,
    /// The GCD of `modulus` and `effect`. A board is solvable only if the lights that chasing
    /// leaves in the last row, as a polynomial, are a multiple of this.
    divisor: Poly,
    /// The Bézout coefficient: `modulus * cofactor` is congruent to `divisor` modulo `effect`.
    cofactor: Poly,
    /// The polynomial `modulus / divisor`. Its multiples, read as rows of cells, are the first rows
    /// of the press patterns that change no light.
    quiet: Poly,
}

impl Classic {
    pub(super) fn suits(rules: &Ruleset) -> bool {
        let is_cross = rules.stencil() == Some(&Stencil::Cross) && !rules.wraps();
        is_cross && rules.colours() == 2 && rules.holes().is_none()
    }

    pub(super) fn new(size: Size, meter: &mut Meter) -> Result<Self, Stop> {
        meter.check_fits(BYTES_PER_COLUMN * size.width())?;
        let [t, t_plus_one] = [[0, 1], [1, 1]].map(|terms| Poly::from_coefficients(&terms));
        let modulus = Poly::fibonacci(size.width(), &t, &Poly::default(), meter)?;
        let effect = Poly::fibonacci(size.height(), &t_plus_one, &modulus, meter)?;
        let effect = if effect.is_zero() { modulus.clone() } else { effect };
        let (divisor, cofactor) = modulus.clone().common_divisor(&effect, meter)?;
        let (quiet, _) = modulus.clone().divided(&divisor, meter)?;
        Ok(Self { size, modulus, effect, divisor, cofactor, quiet })
    }

    pub(super) const fn bytes(&self) -> usize {
        BYTES_PER_COLUMN * self.size.width()
    }

    pub(super) fn nullity(&self) -> usize {
        self.divisor.degree().unwrap_or(0)
    }

    /// The free variables: the last `nullity` buttons of the first row. `solve` never presses them,
    /// since it reduces the first row modulo `quiet`.
    pub(super) fn pivot_buttons(&self) -> Range<usize> {
        self.size.width() - self.nullity()..self.size.width()
    }

    /// A lower bound on the presses of a nonempty quiet pattern (presses that change no light). Two
    /// adjacent rows or columns without a press would force the whole pattern to be empty.
    pub(super) fn least_quiet_presses(&self) -> u64 {
        self.size.width().max(self.size.height()) as u64 / 2
    }

    /// The presses that flip the lights in `gap`. If there are none, the inner error holds a weight
    /// for each light that proves it (see `Witness`).
    pub(super) fn solve(&self, gap: &Grid, meter: &mut Meter) -> Result<Result<Grid, Grid>, Stop> {
        let none = vec![0; self.words()];
        let left = self.chase(&none, gap.bits(), self.size.height(), |_, _| {}, meter)?;
        Ok(match self.first_row(Poly::from_fibonacci(&left, meter)?, meter)? {
            Some(first) => Ok(self.presses(&self.row_of(&first, meter)?, gap.bits(), meter)?),
            None => Err(self.witness(&left, meter)?),
        })
    }

    /// The first row of presses from which light chasing clears the lights `left` in the last row,
    /// or `None` if there is none. This is the polynomial `p` of least degree for which
    /// `p * effect` is congruent to `left` modulo `modulus`. It is found by adding to `left` a
    /// multiple of `modulus` that makes it divisible by `effect`, and then dividing. This way every
    /// multiplication has one factor of low degree, however wide the board is.
    fn first_row(&self, mut left: Poly, meter: &mut Meter) -> Result<Option<Poly>, Stop> {
        let (multiple, rest) =
            left.clone().modulo(&self.effect, meter)?.divided(&self.divisor, meter)?;
        if !rest.is_zero() {
            return Ok(None);
        }
        let factor = multiple.times(&self.cofactor, meter)?.modulo(&self.effect, meter)?;
        left.add(&factor.times(&self.modulus, meter)?, 0);
        let (first, _) = left.divided(&self.effect, meter)?;
        first.modulo(&self.quiet, meter).map(Some)
    }

    /// The null vector (presses that change no light) whose first row is `self.quiet` multiplied by
    /// the polynomial with coefficients `times`.
    pub(super) fn quiet(&self, times: &[u8], meter: &mut Meter) -> Result<Grid, Stop> {
        let first = Poly::from_coefficients(times).times(&self.quiet, meter)?;
        self.presses(&self.row_of(&first, meter)?, &[], meter)
    }

    /// A certificate that the board is unsolvable: a null vector that overlaps an odd number of the
    /// lights `left` in the last row. That suffices because the wiring matrix is symmetric. The
    /// vector's last row is found first, and light chasing upwards gives its first row.
    fn witness(&self, left: &[u64], meter: &mut Meter) -> Result<Grid, Stop> {
        let mut multiple = self.quiet.clone();
        let last = loop {
            let row = self.row_of(&multiple, meter)?;
            let met = row.iter().zip(left).fold(0, |met, (row, left)| met ^ row & left);
            if met.count_ones() % 2 == 1 {
                break row;
            }
            multiple = Poly::monomial(1).times(&multiple, meter)?;
        };
        let first = self.chase(&last, &[], self.size.height() - 1, |_, _| {}, meter)?;
        self.presses(&first, &[], meter)
    }

    /// The number of 64-bit words in one row of the board.
    const fn words(&self) -> usize {
        self.size.width().div_ceil(64)
    }

    fn row_of(&self, poly: &Poly, meter: &mut Meter) -> Result<Vec<u64>, Stop> {
        poly.to_fibonacci(self.words(), meter)
    }

    /// The whole grid of presses that light chasing derives from the `first` row and `lights`.
    fn presses(&self, first: &[u64], lights: &[u64], meter: &mut Meter) -> Result<Grid, Stop> {
        let mut bits = Vec::with_capacity(self.size.area() / 64 + 2);
        bits.push(0);
        let store = |y, row: &[u64]| kernels::append(&mut bits, y * self.size.width(), row);
        self.chase(first, lights, self.size.height(), store, meter)?;
        Ok(Grid::from_bits(self.size, bits))
    }

    /// Chases `lights` down `rows` rows of the board, starting with the presses in `first`. Returns
    /// the lights left in the last of those rows, which are the presses of the next. `visit` gets
    /// each row's index and presses, followed by a zero word. An empty `lights` slice stands for a
    /// board with all lights off.
    fn chase(
        &self,
        first: &[u64],
        lights: &[u64],
        rows: usize,
        mut visit: impl FnMut(usize, &[u64]),
        meter: &mut Meter,
    ) -> Result<Vec<u64>, Stop> {
        let width = self.size.width();
        let words = self.words();
        let (mut row, mut above) = ([&[0], first, &[0]].concat(), vec![0; words + 2]);
        let mut padded = vec![0; words + 1];
        for y in 0..rows {
            meter.poll(words + 4)?;
            visit(y, &row[1..]);
            let mut own = lights.get(y * width / 64..).unwrap_or_default();
            if own.len() <= words {
                // Copy to `padded`, so that the kernel can read a word past the end of `lights`.
                // Stale words in `padded` lie beyond this row, and are masked off below.
                padded[..own.len()].copy_from_slice(own);
                own = &padded;
            }
            // The next row of presses is computed in place, in the buffer of the previous row.
            let below = &mut above[1..=words];
            kernels::chase_row(below, &row, own, y * width % 64);
            below[words - 1] &= u64::MAX >> (words * 64 - width);
            mem::swap(&mut above, &mut row);
        }
        Ok(row[1..=words].to_vec())
    }
}
