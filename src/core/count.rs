//! Numbers of solutions, which outgrow every machine word.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::Add;
use std::str::FromStr;

use crate::core::text::quote;

/// Limbs are decimal, since counts are printed more often than multiplied.
const LIMB_DIGITS: usize = 9;
const LIMB: u64 = 10_u64.pow(LIMB_DIGITS as u32);

/// An exact number of solutions, of any size. With `serde` it is a decimal string.
///
/// ```
/// use gridplay::Count;
///
/// let total: Count = [u64::MAX, 1].into_iter().map(Count::from).sum();
/// assert_eq!(total.to_string(), "18446744073709551616");
/// assert_eq!(total.to_u64(), None);
/// assert_eq!(Count::from(4), 4);
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Count {
    /// Least significant first, with no zero at the end.
    limbs: Vec<u32>,
}

impl Count {
    /// The count as a machine word, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.limbs
            .iter()
            .rev()
            .try_fold(0_u64, |high, &limb| high.checked_mul(LIMB)?.checked_add(limb.into()))
    }

    /// The product of `factors`.
    pub(crate) fn product(factors: impl IntoIterator<Item = u32>) -> Self {
        let mut count = Self::from(1);
        for factor in factors {
            count = Self::carried(count.limbs.iter().map(|&l| u64::from(l) * u64::from(factor)));
        }
        count
    }

    /// The number whose limbs would be `columns`, were they allowed to overflow.
    fn carried(columns: impl Iterator<Item = u64>) -> Self {
        let mut limbs = Vec::new();
        let mut carry = 0;
        for column in columns.chain([0, 0]) {
            carry += column;
            limbs.push((carry % LIMB) as u32);
            carry /= LIMB;
        }
        while limbs.last() == Some(&0) {
            limbs.pop();
        }
        Self { limbs }
    }
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self::carried([value].into_iter())
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl Ord for Count {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_length = self.limbs.len().cmp(&other.limbs.len());
        by_length.then_with(|| self.limbs.iter().rev().cmp(other.limbs.iter().rev()))
    }
}

impl PartialOrd for Count {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Count {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let limb = |count: &Self, i: usize| count.limbs.get(i).map_or(0, |&l| u64::from(l));
        let length = self.limbs.len().max(other.limbs.len());
        Self::carried((0..length).map(|i| limb(&self, i) + limb(&other, i)))
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Self::add)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut limbs = self.limbs.iter().rev();
        let mut digits = limbs.next().unwrap_or(&0).to_string();
        digits.extend(limbs.map(|limb| format!("{limb:0LIMB_DIGITS$}")));
        f.pad_integral(true, "", &digits)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Count({self})")
    }
}

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, ParseCountError> {
        let digits = text.trim().as_bytes();
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(ParseCountError(quote(text)));
        }
        let value = |limb: &[u8]| limb.iter().fold(0, |n, digit| n * 10 + u64::from(digit - b'0'));
        Ok(Self::carried(digits.rchunks(LIMB_DIGITS).map(value)))
    }
}

#[cfg(feature = "serde")]
crate::core::text::serde_as_text!(Count);

/// Text that is not a [`Count`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a count; write it in decimal digits")]
pub struct ParseCountError(String);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    #[test]
    fn agrees_with_128_bit_arithmetic() {
        let mut random = Random::new(1);
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| random.next_u64() >> random.below(64));
            let sum = Count::from(a) + Count::from(b);
            assert_eq!(sum.to_string(), (u128::from(a) + u128::from(b)).to_string());
            assert_eq!(sum.to_u64(), a.checked_add(b));
            assert_eq!(sum.to_string().parse(), Ok(sum));
            assert_eq!(Count::from(a).cmp(&Count::from(b)), a.cmp(&b));

            let factors = [(); 4].map(|()| (random.next_u64() >> (32 + random.below(32))) as u32);
            let product: u128 = factors.iter().map(|&factor| u128::from(factor)).product();
            assert_eq!(Count::product(factors).to_string(), product.to_string());
        }
    }

    #[test]
    fn reads_only_digits() {
        assert_eq!("000".parse(), Ok(Count::default()));
        for bad in ["", "-1", "1e9", "١"] {
            assert!(bad.parse::<Count>().is_err(), "{bad}");
        }
    }
}
