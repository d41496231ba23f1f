//! Gaussian elimination over GF(2), on vectors that fit a word and carry a payload.

use std::ops::BitXor;

/// Gaussian elimination on the `key` of each vector. Returns a basis in echelon form, and the
/// dependent vectors reduced to key zero, whose payloads span the kernel.
pub(crate) fn eliminate<T: Copy + BitXor<Output = T>>(
    vectors: &[T],
    key: impl Fn(T) -> u64,
) -> (Vec<T>, Vec<T>) {
    let (mut basis, mut rest) = (Vec::new(), Vec::new());
    for &vector in vectors {
        let reduced = reduce(&basis, vector, &key);
        if key(reduced) == 0 { rest.push(reduced) } else { basis.push(reduced) }
    }
    (basis, rest)
}

/// Reduces `start` by `basis`, which is in echelon form: each member's pivot is the lowest set bit
/// of its `key`, and is clear in all later members. The result has every pivot bit clear.
pub(crate) fn reduce<T: Copy + BitXor<Output = T>>(
    basis: &[T],
    start: T,
    key: impl Fn(T) -> u64,
) -> T {
    let has_pivot = |vector, member| key(vector) >> key(member).trailing_zeros() & 1 == 1;
    basis.iter().fold(start, |sum, &member| if has_pivot(sum, member) { sum ^ member } else { sum })
}

/// The XOR of every subset of `basis`. Entry `i` combines the members whose bits are set in `i`.
pub(crate) fn all_sums<T: Copy + Default + BitXor<Output = T>>(basis: &[T]) -> Vec<T> {
    let mut sums = vec![T::default()];
    basis.iter().for_each(|&member| (0..sums.len()).for_each(|i| sums.push(sums[i] ^ member)));
    sums
}
