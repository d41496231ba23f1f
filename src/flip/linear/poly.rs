//! Polynomials in `t` over GF(2), and the Fibonacci polynomials among them.
//!
//! Here `U(0) = 1`, `U(1) = t` and `U(n + 1) = t U(n) + U(n - 1)`.

use std::mem;

use crate::Stop;
use crate::flip::kernels;
use crate::flip::work::Work;

/// Bit `i` is the coefficient of `t^i`. The last word is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Poly(Vec<u64>);

impl Poly {
    pub(super) fn monomial(degree: usize) -> Self {
        let mut words = vec![0; degree / 64];
        words.push(1 << (degree % 64));
        Self(words)
    }

    /// From coefficients that are 0 or 1, the lowest first.
    pub(super) fn from_coefficients(coefficients: &[u8]) -> Self {
        let mut poly = Self(pack(coefficients));
        poly.trim();
        poly
    }

    /// `None` for zero.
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
    fn add(&mut self, other: &Self, shift: usize) {
        let Some(degree) = other.degree() else { return };
        self.0.resize(self.0.len().max((degree + shift) / 64 + 1), 0);
        kernels::xor_at(&mut self.0, &other.0, shift);
        self.trim();
    }

    pub(super) fn times(&self, other: &Self, work: &mut Work<'_>) -> Result<Self, Stop> {
        let mut product = Self::default();
        for exponent in self.exponents() {
            work.pace(other.0.len())?;
            product.add(other, exponent);
        }
        Ok(product)
    }

    /// Over GF(2), squaring doubles each exponent.
    fn squared(&self) -> Self {
        let mut square = Self(vec![0; 2 * self.0.len()]);
        self.exponents().for_each(|exponent| square.0[exponent / 32] |= 1 << (exponent % 32 * 2));
        square.trim();
        square
    }

    /// Leaves the remainder by `divisor`, and tells `term` each exponent of the quotient.
    #[inline]
    fn reduce(
        &mut self,
        divisor: &Self,
        mut term: impl FnMut(usize),
        work: &mut Work<'_>,
    ) -> Result<(), Stop> {
        let excess = |poly: &Self| poly.degree()?.checked_sub(divisor.degree()?);
        while let Some(shift) = excess(self) {
            work.pace(divisor.0.len())?;
            self.add(divisor, shift);
            term(shift);
        }
        Ok(())
    }

    /// The quotient and the remainder.
    pub(super) fn divided(
        mut self,
        divisor: &Self,
        work: &mut Work<'_>,
    ) -> Result<(Self, Self), Stop> {
        let mut quotient = Self(vec![0; self.0.len()]);
        self.reduce(divisor, |shift| quotient.0[shift / 64] |= 1 << (shift % 64), work)?;
        quotient.trim();
        Ok((quotient, self))
    }

    /// The greatest common divisor with `modulus`, and what to multiply by to get it, by Euclid.
    pub(super) fn common_divisor(
        self,
        modulus: &Self,
        work: &mut Work<'_>,
    ) -> Result<(Self, Self), Stop> {
        let mut larger = (modulus.clone(), Self::default());
        let mut smaller = (self, Self::monomial(0));
        while smaller.0.degree().is_some() {
            work.pace(modulus.0.len())?;
            larger.0.reduce(&smaller.0, |shift| larger.1.add(&smaller.1, shift), work)?;
            mem::swap(&mut larger, &mut smaller);
        }
        Ok(larger)
    }

    /// `U(n)` at `x`, modulo `modulus` unless that is zero. It doubles the index, by
    /// `U(2i) = U(i)² + U(i - 1)²` and `U(2i + 1) = x U(i)²`.
    pub(super) fn fibonacci(
        n: usize,
        x: &Self,
        modulus: &Self,
        work: &mut Work<'_>,
    ) -> Result<Self, Stop> {
        let (mut before, mut last) = (Self::default(), Self::monomial(0));
        for bit in (0..=n.max(1).ilog2()).rev() {
            let (low, high) = (before.squared(), last.squared());
            let mut even = high.clone();
            even.add(&low, 0);
            (before, last) = match n >> bit & 1 {
                0 => (x.times(&low, work)?, even),
                _ => (even, x.times(&high, work)?),
            };
            before.reduce(modulus, |_| {}, work)?;
            last.reduce(modulus, |_| {}, work)?;
        }
        Ok(last)
    }

    /// The sum of `U(i)` over the ones of `bits`.
    pub(super) fn from_fibonacci(bits: &[u64]) -> Self {
        let mut coefficients = unpack(bits);
        for level in (1..coefficients.len().ilog2()).rev() {
            fold_halves(&mut coefficients, 1 << level);
        }
        Self::from_coefficients(&coefficients)
    }

    /// The inverse of [`from_fibonacci`](Self::from_fibonacci), in `words` words.
    pub(super) fn to_fibonacci(&self, words: usize) -> Vec<u64> {
        let mut coefficients = unpack(&self.0);
        for level in 1..coefficients.len().ilog2() {
            fold_halves(&mut coefficients, 1 << level);
        }
        let mut bits = pack(&coefficients);
        bits.resize(words, 0);
        bits
    }
}

/// One level of the change of basis, and its own inverse. For `m` a power of two,
/// `U(m + j) = t^m U(j) + U(m - 2 - j)`: the upper half of a block stays, and is mirrored onto the
/// lower half.
fn fold_halves(coefficients: &mut [u8], m: usize) {
    for block in coefficients.chunks_exact_mut(2 * m) {
        let (lower, upper) = block.split_at_mut(m);
        lower[..m - 1].iter_mut().rev().zip(upper).for_each(|(low, high)| *low ^= *high);
    }
}

/// A byte for each bit, with zeros up to a power of two.
fn unpack(words: &[u64]) -> Vec<u8> {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    let mut bits: Vec<u8> = bytes.flat_map(|byte| kernels::spread(byte).to_le_bytes()).collect();
    bits.resize(bits.len().next_power_of_two(), 0);
    bits
}

fn pack(bits: &[u8]) -> Vec<u64> {
    bits.chunks(64).map(|bits| kernels::gather(bits, 0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn doubling_and_the_change_of_basis_follow_the_recurrence() {
        let work = &mut Work::start(&Limits::new(), None);
        let (t, zero) = (Poly::monomial(1), Poly::default());
        let (mut before, mut last) = (Poly::default(), Poly::monomial(0));
        for n in 0..300 {
            let unit = Poly::monomial(n).0;
            assert_eq!(Poly::fibonacci(n, &t, &zero, work).as_ref(), Ok(&last));
            assert_eq!(Poly::from_fibonacci(&unit), last);
            assert_eq!(last.to_fibonacci(unit.len()), unit);
            before.add(&last, 1);
            mem::swap(&mut before, &mut last);
        }
    }
}
