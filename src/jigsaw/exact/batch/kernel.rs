//! Takes a batch of states through one step.
//!
//! Backtracking a piece at a time spends most of its time on branches that cannot be predicted:
//! is this candidate in stock, is there another? Here hundreds of states take the same step
//! together, and those answers are only added to a counter: an item is always written, and kept
//! from being overwritten if the answer is yes.

use multiversion::multiversion;

use super::program::{Program, Stage};
use super::table::{Candidate, Table};

/// The most parents that are probed before their hits are unpacked.
const BLOCK: usize = 256;
/// A block has fewer parents where it could otherwise have more children than this.
const BLOCK_CHILDREN: usize = 2048;

/// `N` is a power of two, so that `% N` is a mask that spares a bounds check.
pub(super) type State<const N: usize> = [u8; N];

/// A candidate that fits a parent state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pick {
    /// The parent's place in its batch.
    pub(super) parent: u16,
    candidate: u16,
}

/// The candidates of one group that are in a parent's stock.
#[derive(Clone, Copy, Debug, Default)]
struct Hit {
    bits: u64,
    /// The group in the high half and the parent in the low one, to be written at once.
    source: u64,
}

/// One step of a program.
#[derive(Clone, Copy)]
pub(super) struct Kernel<'a> {
    program: &'a Program,
    stage: &'a Stage,
    table: &'a Table,
}

/// The working memory for finding picks.
#[derive(Debug, Default)]
pub(super) struct Picker {
    hits: Vec<Hit>,
}

impl Picker {
    /// Lists what fits the parents from `*next` on, until there are about `enough` or the parents
    /// run out. Advances `next`, and returns how many of `picks` it filled.
    pub(super) fn pick<const N: usize>(
        &mut self,
        kernel: Kernel<'_>,
        parents: &[State<N>],
        next: &mut usize,
        picks: &mut Vec<Pick>,
        enough: usize,
    ) -> usize {
        let (block, mut count) = (kernel.block(), 0);
        while *next < parents.len() && count < enough {
            let end = parents.len().min(*next + block);
            let most = (end - *next) * kernel.table.branching;
            grow(&mut self.hits, most + 1, Hit::default());
            grow(picks, count + most, Pick::default());
            let picks = &mut picks[count..];
            let in_stock = pick_block(kernel, &parents[..end], *next, &mut self.hits, picks);
            count += kernel.keep_matching(parents, &mut picks[..in_stock]);
            *next = end;
        }
        count
    }
}

/// Makes `buffer` at least `length` long, with no room to spare.
pub(super) fn grow<T: Clone>(buffer: &mut Vec<T>, length: usize, filler: T) {
    if buffer.len() < length {
        buffer.reserve_exact(length - buffer.len());
        buffer.resize(length, filler);
    }
}

/// Lists the candidates in stock for the parents from `first` on, and counts them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn pick_block<const N: usize>(
    kernel: Kernel<'_>,
    parents: &[State<N>],
    first: usize,
    hits: &mut [Hit],
    picks: &mut [Pick],
) -> usize {
    // Unrolled for the usual numbers of windows.
    let found = match kernel.table.windows[..] {
        [a] => kernel.probe([a], parents, first, hits),
        [a, b] => kernel.probe([a, b], parents, first, hits),
        [a, b, c] => kernel.probe([a, b, c], parents, first, hits),
        [a, b, c, d] => kernel.probe([a, b, c, d], parents, first, hits),
        ref windows => kernel.probe(windows, parents, first, hits),
    };
    kernel.unpack(hits, found, picks)
}

#[multiversion(targets("x86_64+avx2"))]
fn lay_writing<const N: usize, const WRITES: usize>(
    kernel: Kernel<'_>,
    parents: &[State<N>],
    picks: &[Pick],
    children: &mut [State<N>],
) {
    let slots = kernel.stage.writes.map(|slot| slot % N);
    let (candidates, flips) =
        (&kernel.table.candidates[..], kernel.program.flips.as_chunks::<N>().0);
    for (child, pick) in children.iter_mut().zip(picks) {
        let candidate = &candidates[usize::from(pick.candidate)];
        let (parent, flip) =
            (&parents[usize::from(pick.parent)], &flips[usize::from(candidate.item)]);
        for byte in 0..N {
            child[byte] = parent[byte] ^ flip[byte];
        }
        for write in 0..WRITES {
            child[slots[write]] = candidate.edges[write];
        }
    }
}

impl<'a> Kernel<'a> {
    #[inline]
    pub(super) fn new(program: &'a Program, step: usize) -> Self {
        let stage = &program.stages[step];
        Self { program, stage, table: &program.tables[stage.table] }
    }

    #[inline]
    fn block(self) -> usize {
        (BLOCK_CHILDREN / self.table.branching.max(1)).clamp(1, BLOCK)
    }

    /// The most picks that a [`Picker`] makes when asked for `enough`.
    pub(super) fn most_picks(self, enough: usize) -> usize {
        enough + self.block() * self.table.branching
    }

    #[inline]
    pub(super) fn candidate(self, pick: Pick) -> &'a Candidate {
        &self.table.candidates[usize::from(pick.candidate)]
    }

    /// Masks each window of each parent's stock by its key, and counts the hits.
    #[inline(always)]
    fn probe<const N: usize>(
        self,
        windows: impl AsRef<[usize]>,
        parents: &[State<N>],
        first: usize,
        hits: &mut [Hit],
    ) -> usize {
        let [low, high] = self.stage.keys.map(|slot| slot % N);
        let (windows, masks, ids) = (windows.as_ref(), &self.table.masks[..], self.program.ids);
        let mut found = 0;
        for (parent, state) in (first as u64..).zip(&parents[first..]) {
            let key = usize::from(state[high]) * ids + usize::from(state[low]);
            let group = key * windows.len();
            let mut source = (group as u64) << 32 | parent;
            for (&byte, mask) in windows.iter().zip(&masks[group..group + windows.len()]) {
                let stock = std::array::from_fn(|place| state[byte.min(N - 8) + place]);
                let bits = u64::from_le_bytes(stock) & mask;
                hits[found] = Hit { bits, source };
                found += usize::from(bits != 0);
                source += 1 << 32;
            }
        }
        found
    }

    /// Turns each of the `found` hits into the pick of its lowest bit, and queues the rest of it as
    /// a new hit. Returns the number of picks.
    #[inline(always)]
    fn unpack(self, hits: &mut [Hit], mut found: usize, picks: &mut [Pick]) -> usize {
        let (masks, firsts) = (&self.table.masks[..], &self.table.firsts[..]);
        let mut count = 0;
        while count < found {
            let hit = hits[count];
            let (group, below) =
                ((hit.source >> 32) as usize, !hit.bits & hit.bits.wrapping_sub(1));
            let candidate = firsts[group] + (masks[group] & below).count_ones() as u16;
            picks[count] = Pick { parent: hit.source as u16, candidate };
            count += 1;
            let bits = hit.bits & hit.bits.wrapping_sub(1);
            hits[found] = Hit { bits, ..hit };
            found += usize::from(bits != 0);
        }
        count
    }

    /// Moves the picks that also fit a third and fourth neighbour to the front, and counts them.
    #[inline]
    fn keep_matching<const N: usize>(self, parents: &[State<N>], picks: &mut [Pick]) -> usize {
        let mut count = picks.len();
        for (place, slot) in [3, 2].into_iter().zip(self.stage.checks.into_iter().flatten()) {
            let mut kept = 0;
            for number in 0..count {
                let pick = picks[number];
                picks[kept] = pick;
                let wanted = parents[usize::from(pick.parent)][slot % N];
                kept += usize::from(self.candidate(pick).edges[place] == wanted);
            }
            count = kept;
        }
        count
    }

    /// Makes the first of `children` the states after `picks`.
    #[inline]
    pub(super) fn lay<const N: usize>(
        self,
        parents: &[State<N>],
        picks: &[Pick],
        children: &mut Vec<State<N>>,
    ) {
        grow(children, picks.len(), [0; N]);
        if self.stage.open_sides <= 2 {
            lay_writing::<N, 2>(self, parents, picks, children);
        } else {
            lay_writing::<N, 4>(self, parents, picks, children);
        }
    }
}

/// The state with nothing laid.
pub(super) fn start<const N: usize>(program: &Program) -> State<N> {
    std::array::from_fn(|byte| program.start[byte])
}
