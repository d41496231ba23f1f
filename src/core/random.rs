//! Seeded randomness that is the same on every platform and in every release.
//!
//! Users store seeds, so neither the generator's output nor its reduction to a range may ever
//! change. That is why the reduction is written here instead of taken from `rand`.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The xoshiro256++ pseudorandom number generator.
#[derive(Clone, Debug)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub(crate) fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A random number in `0..bound`, by Lemire's multiply-and-shift without rejection. The bias is
    /// at most `bound / 2^64`.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }
}
