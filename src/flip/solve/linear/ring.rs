//! Vectors of integers modulo the number of colours, packed for SIMD arithmetic.

use crate::Size;
use crate::flip::model::Grid;
use crate::flip::model::kernels::{self, EACH_BYTE, vectorised, wrap_once};

/// The contents of one 256-bit SIMD register: 256 entries modulo 2, or 32 for any other modulus.
pub(crate) type Block = [u8; BLOCK_BYTES];
pub(crate) type Row = Vec<Block>;
pub(crate) const BLOCK_BYTES: usize = 32;
pub(crate) const ZEROS: Block = [0; BLOCK_BYTES];
const TOP_BITS: u64 = EACH_BYTE << 7;

/// Arithmetic on rows modulo `modulus`. An entry takes one bit if the modulus is 2, else one byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ring {
    pub(crate) modulus: u8,
}

impl Ring {
    #[inline]
    pub(crate) const fn is_binary(self) -> bool {
        self.modulus == 2
    }

    /// The number of entries in one `Block`.
    #[inline]
    pub(crate) const fn lanes(self) -> usize {
        if self.is_binary() { 8 * BLOCK_BYTES } else { BLOCK_BYTES }
    }

    #[inline]
    pub(crate) const fn blocks(self, entries: usize) -> usize {
        entries.div_ceil(self.lanes())
    }

    pub(crate) fn zeros(self, entries: usize) -> Row {
        vec![ZEROS; self.blocks(entries)]
    }

    #[inline]
    pub(crate) fn get(self, row: &[Block], index: usize) -> u8 {
        let bytes = row.as_flattened();
        if self.is_binary() { bytes[index / 8] >> (index % 8) & 1 } else { bytes[index] }
    }

    /// Sets entry `index` of `row` to `value`. The entry must be zero beforehand.
    #[inline]
    pub(crate) fn set(self, row: &mut [Block], index: usize, value: u8) {
        let (byte, shift) = if self.is_binary() { (index / 8, index % 8) } else { (index, 0) };
        row.as_flattened_mut()[byte] |= value << shift;
    }

    /// The indices of the entries that are not 0.
    pub(crate) fn support(self, row: &[Block]) -> impl Iterator<Item = usize> + '_ {
        let words = row.as_flattened().as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        words.enumerate().flat_map(move |(place, word)| {
            let (marks, shift) =
                if self.is_binary() { (word, 0) } else { ((word + !TOP_BITS) & TOP_BITS, 3) };
            kernels::ones(marks).map(move |bit| (place << (6 - shift)) + (bit >> shift))
        })
    }

    #[inline]
    pub(crate) fn negative(self, value: u8) -> u8 {
        wrap_once(self.modulus - value, self.modulus)
    }

    /// The greatest common divisor of `value` and the modulus.
    pub(crate) fn divisor(self, value: u8) -> u8 {
        let divides = |&d: &u8| value.is_multiple_of(d) && self.modulus.is_multiple_of(d);
        (1..=self.modulus).rev().find(divides).unwrap_or(1)
    }

    /// Adds `times * source` to `target`, entry by entry, modulo the modulus.
    #[inline]
    pub(crate) fn add(self, target: &mut [Block], source: &[Block], times: u8) {
        match times {
            0 => {}
            _ if self.is_binary() => xor(target, source),
            _ => kernels::add_modulo(
                target.as_flattened_mut(),
                source.as_flattened(),
                times,
                self.modulus,
            ),
        }
    }

    pub(crate) fn scaled(self, row: &[Block], times: u8) -> Row {
        let mut product = vec![ZEROS; row.len()];
        self.add(&mut product, row, times);
        product
    }

    /// Subtracts `source` from `target` modulo the modulus, with one entry in each byte. A single
    /// block is too short to repay run-time CPU dispatch, so this is inlined instead.
    #[inline(always)]
    pub(super) fn subtract_bytes(self, target: &mut Block, source: &Block) {
        let old = *target;
        *target = std::array::from_fn(|i| {
            let difference = old[i].wrapping_sub(source[i]);
            difference.min(difference.wrapping_add(self.modulus))
        });
    }

    /// The sum of the entries as plain integers, which is the number of presses in `row`.
    #[inline]
    pub(crate) fn weight(self, row: &[Block]) -> u64 {
        if self.is_binary() { count_bits(row) } else { sum_bytes(row) }
    }

    pub(crate) fn row_from(self, entries: impl ExactSizeIterator<Item = u8>) -> Row {
        let mut row = self.zeros(entries.len());
        entries.enumerate().for_each(|(index, value)| self.set(&mut row, index, value));
        row
    }

    /// Packs the cells of `grid` into a row, in row-major order.
    pub(crate) fn row_of(self, grid: &Grid) -> Row {
        let mut row = self.zeros(grid.size().area());
        let bytes = row.as_flattened_mut();
        if self.is_binary() {
            let words = bytes.as_chunks_mut().0.iter_mut().zip(grid.bits());
            words.for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        } else {
            for (word, digits) in bytes.chunks_mut(64).enumerate() {
                digits.copy_from_slice(&grid.digits(word)[..digits.len()]);
            }
        }
        row
    }

    /// The inverse of [`row_of`](Self::row_of).
    pub(crate) fn grid_of(self, row: &[Block], size: Size) -> Grid {
        let mut grid = Grid::zeros(size);
        let bytes = row.as_flattened();
        if self.is_binary() {
            let words = grid.bits_mut().iter_mut().zip(bytes.as_chunks().0);
            words.for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
        } else {
            bytes.chunks(64).enumerate().for_each(|(word, digits)| grid.put_digits(word, digits));
        }
        grid
    }
}

#[inline(always)]
pub(super) fn xor_block(target: &mut Block, source: &Block) {
    let old = *target;
    *target = std::array::from_fn(|i| old[i] ^ source[i]);
}

vectorised! {
    fn xor(target: &mut [Block], source: &[Block]) {
        target.iter_mut().zip(source).for_each(|(sum, term)| xor_block(sum, term));
    }
}

vectorised! {
    fn count_bits(row: &[Block]) -> u64 {
        let words = row.as_flattened().as_chunks().0.iter();
        words.map(|&word| u64::from(u64::from_le_bytes(word).count_ones())).sum()
    }
}

vectorised! {
    /// The sum of all bytes of `row`. An entry is at most 9, so 28 blocks can be accumulated in
    /// byte lanes without overflow (28 * 9 = 252).
    fn sum_bytes(row: &[Block]) -> u64 {
        let mut total = 0;
        for blocks in row.chunks(28) {
            let mut lanes = ZEROS;
            for block in blocks {
                lanes = std::array::from_fn(|i| lanes[i].wrapping_add(block[i]));
            }
            total += u64::from(lanes.into_iter().map(u32::from).sum::<u32>());
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    #[test]
    fn rows_agree_with_single_entries() {
        let mut random = Random::new(2);
        for modulus in 2..=10 {
            let ring = Ring { modulus };
            let size = Size::new(1 + random.below(3000), 1);
            let [a, b] = [(); 2]
                .map(|()| Grid::from_fn(size, |_| random.below(modulus.into()) as u8).unwrap());
            let (mut row, other) = (ring.row_of(&a), ring.row_of(&b));
            assert!(ring.support(&row).eq(a.support()));
            assert_eq!(
                ring.weight(&row),
                (0..size.area()).map(|i| u64::from(a.at(i))).sum::<u64>()
            );

            for (sum, term) in row.iter_mut().zip(&other) {
                if ring.is_binary() { xor_block(sum, term) } else { ring.subtract_bytes(sum, term) }
            }
            assert!((0..size.area()).all(|i| (ring.get(&row, i) + b.at(i)) % modulus == a.at(i)));
            ring.add(&mut row, &other, 1);
            assert_eq!(ring.grid_of(&row, size), a);
        }
    }

    #[test]
    fn portable_builds_agree() {
        let mut random = Random::new(3);
        let mut block = |_| std::array::from_fn(|_| 8 + random.below(2) as u8);
        let [a, b]: [Row; 2] = [(); 2].map(|()| (0..70).map(&mut block).collect());
        assert_eq!(count_bits(&a), count_bits::portable(&a));
        assert_eq!(sum_bytes(&a), sum_bytes::portable(&a));
        assert_eq!(sum_bytes(&[[9; 32]; 70]), 9 * 32 * 70);

        let (mut fast, mut portable) = (a.clone(), a);
        xor(&mut fast, &b);
        xor::portable(&mut portable, &b);
        assert_eq!(fast, portable);
    }
}
