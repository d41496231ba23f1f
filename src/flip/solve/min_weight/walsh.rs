//! Scores every solution of a two-colour board, by the fast Walsh-Hadamard transform.
//!
//! A *choice* is a bit mask of null-space generators to add to a first solution. A button's
//! *signature* is the mask of the generators that press it. A choice toggles the button if the AND
//! of the two masks has an odd popcount. So the *scores* of all choices (unpressed buttons minus
//! pressed ones) are the transform of the signed histogram of signatures.

use foldhash::HashMap;

use super::code::{Best, Code};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::{ones, vectorised};
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{Block, Row};

const LANE_BITS: usize = 3;
const LANES: usize = 1 << LANE_BITS;
/// The number of index bits that one pass of radix-8 butterflies transforms.
const PASS_BITS: usize = 3;
/// The smallest and the largest size of the transform's table, as log2 of its number of 8-lane SIMD
/// vectors. The smallest size, 16 KiB, fits the L1 cache.
const TABLE_BITS: (usize, usize) = (3 * PASS_BITS, 6 * PASS_BITS);
/// The largest absolute output of the transform for which two outputs are packed into one 32-bit
/// SIMD lane. Up to this value, the difference between an output and a threshold fits a signed
/// 16-bit half.
const MAX_PACKED_SCORE: i32 = (1 << 14) - 1;
/// The most input terms of the transform that are processed between two checks of the search
/// limits. A round cap: terms are merged in a hash map, and a large rehash would delay
/// cancellation.
const TERMS_PER_BATCH: usize = 1 << 17;

type Lanes = [i32; LANES];

/// One entry of the Walsh-Hadamard transform's sparse input. It stands for the buttons that are
/// pressed by every generator in the mask `signature`, and by no other. `count` is the number of
/// these buttons that the starting solution leaves unpressed, minus the number that it presses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub(super) signature: u64,
    pub(super) count: i32,
}

pub(super) fn suits(code: &Code) -> bool {
    code.ring.is_binary() && (LANE_BITS..64).contains(&code.generators.len())
}

/// The estimated cost of `search` in nodes, or `u64::MAX` if the transform cannot handle `code`.
pub(super) fn nodes(code: &Code) -> u64 {
    if suits(code) { code.size() / LANES as u64 + 8 * code.length as u64 } else { u64::MAX }
}

pub(super) fn search(best: &mut Best<'_>, job: &mut Job<'_>) -> Result<(), Stop> {
    let code = best.code;
    let origin = best.row.clone();
    let [terms] = terms(code, &origin, |_| 0, &mut job.meter)?;
    let threshold = score_of(code, best.weight) + 1;
    scan(&terms, code.generators.len(), threshold, job, |choice, score, job| {
        best.offer(&code.sum(&origin, choice), job);
        score + 1
    })
}

/// An upper bound on the absolute value of every output of the Walsh-Hadamard transform of `terms`.
pub(super) fn highest_score(terms: &[Term]) -> i32 {
    terms.iter().map(|term| term.count.abs()).sum()
}

/// The score of a row of `code` with `weight` presses: unpressed buttons minus pressed ones.
pub(super) const fn score_of(code: &Code, weight: u64) -> i32 {
    (code.length as i64 - 2 * weight as i64) as i32
}

/// Builds the sparse input of the Walsh-Hadamard transform that scores every solution in the coset
/// of `origin`. `class_of` assigns each button to a class, and each class gets its own list of
/// terms. Terms are merged in a hash map and sorted as they leave it, so their order is
/// deterministic.
pub(super) fn terms<const CLASSES: usize>(
    code: &Code,
    origin: &Row,
    class_of: impl Fn(usize) -> usize,
    meter: &mut Meter,
) -> Result<[Vec<Term>; CLASSES], Stop> {
    meter.check_fits(64 * code.length.min(TERMS_PER_BATCH))?;
    let mut terms = [const { Vec::new() }; CLASSES];
    let mut counts: HashMap<(usize, u64), i32> = HashMap::default();
    for (block, first) in (0..code.length).step_by(256).enumerate() {
        meter.spend(8 * 256)?;
        let signatures = signatures(code.generators.iter().map(|row| &row[block]));
        for (entry, signature) in (first..code.length).zip(signatures) {
            let sign = 1 - 2 * i32::from(code.ring.get(origin, entry));
            *counts.entry((class_of(entry), signature)).or_default() += sign;
        }
        if counts.len() >= TERMS_PER_BATCH || first + 256 >= code.length {
            meter.charge(counts.len() * 2 * size_of::<Term>())?;
            let mut merged: Vec<_> = counts.drain().collect();
            merged.sort_unstable();
            for ((class, signature), count) in merged {
                terms[class].push(Term { signature, count });
            }
        }
    }
    Ok(terms)
}

/// For each of 256 buttons, the mask of the generators that press it. `blocks` holds each
/// generator's bits for those buttons, so this is a bit matrix transpose.
fn signatures<'a>(blocks: impl Iterator<Item = &'a Block>) -> [u64; 256] {
    let mut signatures = [0; 256];
    for (generator, block) in blocks.enumerate() {
        for (eight, byte) in signatures.as_chunks_mut::<8>().0.iter_mut().zip(block) {
            for (bit, signature) in eight.iter_mut().enumerate() {
                *signature |= u64::from(byte >> bit & 1) << generator;
            }
        }
    }
    signatures
}

/// Computes the Walsh-Hadamard transform of `terms`, which has `2^bits` outputs. Calls `visit` with
/// the index and value of each output that is at least `threshold`, in ascending order of index.
/// `visit` returns the new threshold, which must not be lower.
///
/// The transform is computed one table-sized run of indices at a time. The high bits are fixed
/// within a run, where they only change the signs of the terms.
pub(super) fn scan(
    terms: &[Term],
    bits: usize,
    mut threshold: i32,
    job: &mut Job<'_>,
    mut visit: impl FnMut(u64, i32, &mut Job<'_>) -> i32,
) -> Result<(), Stop> {
    // The transform is linear, so the two 16-bit halves of a SIMD lane can compute two scores at
    // once (SWAR).
    let highest = highest_score(terms);
    let is_packed = highest <= MAX_PACKED_SCORE;
    let packed: Vec<_> = terms.iter().take_while(|_| is_packed).map(pack).collect();
    let terms = if is_packed { &packed } else { terms };
    let units: i32 = if is_packed { 0x1_0001 } else { 1 };
    let sign_bits = if is_packed { units << 15 } else { i32::MIN };
    let half_bits = usize::from(is_packed);

    let lane_bits = bits.saturating_sub(half_bits);
    let wanted =
        (terms.len().max(1).ilog2() as usize + PASS_BITS).clamp(TABLE_BITS.0, TABLE_BITS.1);
    let table_bits = wanted.min(lane_bits.saturating_sub(LANE_BITS)) / PASS_BITS * PASS_BITS;
    let run_bits = table_bits + LANE_BITS;
    job.meter.check_fits(((2 * size_of::<Lanes>()) << table_bits) + size_of_val(&packed[..]))?;
    // Align the table, since vectors that straddle cache lines make the transform 25% slower.
    let mut buffer = vec![0; LANES + (1 << run_bits)];
    let start = buffer.as_ptr().align_offset(size_of::<Lanes>()).min(LANES);
    let table = &mut buffer[start..][..1 << run_bits];
    let mut places = Vec::new();
    for first in (0..1_u64 << lane_bits.saturating_sub(run_bits)).map(|run| run << run_bits) {
        table.fill(0);
        for terms in terms.chunks(TERMS_PER_BATCH) {
            job.meter.spend(terms.len() as u64 / 2)?;
            enter(table.as_chunks_mut().0, terms, first);
        }
        job.meter.spend(1 << table_bits)?;
        job.heartbeat();
        transform(table);
        // Adding `bias` to a lane sets the sign bit of each score that reaches the threshold.
        let bias = sign_bits.wrapping_sub(threshold.clamp(-highest, highest + 1) * units);
        find_marked(table.as_chunks().0, bias, sign_bits, &mut places);
        for place in places.drain(..) {
            job.meter.poll(4)?;
            let lane = table[place as usize];
            let low = if is_packed { i32::from(lane as i16) } else { lane };
            for (half, score) in (0..=half_bits as u64).zip([low, (lane - low) >> 16]) {
                let choice = (first + u64::from(place)) << half_bits | half;
                if score >= threshold && choice >> bits == 0 {
                    threshold = visit(choice, score, job);
                }
            }
        }
    }
    Ok(())
}

/// Applies to `term` the Walsh-Hadamard butterfly for the lowest bit of its index (`signature`),
/// and drops that bit. The two results are packed into the low and high 16 bits of its `count`.
const fn pack(term: &Term) -> Term {
    let high = if term.signature.is_multiple_of(2) { term.count } else { -term.count };
    Term { signature: term.signature >> 1, count: term.count + (high << 16) }
}

/// The eight rows of the 8x8 Hadamard matrix, followed by their negatives. Row `i` is the 8-point
/// Walsh-Hadamard transform of a single 1 at index `i`.
const HADAMARD_ROWS: [Lanes; 2 * LANES] = {
    let mut waves = [[0; LANES]; 2 * LANES];
    let mut place = 0;
    while place < 2 * LANES * LANES {
        let (wave, lane) = (place / LANES, place % LANES);
        waves[wave][lane] = 1 - 2 * ((wave & (lane | LANES)).count_ones() % 2) as i32;
        place += 1;
    }
    waves
};

vectorised! {
    /// Adds `terms` to `table`. Each term is transformed along its three lowest index bits as it is
    /// added, so that no later butterfly has to cross SIMD lanes. `high` holds the index bits above
    /// the table's range, which decide each term's sign.
    fn enter(table: &mut [Lanes], terms: &[Term], high: u64) {
        let mask = table.len() - 1;
        for term in terms {
            let is_negated = (term.signature & high).count_ones() as usize % 2;
            let wave = &HADAMARD_ROWS[is_negated * LANES + term.signature as usize % LANES];
            let sums = &mut table[(term.signature >> LANE_BITS) as usize & mask];
            *sums = std::array::from_fn(|i| sums[i].wrapping_add(wave[i].wrapping_mul(term.count)));
        }
    }
}

/// One pass of radix-8 Walsh-Hadamard butterflies between entries that are `STRIDE` apart. A table
/// shorter than `8 * STRIDE` is left unchanged. The stride is a constant because the compiler then
/// vectorises the loop reliably.
#[inline(always)]
fn butterflies<const STRIDE: usize>(table: &mut [i32]) {
    for rows in table.as_chunks_mut::<STRIDE>().0.as_chunks_mut::<8>().0 {
        for column in 0..STRIDE {
            let mut sums = [0; 8];
            sums.iter_mut().zip(&*rows).for_each(|(sum, row)| *sum = row[column]);
            for bit in [1, 2, 4] {
                for low in 0..8 {
                    if low & bit == 0 {
                        let (a, b) = (sums[low], sums[low | bit]);
                        (sums[low], sums[low | bit]) = (a.wrapping_add(b), a.wrapping_sub(b));
                    }
                }
            }
            rows.iter_mut().zip(sums).for_each(|(row, sum)| row[column] = sum);
        }
    }
}

vectorised! {
    /// The in-place Walsh-Hadamard transform across the 8-lane vectors of `table`, whose number
    /// must be a power of eight. The first three passes run on chunks that fit the L1 cache.
    fn transform(table: &mut [i32]) {
        for cached in table.chunks_mut(LANES << TABLE_BITS.0) {
            butterflies::<LANES>(cached);
            butterflies::<{ LANES << 3 }>(cached);
            butterflies::<{ LANES << 6 }>(cached);
        }
        butterflies::<{ LANES << 9 }>(table);
        butterflies::<{ LANES << 12 }>(table);
        butterflies::<{ LANES << 15 }>(table);
    }
}

vectorised! {
    /// Appends to `places` the flat index of each lane for which `(lane + bias) & marks` is
    /// nonzero. Hits are rare, so 64 lanes are tested at a time.
    fn find_marked(table: &[Lanes], bias: i32, marks: i32, places: &mut Vec<u32>) {
        let is_marked = |lanes: &[i32]| {
            lanes.iter().fold(0, |any, lane| any | lane.wrapping_add(bias)) & marks != 0
        };
        let (blocks, rest) = table.as_flattened().as_chunks::<64>();
        let mut take = |first: usize, lanes: &[i32]| {
            let marked = lanes.iter().zip(0..64).fold(0, |marked, (&lane, place)| {
                marked | u64::from(lane.wrapping_add(bias) & marks != 0) << place
            });
            places.extend(ones(marked).map(|place| (first + place) as u32));
        };
        for (index, block) in blocks.iter().enumerate() {
            if is_marked(block) {
                take(64 * index, block);
            }
        }
        take(64 * blocks.len(), rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::core::random::Random;

    fn random_terms(bits: usize, random: &mut Random) -> Vec<Term> {
        let mut term = || Term {
            signature: random.below(1 << bits) as u64,
            count: random.below(9) as i32 - 4,
        };
        (0..20).map(|_| term()).collect()
    }

    fn plain_score(terms: &[Term], choice: u64) -> i32 {
        let sign = |term: &Term| 1 - 2 * ((term.signature & choice).count_ones() % 2) as i32;
        terms.iter().map(|term| sign(term) * term.count).sum()
    }

    #[test]
    fn a_scan_gives_the_choices_that_reach_its_threshold() {
        let mut random = Random::new(4);
        // The largest scale overflows 16 bits, so it tests the path that does not pack two scores.
        for (bits, scale) in (0..15).flat_map(|bits| [(bits, 1), (bits, 200), (bits, 9999)]) {
            let mut terms = random_terms(bits, &mut random);
            terms.iter_mut().for_each(|term| term.count *= scale);
            let scores = (0..1 << bits).map(|choice| (choice, plain_score(&terms, choice)));
            for threshold in [-highest_score(&terms), 9 * scale] {
                let mut found = Vec::new();
                let job = &mut Job::start(&Limits::new(), |_| {});
                let scanned = scan(&terms, bits, threshold, job, |choice, score, _| {
                    found.push((choice, score));
                    threshold
                });
                assert_eq!(scanned, Ok(()));
                assert!(scores.clone().filter(|&(_, score)| score >= threshold).eq(found));
            }
        }
    }

    #[test]
    fn both_builds_transform_the_largest_table() {
        let terms = random_terms(24, &mut Random::new(5));
        let mut table = vec![[0; LANES]; 1 << TABLE_BITS.1];
        let mut portable = table.clone();
        enter(&mut table, &terms, 5 << 21);
        enter::portable(&mut portable, &terms, 5 << 21);
        transform(table.as_flattened_mut());
        transform::portable(portable.as_flattened_mut());
        assert!(table == portable);
        let scores = table.as_flattened();
        for (choice, &score) in (5 << 21..).zip(scores).step_by(997) {
            assert_eq!(score, plain_score(&terms, choice));
        }
        let negative: Vec<_> = (0..800).filter(|&place| scores[place as usize] < 0).collect();
        for build in [find_marked, find_marked::portable] {
            let mut places = Vec::new();
            build(&table[..100], 0, i32::MIN, &mut places);
            assert_eq!(places, negative);
        }
    }
}
