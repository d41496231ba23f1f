//! Recovers a choice (a subset of the null space's generators) from its projections onto two of the
//! four parity classes of cells, by linear algebra over GF(2).

use std::ops::BitXor;

use crate::flip::solve::linear::xor_basis::{all_sums, eliminate, reduce};

/// The meet-in-the-middle search sorts cells into four classes by the parity of row and column. The
/// presses in two classes may leave at most this many bits of a solution undetermined. Each such
/// bit doubles the search's work, so this is a small round cap.
const MAX_FREE_BITS: usize = 4;

/// A subset of the null space's generators, as the mask `bits`. The cells fall into four classes by
/// the parity of row and column. For each class, `indices` holds the index of the press pattern
/// that the subset's sum makes there. The indices are GF(2)-linear in the mask, so choices combine
/// by XOR.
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

/// An ordered pair of the four classes of cells (by the parity of row and column). Its tables
/// recover a `Choice`, a subset of the null space's generators, from the presses that it makes in
/// both classes. Those presses determine the choice up to a member of `kernel`.
pub(super) struct Pair {
    pub(super) classes: [usize; 2],
    pub(super) others: [usize; 2],
    /// Every subset of the null space's generators whose sum presses no button in either of the two
    /// `classes` of cells.
    pub(super) kernel: Vec<Choice>,
    /// Look-up tables that let `share` map a press pattern's index one byte at a time. They are
    /// indexed by the class of cells (first or second of the pair), the byte's position, and its
    /// value.
    shares: [Vec<Vec<Choice>>; 2],
}

impl Pair {
    /// Builds the tables for a pair of classes of cells (by the parity of row and column). `order`
    /// lists that pair, and then the other two classes. `units` holds the `Choice` of each single
    /// generator of the null space. Returns `None` if the presses in the pair leave more than
    /// `MAX_FREE_BITS` bits of a solution undetermined.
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

    /// One of the two XOR terms of a `Choice` (a subset of the null space's generators): the term
    /// due to press pattern `index` in the pair's first (`side` 0) or second class of cells. If a
    /// term from each side has the same `syndrome`, their XOR is a choice that makes both patterns.
    /// It holds the generator mask, and the pattern indices in the other two classes.
    #[inline]
    pub(super) fn share(&self, side: usize, index: u32) -> Choice {
        let bytes = self.shares[side].iter().zip(index.to_le_bytes());
        bytes.fold(Choice::default(), |sum, (shares, byte)| sum ^ shares[usize::from(byte)])
    }

    /// The remainder that Gaussian elimination left in `share`, the part of a `Choice` that is due
    /// to the presses in one class of cells. Presses in the pair's two classes can belong to the
    /// same solution only if these remainders are equal.
    #[inline]
    pub(super) fn syndrome(&self, share: Choice) -> u64 {
        key(self.classes, share)
    }
}

#[inline]
fn key([first, second]: [usize; 2], choice: Choice) -> u64 {
    u64::from(choice.indices[first]) << 32 | u64::from(choice.indices[second])
}
