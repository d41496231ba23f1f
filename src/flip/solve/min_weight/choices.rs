//! Recovers a choice (a subset of the null space's generators) from its projections onto two of the
//! four parity classes of cells, by linear algebra over GF(2).

use std::ops::BitXor;

use crate::flip::solve::linear::xor_basis::{all_sums, eliminate, reduce};

/// The largest kernel dimension, in bits, of the projection onto two parity classes. Each such bit
/// doubles the work of joining the two classes' lists, so this is a small round cap.
const MAX_FREE_BITS: usize = 4;

/// A subset of the null space's generators, as a bit mask, with its index in each of the four
/// parity classes. The indices are GF(2)-linear in the mask, so choices combine by XOR.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    pub(super) bits: u64,
    pub(super) indices: [u32; 4],
}

impl BitXor for Choice {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        let indices = std::array::from_fn(|class| self.indices[class] ^ other.indices[class]);
        Self { bits: self.bits ^ other.bits, indices }
    }
}

/// An ordered pair of parity classes, with the tables that recover a `Choice` from its indices in
/// both. The two indices determine the choice up to a member of `kernel`.
pub(super) struct Pair {
    pub(super) classes: [usize; 2],
    pub(super) others: [usize; 2],
    /// Every choice whose index is zero in both classes of the pair.
    pub(super) kernel: Vec<Choice>,
    /// Look-up tables for `share`, indexed by the class (first or second), the position of a byte
    /// in an index, and the value of that byte.
    shares: [Vec<Vec<Choice>>; 2],
}

impl Pair {
    /// Builds the tables for the first two classes of `order`, or returns `None` if their kernel
    /// has more than `MAX_FREE_BITS` dimensions. `units` holds the `Choice` of each single
    /// generator.
    pub(super) fn new(order: [usize; 4], units: &[Choice]) -> Option<Self> {
        let (classes, others) = ([order[0], order[1]], [order[2], order[3]]);
        let key = |choice| key(classes, choice);
        let (basis, kernel) = eliminate(units, key);
        let shares = classes.map(|class| {
            let used = units.iter().fold(0, |used, unit| used | unit.indices[class]);
            let share = |bit: u32| {
                let mut start = Choice::default();
                start.indices[class] = 1 << bit;
                reduce(&basis, start, key)
            };
            (0..used.count_ones()).map(share).collect::<Vec<_>>().chunks(8).map(all_sums).collect()
        });
        (kernel.len() <= MAX_FREE_BITS).then(|| Self {
            classes,
            others,
            kernel: all_sums(&kernel),
            shares,
        })
    }

    /// The contribution to a choice of `index` in the first (`side` 0) or the second class. If two
    /// contributions, one from each side, have equal syndromes, their XOR is a choice with both
    /// indices: it holds that choice's generator mask and its indices in the other two classes.
    #[inline]
    pub(super) fn share(&self, side: usize, index: u32) -> Choice {
        let bytes = self.shares[side].iter().zip(index.to_le_bytes());
        bytes.fold(Choice::default(), |sum, (shares, byte)| sum ^ shares[usize::from(byte)])
    }

    /// The residue that elimination left in `share`. A share of the first class and a share of the
    /// second combine into a valid choice only if their syndromes are equal.
    #[inline]
    pub(super) fn syndrome(&self, share: Choice) -> u64 {
        key(self.classes, share)
    }
}

#[inline]
fn key([first, second]: [usize; 2], choice: Choice) -> u64 {
    u64::from(choice.indices[first]) << 32 | u64::from(choice.indices[second])
}
