//! Takes a batch of states through one step.
//!
//! Backtracking a piece at a time spends most of its time on branches that cannot be predicted:
//! is this candidate in stock, is there another? Here those answers are only added to a counter,
//! and hundreds of states take the same step together, so the loops are long and regular.

use super::tables::{Candidate, LANES, Stage, Table, Tables};

/// `N` is a power of two, so that `% N` is a mask that spares a bounds check.
pub(super) type State<const N: usize> = [u8; N];

/// A candidate for a parent state: the parent's place in its batch, and the candidate's number.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pick(u32);

impl Pick {
    #[inline]
    pub(super) const fn parent(self) -> usize {
        (self.0 >> 16) as usize
    }

    #[inline]
    const fn candidate(self) -> usize {
        (self.0 & 0xffff) as usize
    }
}

/// One step of a compiled plan.
#[derive(Clone, Copy)]
pub(super) struct Kernel<'a> {
    stage: &'a Stage,
    table: &'a Table,
    labels: usize,
}

impl<'a> Kernel<'a> {
    #[inline]
    pub(super) fn new(tables: &'a Tables, step: usize) -> Self {
        let stage = &tables.stages[step];
        Self { stage, table: &tables.tables[stage.table], labels: tables.labels }
    }

    /// The room that [`pick`](Self::pick) needs in order to find `enough`.
    #[inline]
    pub(super) const fn room(self, enough: usize) -> usize {
        enough + self.table.fan_out + LANES
    }

    #[inline]
    pub(super) fn candidate(self, pick: Pick) -> &'a Candidate {
        &self.table.candidates[pick.candidate()]
    }

    /// Lists what fits the parents from `*next` on, until there are about `enough` or the parents
    /// run out. Advances `next`, and returns how many `picks` it filled.
    #[inline]
    pub(super) fn pick<const N: usize>(
        self,
        parents: &[State<N>],
        next: &mut usize,
        picks: &mut [Pick],
        enough: usize,
    ) -> usize {
        let count = self.pick_in_stock(parents, next, picks, enough);
        self.keep_matching(parents, &mut picks[..count])
    }

    /// Every lane is written, but only one that is in stock is kept from being overwritten.
    #[inline]
    fn pick_in_stock<const N: usize>(
        self,
        parents: &[State<N>],
        next: &mut usize,
        picks: &mut [Pick],
        enough: usize,
    ) -> usize {
        let [low, high] = self.stage.keys.map(|slot| usize::from(slot) % N);
        let groups = &self.table.groups[..];
        let (mut parent, mut count) = (*next, 0);
        while parent < parents.len() && count < enough {
            let state = &parents[parent];
            let mut number = usize::from(state[high]) * self.labels + usize::from(state[low]);
            loop {
                let group = &groups[number];
                let first = (parent << 16 | (number * LANES)) as u32;
                let (window, mut kept) = (&mut picks[count..count + LANES], 0);
                for lane in 0..LANES {
                    window[kept] = Pick(first + lane as u32);
                    let stock = state[usize::from(group.stock_bytes[lane]) % N];
                    kept += usize::from(stock & group.stock_masks[lane] != 0);
                }
                count += kept;
                number = group.next.into();
                if number == 0 {
                    break;
                }
            }
            parent += 1;
        }
        *next = parent;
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
                let wanted = parents[pick.parent()][usize::from(slot) % N];
                kept += usize::from(self.candidate(pick).labels[place] == wanted);
            }
            count = kept;
        }
        count
    }

    /// Makes each of `children` the state after its pick.
    #[inline]
    pub(super) fn lay<const N: usize>(
        self,
        parents: &[State<N>],
        picks: &[Pick],
        children: &mut [State<N>],
    ) {
        if self.stage.open_sides <= 2 {
            self.lay_writing::<N, 2>(parents, picks, children);
        } else {
            self.lay_writing::<N, 4>(parents, picks, children);
        }
    }

    #[inline]
    fn lay_writing<const N: usize, const WRITES: usize>(
        self,
        parents: &[State<N>],
        picks: &[Pick],
        children: &mut [State<N>],
    ) {
        let slots = self.stage.writes.map(|slot| usize::from(slot) % N);
        let candidates = &self.table.candidates[..];
        for (child, pick) in children.iter_mut().zip(picks) {
            let (parent, candidate) = (&parents[pick.parent()], &candidates[pick.candidate()]);
            let stock = usize::from(candidate.stock_byte) % N;
            *child = *parent;
            child[stock] = parent[stock] - candidate.stock_unit;
            for (slot, label) in slots.into_iter().zip(candidate.labels).take(WRITES) {
                child[slot] = label;
            }
        }
    }
}

/// The state with nothing laid.
pub(super) fn start<const N: usize>(tables: &Tables) -> State<N> {
    let mut state = [0; N];
    state[..tables.start.len()].copy_from_slice(&tables.start);
    state
}
