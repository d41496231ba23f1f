//! Recovers a choice (a subset of the null space's generators) from its projections onto two of the
//! four parity classes of cells, by linear algebra over GF(2).

use std::ops::BitXor;

use crate::flip::solve::linear::xor_basis::{all_sums, eliminate, reduce};

/// The presses in two parity classes of cells may leave at most this many bits of a solution
/// undetermined. Each such bit doubles the work of the meet in the middle, so this is a small round
/// cap.
const MAX_FREE_BITS: usize = 4;

/// A subset of the null space's generators, as the mask `bits`. For each of the four parity classes
/// of cells, `indices` numbers the press pattern that the subset makes in that class. The indices
/// are GF(2)-linear in the mask, so choices combine by XOR.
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
    /// Every subset of the generators whose sum presses no button in either parity class of the
    /// pair.
    pub(super) kernel: Vec<Choice>,
    /// Look-up tables for `share`, indexed by the class (first or second), the position of a byte
    /// in an index, and the value of that byte.
    shares: [Vec<Vec<Choice>>; 2],
}

impl Pair {
    /// Builds the tables for the first two parity classes of `order`. Returns `None` if the presses
    /// in those two leave more than `MAX_FREE_BITS` bits of a solution undetermined. `units` holds
    /// the `Choice` of each single generator.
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

    /// The part of a `Choice` that is due to press pattern `index` in the pair's first (`side` 0)
    /// or second parity class. If two such parts, one from each side, have equal syndromes, their
    /// XOR is the choice with both patterns: it holds the generator mask, and the indices in the
    /// other two classes.
    #[inline]
    pub(super) fn share(&self, side: usize, index: u32) -> Choice {
        let bytes = self.shares[side].iter().zip(index.to_le_bytes());
        bytes.fold(Choice::default(), |sum, (shares, byte)| sum ^ shares[usize::from(byte)])
    }

    /// The remainder that Gaussian elimination left in `share`, one parity class's part of a
    /// `Choice`. Parts from the pair's two classes combine into a valid choice only if their
    /// syndromes are equal.
    #[inline]
    pub(super) fn syndrome(&self, share: Choice) -> u64 {
        key(self.classes, share)
    }
}

#[inline]
fn key([first, second]: [usize; 2], choice: Choice) -> u64 {
    u64::from(choice.indices[first]) << 32 | u64::from(choice.indices[second])
}
