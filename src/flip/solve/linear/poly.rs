//! Polynomials in `t` over GF(2), and the Fibonacci polynomials among them.
//!
//! Here `U(0) = 1`, `U(1) = t` and `U(n + 1) = t U(n) + U(n - 1)`.

use std::mem;
use std::ops::Range;

use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels;

/// Mask `i` selects the lower half of every block of `2^(i + 1)` bits in a word.
const LOWER_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// A polynomial over GF(2), in which bit `i` is the coefficient of `t^i`. The last word is never
/// zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Poly(Vec<u64>);

impl Poly {
    pub(super) fn monomial(degree: usize) -> Self {
        let mut words = vec![0; degree / 64];
        words.push(1 << (degree % 64));
        Self(words)
    }

    /// Builds a polynomial from coefficients that are 0 or 1, starting with the constant term.
    pub(super) fn from_coefficients(coefficients: &[u8]) -> Self {
        Self::trimmed(coefficients.chunks(64).map(|bits| kernels::gather(bits, 0)).collect())
    }

    fn trimmed(words: Vec<u64>) -> Self {
        let mut poly = Self(words);
        poly.trim();
        poly
    }

    pub(super) const fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The degree, or `None` for the zero polynomial.
    #[inline]
    pub(super) fn degree(&self) -> Option<usize> {
        self.0.last().map(|top| (self.0.len() - 1) * 64 + top.ilog2() as usize)
    }

    fn exponents(&self) -> impl Iterator<Item = usize> + '_ {
        let words = self.0.iter().enumerate();
        words.flat_map(|(place, &word)| kernels::ones(word).map(move |bit| place * 64 + bit))
    }

    #[inline]
    fn trim(&mut self) {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    /// Adds `other` times `t^shift`.
    #[inline]
    pub(super) fn add(&mut self, other: &Self, shift: usize) {
        let Some(degree) = other.degree() else { return };
        self.0.resize(self.0.len().max((degree + shift) / 64 + 1), 0);
        kernels::xor_at(&mut self.0, &other.0, shift);
        self.trim();
    }

    pub(super) fn times(&self, other: &Self, meter: &mut Meter) -> Result<Self, Stop> {
        let mut product = Self::default();
        for exponent in self.exponents() {
            meter.poll(other.0.len())?;
            product.add(other, exponent);
        }
        Ok(product)
    }

    /// Over GF(2), squaring doubles each exponent.
    fn squared(&self) -> Self {
        let mut square = vec![0; 2 * self.0.len()];
        self.exponents().for_each(|exponent| square[exponent / 32] |= 1 << (exponent % 32 * 2));
        Self::trimmed(square)
    }

    /// Long division in place: replaces `self` by its remainder modulo `divisor`, and calls `term`
    /// with the exponent of each term of the quotient.
    #[inline]
    fn reduce(
        &mut self,
        divisor: &Self,
        mut term: impl FnMut(usize),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let excess = |poly: &Self| poly.degree()?.checked_sub(divisor.degree()?);
        while let Some(shift) = excess(self) {
            meter.poll(4 + divisor.0.len())?;
            self.add(divisor, shift);
            term(shift);
        }
        Ok(())
    }

    pub(super) fn modulo(mut self, divisor: &Self, meter: &mut Meter) -> Result<Self, Stop> {
        self.reduce(divisor, |_| {}, meter).map(|()| self)
    }

    /// Divides by `divisor`, and returns the quotient and the remainder.
    pub(super) fn divided(
        mut self,
        divisor: &Self,
        meter: &mut Meter,
    ) -> Result<(Self, Self), Stop> {
        if divisor.degree() == Some(0) {
            return Ok((self, Self::default()));
        }
        let mut quotient = vec![0; self.0.len()];
        self.reduce(divisor, |shift| quotient[shift / 64] |= 1 << (shift % 64), meter)?;
        Ok((Self::trimmed(quotient), self))
    }

    /// The extended Euclidean algorithm. Returns the GCD of `self` and `modulus`, and the Bézout
    /// coefficient of `self`.
    pub(super) fn common_divisor(
        self,
        modulus: &Self,
        meter: &mut Meter,
    ) -> Result<(Self, Self), Stop> {
        let mut larger = (modulus.clone(), Self::default());
        let mut smaller = (self, Self::monomial(0));
        while !smaller.0.is_zero() {
            meter.poll(modulus.0.len())?;
            larger.0.reduce(&smaller.0, |shift| larger.1.add(&smaller.1, shift), meter)?;
            mem::swap(&mut larger, &mut smaller);
        }
        Ok(larger)
    }

    /// The Fibonacci polynomial `U(n)` evaluated at `x`, modulo `modulus` unless that is zero. Uses
    /// fast doubling: `U(2i) = U(i)² + U(i - 1)²` and `U(2i + 1) = x U(i)²`.
    pub(super) fn fibonacci(
        n: usize,
        x: &Self,
        modulus: &Self,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (mut before, mut last) = (Self::default(), Self::monomial(0));
        for bit in (0..=n.max(1).ilog2()).rev() {
            let (low, high) = (before.squared(), last.squared());
            let mut even = high.clone();
            even.add(&low, 0);
            (before, last) = match n >> bit & 1 {
                0 => (x.times(&low, meter)?, even),
                _ => (even, x.times(&high, meter)?),
            };
            (before, last) = (before.modulo(modulus, meter)?, last.modulo(modulus, meter)?);
        }
        Ok(last)
    }

    /// Converts from the Fibonacci basis: the sum of the polynomials `U(i)` for each set bit `i` of
    /// `bits`.
    pub(super) fn from_fibonacci(bits: &[u64], meter: &mut Meter) -> Result<Self, Stop> {
        let mut words = padded(bits);
        for level in levels(&words).rev() {
            fold_halves(&mut words, level, meter)?;
        }
        Ok(Self::trimmed(words))
    }

    /// The inverse of [`from_fibonacci`](Self::from_fibonacci), in `length` words.
    pub(super) fn to_fibonacci(&self, length: usize, meter: &mut Meter) -> Result<Vec<u64>, Stop> {
        let mut words = padded(&self.0);
        for level in levels(&words) {
            fold_halves(&mut words, level, meter)?;
        }
        words.resize(length, 0);
        Ok(words)
    }
}

fn padded(words: &[u64]) -> Vec<u64> {
    let mut padded = vec![0; words.len().next_power_of_two()];
    padded[..words.len()].copy_from_slice(words);
    padded
}

const fn levels(words: &[u64]) -> Range<usize> {
    1..LOWER_HALVES.len() + words.len().ilog2() as usize
}

/// One level of the divide-and-conquer change between the Fibonacci and the monomial basis. Each
/// level is its own inverse. For `m = 2^level`, `U(m + j) = t^m U(j) + U(m - 2 - j)`. So in each
/// block of `2m` bits, the upper half is bit-reversed, shifted down by one and XORed into the lower
/// half.
fn fold_halves(words: &mut [u64], level: usize, meter: &mut Meter) -> Result<(), Stop> {
    if let Some(&lower) = LOWER_HALVES.get(level) {
        let swap_halves = |word: u64, level: usize| {
            let (lower, m) = (LOWER_HALVES[level], 1 << level);
            (word & lower) << m | word >> m & lower
        };
        for word in words {
            meter.poll(1)?;
            *word ^= ((0..=level).fold(*word, swap_halves) & lower) >> 1 & lower;
        }
        return Ok(());
    }
    let half = 1 << (level - LOWER_HALVES.len());
    for block in words.chunks_exact_mut(2 * half) {
        let (lower, upper) = block.split_at_mut(half);
        let mut carry = 0;
        for (low, high) in lower.iter_mut().rev().zip(upper) {
            meter.poll(1)?;
            *low ^= high.reverse_bits() >> 1 | carry;
            carry = *high & 1 << 63;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn doubling_and_the_change_of_basis_follow_the_recurrence() {
        let meter = &mut Meter::start(&Limits::new());
        let t = Poly::monomial(1);
        let zero = Poly::default();
        let (mut before, mut last) = (Poly::default(), Poly::monomial(0));
        for n in 0..300 {
            let unit = Poly::monomial(n).0;
            assert_eq!(Poly::fibonacci(n, &t, &zero, meter).as_ref(), Ok(&last));
            assert_eq!(Poly::from_fibonacci(&unit, meter).as_ref(), Ok(&last));
            assert_eq!(last.to_fibonacci(unit.len(), meter), Ok(unit));
            before.add(&last, 1);
            mem::swap(&mut before, &mut last);
        }
    }
}
