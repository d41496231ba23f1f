//! Expands a batch of search states by one cell, with branchless loops.
//!
//! Backtracking one piece at a time spends most of its time on mispredicted branches: is this
//! candidate still unplaced, and is there another? Here hundreds of states take the same step
//! together, and filtering is branchless: each item is always written to the output, and the output
//! length grows by one only if the item passes.

use multiversion::multiversion;

use super::program::{Program, Stage};
use super::table::{Candidate, Table};

/// The most parent states that are expanded together as one block. The candidate pieces of a whole
/// block are buffered as bit masks, and the cap keeps that buffer small enough for the cache.
const BLOCK: usize = 256;
/// A soft limit on the child states that one block of parent states can produce. Steps with a high
/// branching factor put fewer parents in a block to stay within it.
const BLOCK_CHILDREN: usize = 2048;

/// A search state of `N` bytes: the bit set of unplaced pieces, then the edges that face empty
/// cells. `N` is a power of two, so indexing with `% N` is a mask and needs no bounds check.
pub(super) type State<const N: usize> = [u8; N];

/// A child state that is not yet built: a parent state and a candidate piece that fits it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pick {
    /// The index of the parent state in its batch.
    pub(super) parent: u16,
    candidate: u16,
}

/// A non-empty set of candidate pieces for one parent state, from one 64-bit window of the parent's
/// bit set of unplaced pieces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hit {
    bits: u64,
    /// Where this set of candidate pieces came from. The high 32 bits hold the index of the look-up
    /// table's mask that selected them, and the low 32 bits the index of the parent state. They are
    /// packed so that one store writes both.
    source: u64,
}

/// One step of a compiled search, with the table that it needs to expand states by one cell.
#[derive(Clone, Copy)]
pub(super) struct Kernel<'a> {
    program: &'a Program,
    stage: &'a Stage,
    table: &'a Table,
}

/// Pads `buffer` with `filler` to at least `length`. It reserves no spare capacity, so that the
/// search's memory bound holds.
fn grow<T: Clone>(buffer: &mut Vec<T>, length: usize, filler: T) {
    if buffer.len() < length {
        buffer.reserve_exact(length - buffer.len());
        buffer.resize(length, filler);
    }
}

/// For each state in `parents[first..]`, looks up the unplaced pieces that fit up to two filled
/// neighbours of the next cell. Writes them to `picks`, and returns their number. `hits` is scratch
/// space.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn pick_block<const N: usize>(
    kernel: Kernel<'_>,
    parents: &[State<N>],
    first: usize,
    hits: &mut [Hit],
    picks: &mut [Pick],
) -> usize {
    // Passing an array of fixed length lets the compiler unroll the loop over the windows.
    let found = match kernel.table.windows[..] {
        [a] => kernel.probe([a], parents, first, hits),
        [a, b] => kernel.probe([a, b], parents, first, hits),
        [a, b, c] => kernel.probe([a, b, c], parents, first, hits),
        [a, b, c, d] => kernel.probe([a, b, c, d], parents, first, hits),
        ref windows => kernel.probe(windows, parents, first, hits),
    };
    kernel.unpack(hits, found, picks)
}

/// Builds one child state for each of `picks`, which names a parent state and a piece. It copies
/// the parent, marks the piece as placed, and stores the edges that the piece requires of its empty
/// neighbours. `WRITES` is the number of edges stored, at one byte each.
#[multiversion(targets("x86_64+avx2"))]
fn lay_writing<const N: usize, const WRITES: usize>(
    kernel: Kernel<'_>,
    parents: &[State<N>],
    picks: &[Pick],
    children: &mut [State<N>],
) {
    let slots = kernel.stage.writes.map(|slot| slot % N);
    let candidates = &kernel.table.candidates[..];
    let flips = kernel.program.flips.as_chunks::<N>().0;
    for (child, pick) in children.iter_mut().zip(picks) {
        let candidate = &candidates[usize::from(pick.candidate)];
        let parent = &parents[usize::from(pick.parent)];
        let flip = &flips[usize::from(candidate.item)];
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

    /// Writes to `picks` the pieces that fit the next cell of each state in `parents[*next..]`. It
    /// takes the parents a block at a time, until there are at least `enough` picks or no parent is
    /// left. Advances `next` past the parents handled, and returns the number of picks written.
    /// `hits` is scratch space.
    pub(super) fn pick<const N: usize>(
        self,
        parents: &[State<N>],
        next: &mut usize,
        hits: &mut Vec<Hit>,
        picks: &mut Vec<Pick>,
        enough: usize,
    ) -> usize {
        let block = self.block();
        let mut count = 0;
        while *next < parents.len() && count < enough {
            let end = parents.len().min(*next + block);
            let most = (end - *next) * self.table.branching;
            grow(hits, most + 1, Hit::default());
            grow(picks, count + most, Pick::default());
            let picks = &mut picks[count..];
            let in_stock = pick_block(self, &parents[..end], *next, hits, picks);
            count += self.keep_matching(parents, &mut picks[..in_stock]);
            *next = end;
        }
        count
    }

    /// The number of parent states whose candidate pieces are looked up together, as one block.
    #[inline]
    fn block(self) -> usize {
        (BLOCK_CHILDREN / self.table.branching.max(1)).clamp(1, BLOCK)
    }

    /// An upper bound on the number of entries that [`pick`](Self::pick) writes when asked for
    /// `enough`. It can overshoot by the children of one block of parent states.
    pub(super) fn most_picks(self, enough: usize) -> usize {
        enough + self.block() * self.table.branching
    }

    #[inline]
    pub(super) fn candidate(self, pick: Pick) -> &'a Candidate {
        &self.table.candidates[usize::from(pick.candidate)]
    }

    /// Finds the unplaced pieces that fit the next cell, for each state in `parents[first..]`. The
    /// table gives a bit mask of the fitting pieces, which is ANDed with the state's bit set of
    /// unplaced pieces, 64 bits at each of the byte offsets `windows`. Writes the non-zero results
    /// to `hits`, and returns their number.
    #[inline(always)]
    fn probe<const N: usize>(
        self,
        windows: impl AsRef<[usize]>,
        parents: &[State<N>],
        first: usize,
        hits: &mut [Hit],
    ) -> usize {
        let [low, high] = self.stage.keys.map(|slot| slot % N);
        let windows = windows.as_ref();
        let masks = &self.table.masks[..];
        let ids = self.program.ids;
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

    /// Expands the first `found` bit masks in `hits` into one pick for each set bit, and returns
    /// the number of picks. Each round takes a mask's lowest bit and appends the remaining bits to
    /// `hits` as a new mask, which avoids an inner loop of unpredictable length.
    #[inline(always)]
    fn unpack(self, hits: &mut [Hit], mut found: usize, picks: &mut [Pick]) -> usize {
        let masks = &self.table.masks[..];
        let firsts = &self.table.firsts[..];
        let mut count = 0;
        while count < found {
            let hit = hits[count];
            let group = (hit.source >> 32) as usize;
            let below = !hit.bits & hit.bits.wrapping_sub(1);
            let candidate = firsts[group] + (masks[group] & below).count_ones() as u16;
            picks[count] = Pick { parent: hit.source as u16, candidate };
            count += 1;
            let bits = hit.bits & hit.bits.wrapping_sub(1);
            hits[found] = Hit { bits, ..hit };
            found += usize::from(bits != 0);
        }
        count
    }

    /// Drops the `picks` whose piece does not fit the cell's third or fourth filled neighbour,
    /// since the table look-up checks only two. Returns the number kept, which are moved to the
    /// front.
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

    /// Builds the child state for each of `picks`, overwriting the front of `children`.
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

/// The root state of the search, in which no step has been taken.
pub(super) fn start<const N: usize>(program: &Program) -> State<N> {
    std::array::from_fn(|byte| program.start[byte])
}
