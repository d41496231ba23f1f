//! The entries of one parity class that have the highest scores.

use foldhash::HashMap;

use super::walsh::{self, Term};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::vectorised;
use crate::flip::solve::progress::Tracker;

/// The most memory that an entry takes: 8 bytes in its tier, 21 in the hash map and about 50 in
/// filters.
pub(super) const BYTES_PER_ENTRY: usize = 80;

/// The indices that have one score.
pub(super) struct Tier {
    pub(super) score: i32,
    pub(super) indices: Vec<u32>,
}

pub(super) struct Shortlist {
    /// The highest score comes first, and no tier is empty.
    pub(super) tiers: Vec<Tier>,
    /// No index that is missing from the list has a higher score.
    pub(super) ceiling: i32,
    pub(super) is_complete: bool,
    scores: HashMap<u32, i32>,
    /// Filters of the highest tiers, each with the lowest score that it holds. The largest is
    /// first.
    filters: Vec<(i32, Filter)>,
}

/// A blocked Bloom filter of indices, with two bits of one word for each. Most filters fit the
/// second-level cache, which the hash map would miss at every look-up.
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
    /// Appends the place of each of `indices` whose sum with `offset` may be in `filter`. Few are.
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
    /// Scans all indices of `bits` bits, and keeps at most `capacity` of them.
    pub(super) fn new(
        terms: &[Term],
        bits: usize,
        capacity: usize,
        tracker: &Tracker<'_>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        // The scores of a class all have one parity, so every other number is a tier.
        let highest = walsh::highest_score(terms);
        meter.keep(capacity * BYTES_PER_ENTRY + highest as usize * size_of::<Tier>())?;
        let scores = (-highest..=highest).rev().step_by(2);
        let mut tiers: Vec<_> = scores.map(|score| Tier { score, indices: Vec::new() }).collect();
        let mut ceiling = -highest - 2;
        let mut listed = 0;
        walsh::scan(terms, bits, -highest, tracker, meter, |index, score, _| {
            tiers[(highest - score) as usize / 2].indices.push(index as u32);
            listed += 1;
            // The allowed length grows with the scan, so that the threshold is nearly final from
            // early on, and few entries are listed only to be dropped.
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
            // Each filter holds an eighth fewer entries than the last, and has 32 bits or more for
            // each. Only the largest, which are seldom used, have fewer.
            if listed <= last_filtered / 8 * 7 {
                let words = (listed / 2).min(capacity / 4).next_power_of_two();
                filters.push((tier.score, Filter::new(&tiers[..=place], words, meter)?));
                last_filtered = listed;
            }
            listed -= tier.indices.len();
            for &index in &tier.indices {
                meter.spend(8)?;
                scores.insert(index, tier.score);
            }
        }
        Ok(Self { tiers, ceiling, is_complete: ceiling < -highest, scores, filters })
    }

    /// The score of `index` if it is listed, or else the ceiling.
    pub(super) fn upper_bound(&self, index: u32) -> i32 {
        self.scores.get(&index).copied().unwrap_or(self.ceiling)
    }

    /// A filter that holds each index that scores `least` or more. `None` if some may not be
    /// listed.
    pub(super) fn filter(&self, least: i32) -> Option<&Filter> {
        // No score lies just below the lowest of a filter, since all have one parity.
        let wide_enough = self.filters.partition_point(|&(lowest, _)| lowest <= least + 1);
        Some(&self.filters[wide_enough.checked_sub(1)?].1)
    }
}
