//! The shortlist of a parity class of cells: the press patterns with the highest scores (unpressed
//! buttons minus pressed ones), each known by an index. The meet in the middle combines entries of
//! these lists into solutions.

use foldhash::HashMap;

use super::walsh::{self, Term};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::vectorised;
use crate::flip::solve::job::Job;

/// An upper estimate of the bytes for one shortlist entry: 8 in the bucket of its score, 21 in the
/// hash map and about 50 in Bloom filters.
pub(super) const BYTES_PER_ENTRY: usize = 80;

/// A bucket of a shortlist: the `indices` of all listed press patterns with the same `score`
/// (unpressed buttons minus pressed ones).
pub(super) struct Tier {
    pub(super) score: i32,
    pub(super) indices: Vec<u32>,
}

pub(super) struct Shortlist {
    /// The indices of the listed press patterns, bucketed by descending score. No bucket is empty.
    pub(super) tiers: Vec<Tier>,
    /// An upper bound on the score (unpressed buttons minus pressed ones) of every press pattern
    /// that is not in the shortlist.
    pub(super) ceiling: i32,
    pub(super) is_complete: bool,
    scores: HashMap<u32, i32>,
    /// Pairs of a score threshold and a Bloom filter of all listed press patterns that score at
    /// least that much. The thresholds ascend, so the largest filter comes first.
    filters: Vec<(i32, Filter)>,
}

/// A blocked Bloom filter, in which each index sets two bits of one word. Most filters fit the L2
/// cache, whereas a look-up in the shortlist's hash map would be a cache miss.
pub(super) struct Filter(Vec<u64>);

impl Filter {
    fn new(tiers: &[Tier], words: usize, meter: &mut Meter) -> Result<Self, Stop> {
        let mut filter = vec![0; words];
        for tier in tiers {
            meter.spend(tier.indices.len() as u64)?;
            for &index in &tier.indices {
                filter[(index >> 6) as usize & (words - 1)] |=
                    1 << (index % 64) | 1 << (index >> 22 & 63);
            }
        }
        Ok(Self(filter))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

vectorised! {
    /// Appends to `places` each position `i` for which `indices[i] ^ offset` passes the Bloom
    /// `filter`. Hits are rare, so eight indices are tested at a time.
    pub(super) fn sift(filter: &Filter, offset: u32, indices: &[u32], places: &mut Vec<usize>) {
        let mask = filter.0.len() - 1;
        let words = &filter.0[..=mask];
        let test = |index: u32| {
            let sum = index ^ offset;
            let word = words[(sum >> 6) as usize & mask];
            word >> (sum % 64) & word >> (sum >> 22 & 63)
        };
        let (blocks, rest) = indices.as_chunks::<8>();
        let passes = |&place: &usize| test(indices[place]) & 1 == 1;
        for (number, block) in blocks.iter().enumerate() {
            if block.iter().fold(0, |any, &index| any | test(index)) & 1 == 1 {
                places.extend((8 * number..8 * number + 8).filter(passes));
            }
        }
        places.extend((indices.len() - rest.len()..indices.len()).filter(passes));
    }
}

impl Shortlist {
    /// Lists at most `capacity` of the `2^bits` press patterns: those with the highest scores
    /// (unpressed buttons minus pressed ones). The scores are the Walsh-Hadamard transform of
    /// `terms`.
    pub(super) fn new(
        terms: &[Term],
        bits: usize,
        capacity: usize,
        job: &mut Job<'_>,
    ) -> Result<Self, Stop> {
        // All scores of a class have the same parity, so only every second score needs a bucket.
        let highest = walsh::highest_score(terms);
        job.meter.charge(capacity * BYTES_PER_ENTRY + highest as usize * size_of::<Tier>())?;
        let scores = (-highest..=highest).rev().step_by(2);
        let mut tiers: Vec<_> = scores.map(|score| Tier { score, indices: Vec::new() }).collect();
        let mut ceiling = -highest - 2;
        let mut listed = 0;
        walsh::scan(terms, bits, -highest, job, |index, score, _| {
            tiers[(highest - score) as usize / 2].indices.push(index as u32);
            listed += 1;
            // The list's allowed length grows in proportion to the scan's progress. The score
            // threshold is then near its final value early on, and few entries are listed only to
            // be dropped.
            let earned = (u128::from(index) * 2 * capacity as u128) >> bits;
            while listed > capacity.min(1 + capacity / 16 + earned as usize) {
                listed -= tiers.pop().map_or(0, |lowest| lowest.indices.len());
                ceiling += 2;
            }
            ceiling + 2
        })?;
        tiers.retain(|tier| !tier.indices.is_empty());

        let mut scores = HashMap::with_capacity_and_hasher(listed, Default::default());
        let mut filters = Vec::new();
        let mut last_filtered = usize::MAX;
        for (place, tier) in tiers.iter().enumerate().rev() {
            // Each Bloom filter holds the entries from one score upwards. A new one is built once
            // those are an eighth fewer than in the last filter. It has 32 bits or more for each
            // entry, except that the largest filters, which are seldom used, are capped in size.
            if listed <= last_filtered / 8 * 7 {
                let words = (listed / 2).min(capacity / 4).next_power_of_two();
                filters.push((tier.score, Filter::new(&tiers[..=place], words, &mut job.meter)?));
                last_filtered = listed;
            }
            listed -= tier.indices.len();
            for &index in &tier.indices {
                job.meter.spend(8)?;
                scores.insert(index, tier.score);
            }
        }
        Ok(Self { tiers, ceiling, is_complete: ceiling < -highest, scores, filters })
    }

    /// An upper bound on the score (unpressed buttons minus pressed ones) of the press pattern
    /// `index`. It is exact if the pattern is in the shortlist.
    pub(super) fn upper_bound(&self, index: u32) -> i32 {
        self.scores.get(&index).copied().unwrap_or(self.ceiling)
    }

    /// The smallest Bloom filter that holds every press pattern with a score (unpressed buttons
    /// minus pressed ones) of at least `least`. Returns `None` if no filter reaches down to that
    /// score.
    pub(super) fn filter(&self, least: i32) -> Option<&Filter> {
        // Scores come in steps of two, so a filter whose lowest score is `least + 1` also suffices.
        let wide_enough = self.filters.partition_point(|&(lowest, _)| lowest <= least + 1);
        Some(&self.filters[wide_enough.checked_sub(1)?].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::Random;

    #[test]
    fn sifting_eight_at_a_time_equals_testing_each_index() {
        let mut random = Random::new(1);
        let filter = Filter((0..16).map(|_| random.next_u64() & random.next_u64()).collect());
        let indices: Vec<_> = (0..1003).map(|_| random.next_u64() as u32).collect();
        let passes = |&place: &usize| {
            let sum = indices[place] ^ 77;
            let word = filter.0[sum as usize / 64 % 16];
            [sum, sum >> 22].iter().all(|bit| word >> (bit % 64) & 1 == 1)
        };
        let expected: Vec<_> = (0..indices.len()).filter(passes).collect();
        for build in [sift, sift::portable] {
            let mut places = Vec::new();
            build(&filter, 77, &indices, &mut places);
            assert_eq!(places, expected);
        }
    }
}
