//! Loops over strings of bits and of digits, with vector instructions chosen at run time.

use std::iter;

pub(crate) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Defines a function with run-time dispatch to the best SIMD build of its body for this processor.
/// Under test it also defines a module of the same name, whose `portable` is the baseline build to
/// compare with.
macro_rules! vectorised {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block) => {
        $(#[$doc])*
        #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+sse4.2+popcnt"))]
        $vis fn $name($($arg: $type),*) $(-> $result)? $body

        #[cfg(test)]
        $vis mod $name {
            #[allow(unused_imports)]
            use super::*;

            pub(crate) fn portable($($arg: $type),*) $(-> $result)? $body
        }
    };
}
pub(crate) use vectorised;

/// The indices of the set bits of `word`, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

/// Spreads `byte` over a word: bit `i` becomes the lowest bit of byte `i`.
#[inline]
pub(crate) const fn spread(byte: u8) -> u64 {
    let own_bits = (byte as u64 * EACH_BYTE) & 0x8040_2010_0804_0201;
    (own_bits + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE
}

/// Packs bit `plane` of each of up to 64 bytes into a word. One multiplication collects the bits of
/// eight bytes into the product's top byte.
#[inline]
pub(crate) fn gather(bytes: &[u8], plane: usize) -> u64 {
    let (eights, rest) = bytes.as_chunks();
    let high = rest.iter().rev().fold(0, |word, &byte| word << 1 | u64::from(byte >> plane & 1));
    eights.iter().rev().fold(high, |word, &eight| {
        let bits = u64::from_le_bytes(eight) >> plane & EACH_BYTE;
        word << 8 | bits.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// A funnel shift: `high` shifted left, and filled from the top of `low`.
#[inline(always)]
const fn funnel(low: u64, high: u64, shift: usize) -> u64 {
    high << shift | low >> 1 >> (63 - shift)
}

vectorised! {
    pub(crate) fn count_ones(words: &[u64]) -> u64 {
        words.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}

vectorised! {
    /// XORs the bit string `source`, shifted up by `offset` bits, into `target`, which must be long
    /// enough for all its set bits.
    pub(crate) fn xor_at(target: &mut [u64], source: &[u64], offset: usize) {
        let target = &mut target[offset / 64..];
        let shift = offset % 64;
        let (Some(&first), Some(&last)) = (source.first(), source.last()) else { return };
        target[0] ^= first << shift;
        for (word, (&low, &high)) in target[1..].iter_mut().zip(source.iter().zip(&source[1..])) {
            *word ^= funnel(low, high, shift);
        }
        if let Some(word) = target.get_mut(source.len()) {
            *word ^= funnel(last, 0, shift);
        }
    }
}

vectorised! {
    /// Appends the bit string `row`, which must end in a zero word, to the first `length` bits of
    /// `target`. `target` must be zero from bit `length` to the end of that word, and is
    /// zero-padded again afterwards.
    pub(crate) fn append(target: &mut Vec<u64>, length: usize, row: &[u64]) {
        let shift = length % 64;
        target.truncate(length / 64 + 1);
        target[length / 64] |= row[0] << shift;
        target.extend(row.iter().zip(&row[1..]).map(|(&low, &high)| funnel(low, high, shift)));
    }
}

vectorised! {
    /// One row of light chasing: XORs into `target` each bit of `row` with its left and right
    /// neighbours, and the bits of `lights` from bit `shift` on. `row` is two words longer than
    /// `target`, with a zero word at each end, and `lights` is one word longer.
    pub(crate) fn chase_row(target: &mut [u64], row: &[u64], lights: &[u64], shift: usize) {
        let row = &row[..target.len() + 2];
        let lights = &lights[..=target.len()];
        for (i, word) in target.iter_mut().enumerate() {
            let neighbours = funnel(row[i], row[i + 1], 1) ^ funnel(row[i + 1], row[i + 2], 63);
            let own = lights[i] >> shift | lights[i + 1] << 1 << (63 - shift);
            *word ^= row[i + 1] ^ neighbours ^ own;
        }
    }
}

/// Subtracts `amount` from `value` unless that would underflow. There is no branch: a wrapped
/// difference is larger than `value`, so `min` discards it.
#[inline(always)]
pub(crate) fn wrap_once(value: u8, amount: u8) -> u8 {
    value.min(value.wrapping_sub(amount))
}

vectorised! {
    /// Adds `times` times `source` to `target`, element by element, modulo `modulus`. All inputs
    /// are below `modulus`, which is at most 10.
    pub(crate) fn add_modulo(target: &mut [u8], source: &[u8], times: u8, modulus: u8) {
        let pairs = target.iter_mut().zip(source);
        if times == 1 {
            pairs.for_each(|(sum, &term)| *sum = wrap_once(sum.wrapping_add(term), modulus));
        } else if times == modulus - 1 {
            for (sum, &term) in pairs {
                *sum = wrap_once(sum.wrapping_add(modulus).wrapping_sub(term), modulus);
            }
        } else {
            let multiples = [8 * modulus, 4 * modulus, 2 * modulus, modulus];
            for (sum, &term) in pairs {
                *sum = multiples.into_iter().fold(sum.wrapping_add(term.wrapping_mul(times)), wrap_once);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    type Build<'a> = &'a dyn Fn(&mut [u64]);

    fn bit(words: &[u64], place: usize) -> u64 {
        words.get(place / 64).map_or(0, |word| word >> (place % 64) & 1)
    }

    /// Checks that both builds of a kernel XOR `expected(i)` into each bit `i` of `target`.
    fn check(builds: [Build<'_>; 2], target: &[u64], expected: impl Fn(usize) -> u64) {
        for build in builds {
            let mut sum = target.to_vec();
            build(&mut sum);
            assert!((0..64 * sum.len()).all(|i| bit(&sum, i) == bit(target, i) ^ expected(i)));
        }
    }

    #[test]
    fn both_builds_add_digits_of_every_modulus() {
        for (modulus, times) in (2..=10).flat_map(|m| (0..m).map(move |times| (m, times))) {
            let (target, source): (Vec<u8>, Vec<u8>) =
                (0..200).map(|i| (i % modulus, i / modulus % modulus)).unzip();
            let sums: Vec<_> =
                target.iter().zip(&source).map(|(a, b)| (a + times * b) % modulus).collect();
            for build in [add_modulo, add_modulo::portable] {
                let mut target = target.clone();
                build(&mut target, &source, times, modulus);
                assert_eq!(target, sums);
            }
        }
    }

    #[test]
    fn gathering_undoes_spreading() {
        for byte in 0..=u8::MAX {
            let bytes = spread(byte).to_le_bytes();
            assert_eq!(bytes, std::array::from_fn(|i| byte >> i & 1));
            assert_eq!(gather(&bytes.map(|bit| bit << 2 | 3), 2), u64::from(byte));
            assert_eq!(gather(&bytes[..5], 0), u64::from(byte % 32));
        }
    }

    #[test]
    fn both_builds_agree_with_single_bits() {
        let mut random = Random::new(1);
        for length in 1..40 {
            let [short, long]: [Vec<u64>; 2] =
                [length, length + 2].map(|n| (0..n).map(|_| random.next_u64()).collect());
            let offset = if length % 8 == 0 { 64 } else { random.below(129) };

            let ones: u64 = (0..64 * length).map(|i| bit(&short, i)).sum();
            assert_eq!([count_ones(&short), count_ones::portable(&short)], [ones; 2]);
            check(
                [&|t| xor_at(t, &short, offset), &|t| xor_at::portable(t, &short, offset)],
                &long,
                |i| i.checked_sub(offset).map_or(0, |i| bit(&short, i)),
            );
            let shift = offset % 64;
            check(
                [&|t| chase_row(t, &long, &long[1..], shift), &|t| {
                    chase_row::portable(t, &long, &long[1..], shift)
                }],
                &short,
                |i| [63, 64, 65, 64 + shift].iter().fold(0, |sum, by| sum ^ bit(&long, i + by)),
            );
            for build in [append, append::portable] {
                let mut joined = vec![0; 3];
                build(&mut joined, offset, &[&short[..], &[0]].concat());
                let expected = |i: usize| i.checked_sub(offset).map_or(0, |i| bit(&short, i));
                assert!((0..64 * (length + 3)).all(|i| bit(&joined, i) == expected(i)));
            }
        }
    }
}
