//! Choices of generators, and the linear map that finds them from their indices in two classes.

use std::ops::BitXor;

use crate::flip::solve::linear::xor_basis::{all_sums, eliminate, reduce};

/// Two classes must fix a choice to within this many bits, since each doubles the work of a join.
const MAX_FREE_BITS: usize = 4;

/// A choice of generators, with its index in each parity class. All are linear in it.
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

/// Two parity classes, whose indices together all but fix a choice.
pub(super) struct Pair {
    pub(super) classes: [usize; 2],
    pub(super) others: [usize; 2],
    /// The choices that change neither class.
    pub(super) kernel: Vec<Choice>,
    /// For each of the two classes and each byte of an index, the share of each value of that byte.
    shares: [Vec<Vec<Choice>>; 2],
}

impl Pair {
    /// The pair of the first two classes of `order`, or `None` if they leave too many bits free.
    /// `units` has a choice for each generator.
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

    /// The share of an `index` of the first or the second class in a choice. The sum of a share of
    /// each has the bits of a choice with both indices, and its indices in the other two classes.
    #[inline]
    pub(super) fn share(&self, side: usize, index: u32) -> Choice {
        let bytes = self.shares[side].iter().zip(index.to_le_bytes());
        bytes.fold(Choice::default(), |sum, (shares, byte)| sum ^ shares[usize::from(byte)])
    }

    /// Two shares belong to one choice only if they have the same syndrome.
    #[inline]
    pub(super) fn syndrome(&self, share: Choice) -> u64 {
        key(self.classes, share)
    }
}

#[inline]
fn key([first, second]: [usize; 2], choice: Choice) -> u64 {
    u64::from(choice.indices[first]) << 32 | u64::from(choice.indices[second])
}
