//! Gaussian elimination over GF(2), on vectors that fit a word and carry a payload.

use std::ops::BitXor;

/// The members of `vectors` whose keys are independent, reduced, and the rest, reduced to key zero.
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

/// Clears the pivot of each member of `basis`: the lowest bit of its key, which no later one has.
pub(crate) fn reduce<T: Copy + BitXor<Output = T>>(
    basis: &[T],
    start: T,
    key: impl Fn(T) -> u64,
) -> T {
    let has_pivot = |vector, member| key(vector) >> key(member).trailing_zeros() & 1 == 1;
    basis.iter().fold(start, |sum, &member| if has_pivot(sum, member) { sum ^ member } else { sum })
}

/// Sum `i` holds the members of `basis` that are the ones of `i`.
pub(crate) fn all_sums<T: Copy + Default + BitXor<Output = T>>(basis: &[T]) -> Vec<T> {
    let mut sums = vec![T::default()];
    basis.iter().for_each(|&member| (0..sums.len()).for_each(|i| sums.push(sums[i] ^ member)));
    sums
}
