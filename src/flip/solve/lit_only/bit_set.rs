//! A set of cells that finds its next member quickly, however sparse it is.

/// A two-level bitset: `summary` has a set bit for each nonzero word of `words`.
pub(super) struct BitSet {
    words: Vec<u64>,
    summary: Vec<u64>,
}

impl BitSet {
    pub(super) fn new(words: Vec<u64>) -> Self {
        let summarise = |words: &[u64]| {
            words.iter().rev().fold(0, |bits, &word| bits << 1 | u64::from(word != 0))
        };
        Self { summary: words.chunks(64).map(summarise).collect(), words }
    }

    #[inline]
    pub(super) fn set(&mut self, cell: usize, is_member: bool) {
        put(&mut self.words, cell, is_member);
        put(&mut self.summary, cell / 64, self.words[cell / 64] != 0);
    }

    /// The least member at or after `start`, wrapping round to the least of all. `None` if empty.
    #[inline]
    pub(super) fn next_around(&self, start: usize) -> Option<usize> {
        self.next_from(start).or_else(|| self.next_from(0))
    }

    fn next_from(&self, start: usize) -> Option<usize> {
        let near = first_one(self.words.get(..=start / 64)?, start);
        near.or_else(|| first_one(&self.words, 64 * first_one(&self.summary, start / 64 + 1)?))
    }
}

#[inline]
fn put(words: &mut [u64], bit: usize, value: bool) {
    words[bit / 64] = words[bit / 64] & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
}

/// The index of the first set bit of `words` at or after `start`.
#[inline]
fn first_one(words: &[u64], start: usize) -> Option<usize> {
    let mut place = start / 64;
    let mut word = words.get(place)? & u64::MAX << (start % 64);
    while word == 0 {
        place += 1;
        word = *words.get(place)?;
    }
    Some(place * 64 + word.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::core::random::Random;

    #[test]
    fn agrees_with_an_ordered_set() {
        let mut random = Random::new(8);
        let cells = 200 * 64;
        let (mut fast, mut plain) = (BitSet::new(vec![0; cells / 64]), BTreeSet::new());
        for _ in 0..3000 {
            let start = random.below(cells + 1);
            let next = plain.range(start..).chain(&plain).next().copied();
            assert_eq!(fast.next_around(start), next);
            assert_eq!(BitSet::new(fast.words.clone()).summary, fast.summary);
            let (cell, is_member) = match next {
                Some(member) if random.below(5) < 2 => (member, false),
                _ => (random.below(cells), true),
            };
            fast.set(cell, is_member);
            let _ = if is_member { plain.insert(cell) } else { plain.remove(&cell) };
        }
    }
}
