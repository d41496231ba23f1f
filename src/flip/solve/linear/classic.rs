//! The linear system of the classic rules, as one congruence of polynomials.
//!
//! The first row of presses decides the rest: each later row must put out what is left in the row
//! above. Let `t` be the map that moves a row's bits to both neighbours. Cell `i` is then `U(i)`
//! times cell 0, so rows are polynomials modulo `U(width)`; and a first row `p` adds
//! `p U(height)(t + 1)` to what the chase leaves in the last row.

use std::mem;
use std::ops::Range;

use super::poly::Poly;
use crate::core::meter::Meter;
use crate::flip::model::kernels;
use crate::flip::model::{Grid, Ruleset, Stencil};
use crate::{Size, Stop};

#[derive(Debug)]
pub(crate) struct Classic {
    size: Size,
    modulus: Poly,
    /// What a first row of 1 adds to the last row. It is not zero, and no longer than either side.
    effect: Poly,
    /// The greatest common divisor of the two. Only its multiples can be cleared from the last row.
    divisor: Poly,
    /// The modulus times this is `divisor`, modulo `effect`.
    cofactor: Poly,
    /// The multiples of this are the first rows of the quiet patterns.
    quiet: Poly,
}

impl Classic {
    pub(super) fn suits(rules: &Ruleset) -> bool {
        let is_cross = rules.stencil() == Some(&Stencil::Cross) && !rules.wraps();
        is_cross && rules.colours() == 2 && rules.holes().is_none()
    }

    pub(super) fn new(size: Size, meter: &mut Meter) -> Result<Self, Stop> {
        meter.hold(Self::bytes_for(size))?;
        let [t, t_plus_one] = [[0, 1], [1, 1]].map(|terms| Poly::from_coefficients(&terms));
        let modulus = Poly::fibonacci(size.width(), &t, &Poly::default(), meter)?;
        let effect = Poly::fibonacci(size.height(), &t_plus_one, &modulus, meter)?;
        let effect = if effect.is_zero() { modulus.clone() } else { effect };
        let (divisor, cofactor) = modulus.clone().common_divisor(&effect, meter)?;
        let (quiet, _) = modulus.clone().divided(&divisor, meter)?;
        Ok(Self { size, modulus, effect, divisor, cofactor, quiet })
    }

    pub(super) const fn bytes(&self) -> usize {
        Self::bytes_for(self.size)
    }

    /// The polynomials and the rows of a chase: at most sixteen of a bit a column.
    const fn bytes_for(size: Size) -> usize {
        2 * size.width()
    }

    pub(super) fn nullity(&self) -> usize {
        self.divisor.degree().unwrap_or(0)
    }

    /// A first row is reduced modulo `quiet`, so it never presses its last cells.
    pub(super) fn pivot_buttons(&self) -> Range<usize> {
        self.size.width() - self.nullity()..self.size.width()
    }

    /// Two empty rows or columns side by side would force a whole quiet pattern to be empty.
    pub(super) fn least_quiet_presses(&self) -> u64 {
        self.size.width().max(self.size.height()) as u64 / 2
    }

    pub(super) fn solve(&self, gap: &Grid, meter: &mut Meter) -> Result<Result<Grid, Grid>, Stop> {
        let left = self.chase(&vec![0; self.words()], gap.bits(), |_, _| {}, meter)?;
        Ok(match self.first_row(Poly::from_fibonacci(&left, meter)?, meter)? {
            Some(first) => Ok(self.presses(&self.row_of(&first, meter)?, gap.bits(), meter)?),
            None => Err(self.witness(&left, meter)?),
        })
    }

    /// The least first row that clears `left`. It adds the multiple of the modulus that makes
    /// `left` divisible by the effect: every step then has a short factor, however wide the board
    /// is.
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

    pub(super) fn quiet(&self, times: &[u8], meter: &mut Meter) -> Result<Grid, Stop> {
        let first = Poly::from_coefficients(times).times(&self.quiet, meter)?;
        self.presses(&self.row_of(&first, meter)?, &[], meter)
    }

    /// The wiring is symmetric, so a witness is a quiet pattern that meets an odd number of the
    /// lights `left` in the last row. A chase upwards from there gives its first row.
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
        let mut first = Vec::new();
        let keep_final = |y, row: &[u64]| {
            if y + 1 == self.size.height() {
                first = row[..self.words()].to_vec();
            }
        };
        self.chase(&last, &[], keep_final, meter)?;
        self.presses(&first, &[], meter)
    }

    /// The words of a row.
    const fn words(&self) -> usize {
        self.size.width().div_ceil(64)
    }

    fn row_of(&self, poly: &Poly, meter: &mut Meter) -> Result<Vec<u64>, Stop> {
        poly.to_fibonacci(self.words(), meter)
    }

    /// All rows of a chase.
    fn presses(&self, first: &[u64], lights: &[u64], meter: &mut Meter) -> Result<Grid, Stop> {
        let mut bits = Vec::with_capacity(self.size.area() / 64 + 2);
        bits.push(0);
        let store = |y, row: &[u64]| kernels::append(&mut bits, y * self.size.width(), row);
        self.chase(first, lights, store, meter)?;
        Ok(Grid::from_bits(self.size, bits))
    }

    /// Shows `visit` each row of presses, followed by a word of zeros, and gives the lights left in
    /// the last row. Empty `lights` stand for a board that is off.
    fn chase(
        &self,
        first: &[u64],
        lights: &[u64],
        mut visit: impl FnMut(usize, &[u64]),
        meter: &mut Meter,
    ) -> Result<Vec<u64>, Stop> {
        let (width, words) = (self.size.width(), self.words());
        let (mut row, mut above) = ([&[0], first, &[0]].concat(), vec![0; words + 2]);
        let mut padded = vec![0; words + 1];
        for y in 0..self.size.height() {
            meter.poll(words + 4)?;
            visit(y, &row[1..]);
            let mut own = lights.get(y * width / 64..).unwrap_or_default();
            if own.len() <= words {
                // Stale words of `padded` lie past the end of this row, and are masked off.
                padded[..own.len()].copy_from_slice(own);
                own = &padded;
            }
            // The row above turns into the row below.
            let below = &mut above[1..=words];
            kernels::chase_row(below, &row, own, y * width % 64);
            below[words - 1] &= u64::MAX >> (words * 64 - width);
            mem::swap(&mut above, &mut row);
        }
        Ok(row[1..=words].to_vec())
    }
}
