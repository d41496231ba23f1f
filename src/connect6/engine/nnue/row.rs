//! The network's one vector type, in plain loops that the compiler turns into SIMD.

use super::architecture::{CHANNELS, LANES};

/// The number of pairs of neighbouring lanes in a row.
pub(super) const PAIRS: usize = LANES / 2;

/// A vector of features, units or weights. Features have Black's channels first and then White's,
/// except as inputs of the dense layers, where the mover's come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [i16; LANES]);

impl Row {
    pub(super) const ZERO: Self = Self([0; LANES]);

    /// Builds a row by calling `lane` with each index. Unlike `array::from_fn`, this is always
    /// inlined, so it is compiled with the vector instructions of its caller.
    #[inline(always)]
    pub(super) fn from_fn(lane: impl Fn(usize) -> i16) -> Self {
        let mut row = Self::ZERO;
        for at in 0..LANES {
            row.0[at] = lane(at);
        }
        row
    }

    /// Swaps the row's two halves if `side` is 1 (White), and leaves them if it is 0 (Black). This
    /// converts between Black's features first and `side`'s features first.
    #[inline(always)]
    pub(super) fn for_side(&self, side: usize) -> Self {
        let halves = self.0.as_chunks::<CHANNELS>().0;
        let mut row = Self::ZERO;
        row.0[..CHANNELS].copy_from_slice(&halves[side % 2]);
        row.0[CHANNELS..].copy_from_slice(&halves[1 - side % 2]);
        row
    }

    #[inline(always)]
    pub(super) fn plus(&self, other: &Self) -> Self {
        Self::from_fn(|lane| self.0[lane].wrapping_add(other.0[lane]))
    }

    #[inline(always)]
    pub(super) fn minus(&self, other: &Self) -> Self {
        Self::from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane]))
    }

    #[inline(always)]
    pub(super) fn add_to(&self, sums: &mut [i32; LANES]) {
        for (sum, &value) in sums.iter_mut().zip(&self.0) {
            *sum += i32::from(value);
        }
    }

    /// Multiplies two rows lane by lane, and adds each two neighbouring products to one of `sums`.
    #[inline(always)]
    pub(super) fn multiply_add(&self, other: &Self, sums: &mut [i32; PAIRS]) {
        let product = |lane: usize| i32::from(self.0[lane]) * i32::from(other.0[lane]);
        // In a loop of its own, this compiles to full-width 16-bit multiply-adds (`vpmaddwd`).
        let mut pairs = [0; PAIRS];
        for (at, pair) in pairs.iter_mut().enumerate() {
            *pair = product(2 * at).wrapping_add(product(2 * at + 1));
        }
        for (sum, pair) in sums.iter_mut().zip(pairs) {
            *sum = sum.wrapping_add(pair);
        }
    }

    /// The clipped ReLU.
    #[inline(always)]
    pub(super) fn clipped(&self, ceiling: i16) -> Self {
        Self::from_fn(|lane| self.0[lane].max(0).min(ceiling))
    }

    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> i32 {
        let mut sum = 0_i32;
        for lane in 0..LANES {
            sum = sum.wrapping_add(i32::from(self.0[lane]) * i32::from(other.0[lane]));
        }
        sum
    }
}
