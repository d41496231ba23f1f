//! An arbitrary-precision count of solutions.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};
use std::str::FromStr;

use num_bigint::BigUint;

use super::text::quote;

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
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// The count as a machine word, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The product of `powers`, each a base and its exponent.
    pub(crate) fn product(powers: impl IntoIterator<Item = (u32, u32)>) -> Self {
        Self(powers.into_iter().map(|(base, exponent)| BigUint::from(base).pow(exponent)).product())
    }
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl Add for Count {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign<&Self> for Count {
    fn add_assign(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Self::add)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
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
        let digits = text.trim();
        let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit());
        is_decimal.then(|| decimal(digits)).flatten().map(Self).ok_or(ParseCountError(quote(text)))
    }
}

/// Parses decimal digits by divide and conquer, since `BigUint`'s own parser takes quadratic time
/// and a count can have millions of digits.
fn decimal(digits: &str) -> Option<BigUint> {
    if digits.len() <= 4096 {
        return digits.parse().ok();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    Some(decimal(high)? * BigUint::from(10_u32).pow(low.len().try_into().ok()?) + decimal(low)?)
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

    #[test]
    fn reads_what_it_writes_however_long() {
        for exponent in [0, 1, 40, 30_000] {
            let count = Count::product([(2, 3), (3, exponent)]);
            assert_eq!(count.to_u64(), 3_u64.checked_pow(exponent).and_then(|n| n.checked_mul(8)));
            assert_eq!(count.to_string().parse(), Ok(count));
        }
    }

    #[test]
    fn reads_only_digits() {
        assert_eq!("000".parse(), Ok(Count::default()));
        for bad in ["", "-1", "+1", "1_0", "1e9", "١"] {
            assert!(bad.parse::<Count>().is_err(), "{bad}");
        }
    }
}
