//! Magic multiplication, as in the bitboards of chess programs: a perfect hash of a few scattered
//! bits, which makes each subset of them an index into a small table.

use crate::core::random::Random;

/// The stock is read in windows of eight bytes that start this many apart. Leaving out the top byte
/// lets a multiplication, which moves bits only upwards, bring any bit to any place of an index.
pub(super) const WINDOW_BYTES: usize = 7;
const WINDOW_BITS: usize = 8 * WINDOW_BYTES;
pub(super) const MAX_BITS: usize = 7;
/// The index gets a spare bit, and then another, after this many attempts each.
const ATTEMPTS: usize = 24;
const MAX_SPARE_BITS: usize = 2;

/// What one window of the stock adds to a hash.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Magic {
    mask: u64,
    factor: u64,
}

impl Magic {
    #[inline]
    pub(super) const fn hash(self, window: u64) -> u64 {
        (window & self.mask).wrapping_mul(self.factor)
    }
}

/// Sets `magics` so that the top of the sum of their hashes tells all subsets of `bits` apart.
/// Returns how wide that top is, and fills `indexes` with its value for each subset, in counting
/// order. It may fail, but not for a single bit.
pub(super) fn find(
    bits: &[usize],
    magics: &mut [Magic],
    indexes: &mut Vec<usize>,
    random: &mut Random,
) -> Option<usize> {
    let mut places: [usize; MAX_BITS + MAX_SPARE_BITS] = std::array::from_fn(|place| place);
    (0..ATTEMPTS * (1 + MAX_SPARE_BITS)).find_map(|attempt| {
        // Aim each bit at a place of its own, and hope that the other products do no harm.
        let width = bits.len() + attempt / ATTEMPTS;
        magics.fill(Magic::default());
        for (&bit, place) in bits.iter().zip(places) {
            let (magic, bit) = (&mut magics[bit / WINDOW_BITS], bit % WINDOW_BITS);
            magic.mask |= 1 << bit;
            magic.factor |= 1 << (64 - width + place - bit);
        }
        places.swap(random.below(width), random.below(width));
        places.swap(random.below(width), random.below(width));
        is_perfect(bits, magics, width, indexes).then_some(width)
    })
}

fn is_perfect(bits: &[usize], magics: &[Magic], width: usize, indexes: &mut Vec<usize>) -> bool {
    let mut hashes = [0_u64; 1 << MAX_BITS];
    let mut is_taken = [false; 1 << (MAX_BITS + MAX_SPARE_BITS)];
    indexes.clear();
    (0..1_usize << bits.len()).all(|subset| {
        if let Some(&bit) = bits.get(subset.trailing_zeros() as usize) {
            let lowest = magics[bit / WINDOW_BITS].hash(1 << (bit % WINDOW_BITS));
            hashes[subset] = hashes[subset & (subset - 1)].wrapping_add(lowest);
        }
        let index = (hashes[subset] >> (64 - width)) as usize;
        indexes.push(index);
        !std::mem::replace(&mut is_taken[index], true)
    })
}
