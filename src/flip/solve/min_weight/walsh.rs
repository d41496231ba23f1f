//! Scores every two-colour solution at once, by the Walsh-Hadamard transform.
//!
//! A *choice* has a bit for each generator, and a button's *signature* has a bit for each generator
//! that presses it. The choice changes the button if they share an odd number of bits. So its
//! *score*, the buttons left alone minus those pressed, is the transform of the signatures.

use foldhash::HashMap;

use super::code::{Best, Code};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::vectorised;
use crate::flip::solve::linear::{Block, Row};

const LANE_BITS: usize = 3;
pub(super) const LANES: usize = 1 << LANE_BITS;
/// A table of this many vectors fits the first-level cache; the largest, the second or third.
const TABLE_BITS: (usize, usize) = (9, 17);
/// Equal signatures are merged this many at a time, since a large rehash would stall a cancel.
const MERGED: usize = 1 << 17;

type Lanes = [i32; LANES];

/// The buttons of one signature, each counted as 1, or as -1 if the choice 0 presses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub(super) signature: u64,
    pub(super) count: i32,
}

pub(super) fn suits(code: &Code) -> bool {
    code.ring.is_binary() && (LANE_BITS..64).contains(&code.generators.len())
}

/// About what `search` costs, or `u64::MAX` if it does not suit the code.
pub(super) fn nodes(code: &Code) -> u64 {
    if suits(code) { code.size() / LANES as u64 + 8 * code.length as u64 } else { u64::MAX }
}

pub(super) fn search(code: &Code, best: &mut Best<'_>, meter: &mut Meter) -> Result<(), Stop> {
    let origin = best.row.clone();
    let [terms] = terms(code, &origin, |_| 0, meter)?;
    let mut record = score_of(code, best.weight);
    scan(&terms, code.generators.len(), meter, |first, scores, meter| {
        let top = highest(scores);
        if top > record {
            record = top;
            let place = scores.iter().position(|&score| score == top).unwrap_or(0);
            best.offer(code, &code.sum(&origin, first + place as u64), meter);
        }
        best.tracker.heartbeat(meter.nodes());
    })
}

pub(super) const fn score_of(code: &Code, weight: u64) -> i32 {
    (code.length as i64 - 2 * weight as i64) as i32
}

/// The terms of the coset of `origin`, for each class of entries, in order of signature.
pub(super) fn terms<const CLASSES: usize>(
    code: &Code,
    origin: &Row,
    class_of: impl Fn(usize) -> usize,
    meter: &mut Meter,
) -> Result<[Vec<Term>; CLASSES], Stop> {
    meter.hold(64 * code.length.min(MERGED))?;
    let mut terms = [const { Vec::new() }; CLASSES];
    let mut counts: HashMap<(usize, u64), i32> = HashMap::default();
    for (block, first) in (0..code.length).step_by(256).enumerate() {
        meter.spend(8 * 256)?;
        let signatures = signatures(code.generators.iter().map(|row| &row[block]));
        for (entry, signature) in (first..code.length).zip(signatures) {
            let sign = 1 - 2 * i32::from(code.ring.get(origin, entry));
            *counts.entry((class_of(entry), signature)).or_default() += sign;
        }
        if counts.len() >= MERGED || first + 256 >= code.length {
            meter.keep(counts.len() * 2 * size_of::<Term>())?;
            let mut merged: Vec<_> = counts.drain().collect();
            merged.sort_unstable();
            for ((class, signature), count) in merged {
                terms[class].push(Term { signature, count });
            }
        }
    }
    Ok(terms)
}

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

/// Shows `visit` the scores of all choices of `bits` bits, run by run, each with its first choice.
/// The high bits are fixed within a run, where they only change the signs of the terms.
pub(super) fn scan(
    terms: &[Term],
    bits: usize,
    meter: &mut Meter,
    mut visit: impl FnMut(u64, &[i32], &mut Meter),
) -> Result<(), Stop> {
    let wanted = (terms.len().max(1).ilog2() as usize).clamp(TABLE_BITS.0, TABLE_BITS.1);
    let table_bits = wanted.min(bits.saturating_sub(LANE_BITS));
    meter.hold(size_of::<Lanes>() << table_bits)?;
    let mut table = vec![[0; LANES]; 1 << table_bits];
    let run_bits = table_bits + LANE_BITS;
    for run in 0..1_u64 << bits.saturating_sub(run_bits) {
        table.fill([0; LANES]);
        for terms in terms.chunks(MERGED) {
            meter.spend(terms.len() as u64 / 2)?;
            enter(&mut table, terms, run << run_bits);
        }
        meter.spend(table.len() as u64)?;
        transform(&mut table);
        visit(run << run_bits, &table.as_flattened()[..1 << run_bits.min(bits)], meter);
    }
    Ok(())
}

/// The transform of the lowest bits of a signature, and then its negative.
const WAVES: [Lanes; 2 * LANES] = {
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
    /// Adds the terms to `table`, transformed already along the lanes, so that no butterfly has to
    /// cross lanes. `high` holds the bits of the choices that are above the table.
    fn enter(table: &mut [Lanes], terms: &[Term], high: u64) {
        let mask = table.len() - 1;
        for term in terms {
            let is_negated = (term.signature & high).count_ones() as usize % 2;
            let wave = &WAVES[is_negated * LANES + term.signature as usize % LANES];
            let sums = &mut table[(term.signature >> LANE_BITS) as usize & mask];
            *sums = std::array::from_fn(|i| sums[i].wrapping_add(wave[i].wrapping_mul(term.count)));
        }
    }
}

#[inline(always)]
fn butterfly(a: Lanes, b: Lanes) -> (Lanes, Lanes) {
    (
        std::array::from_fn(|i| a[i].wrapping_add(b[i])),
        std::array::from_fn(|i| a[i].wrapping_sub(b[i])),
    )
}

vectorised! {
    /// Transforms across the vectors of `table`, two bits in a pass where it can.
    fn transform(table: &mut [Lanes]) {
        let mut stride = 1;
        while 4 * stride <= table.len() {
            for group in table.chunks_exact_mut(4 * stride) {
                let (low, high) = group.split_at_mut(2 * stride);
                let ((a, b), (c, d)) = (low.split_at_mut(stride), high.split_at_mut(stride));
                for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
                    let (low, high) = (butterfly(*a, *b), butterfly(*c, *d));
                    (*a, *c) = butterfly(low.0, high.0);
                    (*b, *d) = butterfly(low.1, high.1);
                }
            }
            stride *= 4;
        }
        let (low, high) = table.split_at_mut(stride);
        for (a, b) in low.iter_mut().zip(high) {
            (*a, *b) = butterfly(*a, *b);
        }
    }
}

vectorised! {
    pub(super) fn highest(scores: &[i32]) -> i32 {
        scores.iter().fold(i32::MIN, |top, &score| top.max(score))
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
    fn a_scan_scores_every_choice_once() {
        let mut random = Random::new(4);
        for bits in 0..15 {
            let (terms, mut all) = (random_terms(bits, &mut random), Vec::new());
            let scanned =
                scan(&terms, bits, &mut Meter::start(&Limits::new()), |first, scores, _| {
                    assert_eq!(first, all.len() as u64);
                    all.extend_from_slice(scores);
                });
            assert_eq!(scanned, Ok(()));
            assert!(all.into_iter().eq((0..1 << bits).map(|choice| plain_score(&terms, choice))));
        }
    }

    #[test]
    fn the_portable_build_scores_alike() {
        let terms = random_terms(12, &mut Random::new(5));
        let mut table = vec![[0; LANES]; 32];
        enter::portable(&mut table, &terms, 0xa00);
        transform::portable(&mut table);
        let scores: Vec<_> = (0xa00..0xb00).map(|choice| plain_score(&terms, choice)).collect();
        assert_eq!(table.as_flattened(), scores);
        assert_eq!(Some(highest::portable(&scores)), scores.iter().copied().max());
        assert_eq!(highest(&scores), highest::portable(&scores));
    }
}
