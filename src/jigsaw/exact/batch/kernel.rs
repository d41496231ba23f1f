//! Takes a batch of states through one step.
//!
//! Backtracking a piece at a time spends most of its time on branches that cannot be predicted: is
//! this candidate in stock, is there another? Here hundreds of states take the same step together.
//! Each looks up the list of its candidates that are in stock, which is always copied whole, and its
//! length only moves a cursor.

use multiversion::multiversion;

use super::magic::{MAX_BITS, WINDOW_BYTES};
use super::program::{Program, Stage};
use super::table::{Candidate, List, Table};

/// The most parents that are probed at a time.
const BLOCK: usize = 256;
/// A block has fewer parents where it could otherwise have more children than this.
const BLOCK_CHILDREN: usize = 2048;

/// So many lists are looked up before they are copied.
const HITS: usize = 128;

/// `N` is a power of two, so that `% N` is a mask that spares a bounds check.
pub(super) type State<const N: usize> = [u8; N];

/// A candidate that fits a parent state. It is one word, so that a list is copied as one vector.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pick(u32);

impl Pick {
    /// The parent's place in its batch.
    #[inline]
    pub(super) const fn parent(self) -> usize {
        (self.0 >> 16) as usize
    }

    #[inline]
    const fn candidate(self) -> usize {
        self.0 as u16 as usize
    }
}

/// The list of a parent's candidates in one group.
#[derive(Clone, Copy, Debug, Default)]
struct Hit {
    list: u32,
    parent: u16,
    len: u16,
}

/// One step of a program.
#[derive(Clone, Copy)]
pub(super) struct Kernel<'a> {
    program: &'a Program,
    stage: &'a Stage,
    table: &'a Table,
}

/// Makes `buffer` at least `length` long, with no room to spare.
pub(super) fn grow<T: Clone>(buffer: &mut Vec<T>, length: usize, filler: T) {
    if buffer.len() < length {
        buffer.reserve_exact(length - buffer.len());
        buffer.resize(length, filler);
    }
}

/// Lists the candidates in stock for the parents from `first` on, and counts them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn pick_block<const N: usize>(
    kernel: Kernel<'_>,
    parents: &[State<N>],
    first: usize,
    picks: &mut [Pick],
) -> usize {
    // Unrolled for the usual numbers of windows.
    match kernel.table.windows {
        1 => kernel.probe(1, parents, first, picks),
        2 => kernel.probe(2, parents, first, picks),
        4 => kernel.probe(4, parents, first, picks),
        windows => kernel.probe(windows, parents, first, picks),
    }
}

/// Copies the lists of `hits` after the first `count` of `picks`, and returns the new count.
#[inline(always)]
fn append_lists(lists: &[List], hits: &[Hit], picks: &mut [Pick], mut count: usize) -> usize {
    for hit in hits {
        let (list, parent) = (lists[hit.list as usize], u32::from(hit.parent) << 16);
        for (pick, candidate) in picks[count..][..list.len()].iter_mut().zip(list) {
            *pick = Pick(parent | u32::from(candidate));
        }
        count += usize::from(hit.len);
    }
    count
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
        let candidate = &candidates[pick.candidate()];
        let (parent, flip) = (&parents[pick.parent()], &flips[usize::from(candidate.bit)]);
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

    /// The most room that [`pick`](Self::pick) needs when asked for `enough`.
    pub(super) fn most_picks(self, enough: usize) -> usize {
        enough + self.block() * self.table.branching + MAX_BITS + 1
    }

    #[inline]
    pub(super) fn candidate(self, pick: Pick) -> &'a Candidate {
        &self.table.candidates[pick.candidate()]
    }

    /// Lists what fits the parents from `*next` on, until there are about `enough` or the parents
    /// run out. Advances `next`, and returns how many of `picks` it filled.
    pub(super) fn pick<const N: usize>(
        self,
        parents: &[State<N>],
        next: &mut usize,
        picks: &mut Vec<Pick>,
        enough: usize,
    ) -> usize {
        let (block, mut count) = (self.block(), 0);
        while *next < parents.len() && count < enough {
            let end = parents.len().min(*next + block);
            grow(
                picks,
                count + (end - *next) * self.table.branching + MAX_BITS + 1,
                Pick::default(),
            );
            let picks = &mut picks[count..];
            let in_stock = pick_block(self, &parents[..end], *next, picks);
            count += self.keep_matching(parents, &mut picks[..in_stock]);
            *next = end;
        }
        count
    }

    /// Hashes each parent's stock by the groups of its key, and appends the lists that this gives.
    /// The copying is a loop of its own, so that no hash waits to learn where the last list ended.
    #[inline(always)]
    fn probe<const N: usize>(
        self,
        windows: usize,
        parents: &[State<N>],
        first: usize,
        picks: &mut [Pick],
    ) -> usize {
        let ([low, high], ids) = (self.stage.keys.map(|slot| slot % N), self.program.ids);
        let (groups, lists) = (&self.table.groups[..], &self.table.lists[..]);
        let (magics, first_byte) =
            (&self.table.magics[..groups.len() * windows], self.table.first_byte);
        let (mut hits, mut waiting, mut count) = ([Hit::default(); HITS], 0, 0);
        for (parent, state) in (first as u32..).zip(&parents[first..]) {
            let mut number = usize::from(state[high]) * ids + usize::from(state[low]);
            loop {
                let (group, mut hash) = (&groups[number], 0_u64);
                for window in 0..windows {
                    let byte = (first_byte + WINDOW_BYTES * window).min(N - 8);
                    let stock =
                        u64::from_le_bytes(std::array::from_fn(|place| state[byte + place]));
                    hash = hash.wrapping_add(magics[number * windows + window].hash(stock));
                }
                let list = group.first_list + (hash >> (group.shift % 64)) as u32;
                hits[waiting % HITS] =
                    Hit { list, parent: parent as u16, len: lists[list as usize][MAX_BITS] };
                waiting += 1;
                if waiting == HITS {
                    (count, waiting) = (append_lists(lists, &hits, picks, count), 0);
                }
                number = group.next.into();
                if number == 0 {
                    break;
                }
            }
        }
        append_lists(lists, &hits[..waiting], picks, count)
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
                let wanted = parents[pick.parent()][slot % N];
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
