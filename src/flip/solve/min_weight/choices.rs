//! Choices of generators, and bases of them that suit the parity classes.

use std::ops::BitXor;

use crate::flip::solve::linear::xor_basis::{all_sums, eliminate};

const MAX_SHARED_RANK: usize = 8;

/// A choice of generators, with its index in the table of each class. All are linear in it.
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

/// A basis of the choices, for the two classes of a diagonal.
pub(super) struct Split {
    pub(super) classes: [usize; 2],
    /// The choices that change the one class and not the other.
    pub(super) own: [Subspace; 2],
    /// A choice from each coset of those two together.
    pub(super) shared: Vec<Choice>,
}

impl Split {
    /// `None` unless the two classes together fix the choice.
    pub(super) fn new(classes: [usize; 2], units: &[Choice]) -> Option<Self> {
        let own =
            [classes[1], classes[0]].map(|other| eliminate(units, |c| c.indices[other].into()).1);
        let both = own.concat();
        if !eliminate(&both, |choice| choice.bits).1.is_empty() {
            return None;
        }
        let shared =
            eliminate(&[&both, units].concat(), |choice| choice.bits).0.split_off(both.len());
        let own = own.map(|basis| Subspace::new(&basis));
        (shared.len() <= MAX_SHARED_RANK).then(|| Self { classes, own, shared: all_sums(&shared) })
    }

    /// The classes of the other diagonal.
    #[inline]
    pub(super) fn others(&self) -> [usize; 2] {
        self.classes.map(|class| class ^ 1)
    }
}

/// The sums of a basis by number, from a table for each half of it.
pub(super) struct Subspace {
    low: Vec<Choice>,
    high: Vec<Choice>,
}

impl Subspace {
    fn new(basis: &[Choice]) -> Self {
        let (low, high) = basis.split_at(basis.len() / 2);
        Self { low: all_sums(low), high: all_sums(high) }
    }

    pub(super) const fn len(&self) -> u32 {
        (self.low.len() * self.high.len()) as u32
    }

    #[inline]
    pub(super) fn get(&self, number: u32) -> Choice {
        let high = self.high[number as usize >> self.low.len().trailing_zeros()];
        high ^ self.low[number as usize & (self.low.len() - 1)]
    }
}
