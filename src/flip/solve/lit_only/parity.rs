//! A lower bound on the detours (extra presses) of a lit-only solution, by a parity invariant.
//!
//! The bound holds for two colours on an undirected graph, where each press flips its own cell and
//! its neighbours. Call a cell *owed* if it still has to be pressed. A cell is lit exactly if its
//! goal value plus the number of owed cells in its closed neighbourhood is odd. Call a connected
//! set of owed cells *odd* if its number of edges plus its goal values is odd.
//!
//! Pressing a lit owed cell changes that sum by an even number, so it never removes an odd set. A
//! detour changes the sum by an odd number, and joins at most as many sets as the cell has
//! neighbours. So the number of detours has the parity of the number of odd sets, and each detour
//! removes only a few. Every odd set also needs a detour on or beside it, so sets with disjoint
//! neighbourhoods need one each.

use std::ops::Range;

use super::position::Position;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Ruleset;
use crate::flip::model::kernels::ones;

/// The part of a cell's closed neighbourhood that lies in one 64-bit word of a grid.
#[derive(Clone, Copy)]
struct Mask {
    word: usize,
    bits: u64,
}

/// The adjacency of the cells as bit masks, and scratch space for the parity lower bound.
#[derive(Default)]
pub(super) struct Parity {
    masks: Vec<Mask>,
    /// Offsets into `masks`, as in a CSR matrix: cell `i` owns `starts[i]..starts[i + 1]`.
    starts: Vec<usize>,
    /// The most odd sets that one extra press can remove. An odd set is a connected set of cells
    /// still to be pressed whose number of edges plus goal values is odd.
    most_per_detour: u64,
    unseen: Vec<u64>,
    /// A bitset of the closed neighbourhoods claimed so far, which are disjoint. Each belongs to a
    /// connected set of cells still to be pressed that needs an extra press on or beside it.
    claimed: Vec<u64>,
    /// The cells still to be pressed in the last position evaluated. They are grouped by the
    /// connected components that they form in the graph of neighbouring cells.
    cells: Vec<usize>,
    /// The range in `cells` of the connected set with the fewest lit cells.
    tightest: Range<usize>,
}

impl Parity {
    /// Returns `None` unless the rules have two colours and a symmetric wiring in which each press
    /// flips its own cell, since the parity bound holds only then.
    pub(super) fn new(rules: &Ruleset, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        if rules.colours() != 2 {
            return Ok(None);
        }
        meter.charge(rules.size().area().saturating_mul(2 * size_of::<usize>()))?;
        let mut masks = Vec::new();
        let mut starts = vec![0];
        let mut lights = Vec::new();
        for cell in 0..rules.size().area() {
            meter.spend(8 * rules.widest_reach() as u64)?;
            lights.clear();
            if rules.has_button(cell) {
                rules.reach(cell, |light, _| lights.push(light));
            }
            lights.sort_unstable();
            meter.reserve(&mut masks, lights.len())?;
            masks.extend(lights.chunk_by(|a, b| a / 64 == b / 64).map(|near| Mask {
                word: near[0] / 64,
                bits: near.iter().map(|light| 1 << (light % 64)).sum(),
            }));
            starts.push(masks.len());
        }
        // An extra press changes the number of odd sets (see the module's header) by an odd amount,
        // hence the `| 1`.
        let most_per_detour = rules.widest_reach().saturating_sub(2) as u64 | 1;
        let parity = Self { masks, starts, most_per_detour, ..Self::default() };
        Ok(parity.is_undirected(rules, meter)?.then_some(parity))
    }

    fn is_undirected(&self, rules: &Ruleset, meter: &mut Meter) -> Result<bool, Stop> {
        for button in rules.buttons() {
            meter.spend(4 * rules.widest_reach() as u64)?;
            let mut is_mutual = self.flips(button, button);
            rules.reach(button, |light, _| is_mutual &= self.flips(light, button));
            if !is_mutual {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn flips(&self, button: usize, light: usize) -> bool {
        let masks = &self.masks[self.starts[button]..self.starts[button + 1]];
        let found = masks.binary_search_by_key(&(light / 64), |mask| mask.word);
        found.is_ok_and(|place| masks[place].bits >> (light % 64) & 1 == 1)
    }

    /// The cost of `least_detours`, in search nodes for each cell that is still to be pressed.
    pub(super) fn nodes_per_cell(&self) -> u64 {
        6 + 3 * (self.masks.len() / self.starts.len()) as u64
    }

    /// A lower bound on the detours (extra presses that must later be undone) of any solution from
    /// `position`. Every solution's number of detours also has the same parity as this bound.
    pub(super) fn least_detours(&mut self, position: &Position<'_>) -> u64 {
        position.owed.bits().clone_into(&mut self.unseen);
        self.cells.clear();
        self.claimed.clear();
        self.claimed.resize(self.unseen.len(), 0);
        let mut odd_sets = 0_u64;
        let mut far_apart = 0;
        let mut fewest_lit = u32::MAX;
        for word in 0..self.unseen.len() {
            while let Some(bit) = ones(self.unseen[word]).next() {
                let start = self.cells.len();
                let (is_odd, lit) = self.flood(word * 64 + bit, position);
                odd_sets += u64::from(is_odd);
                far_apart += u64::from(is_odd && self.claim(start));
                if lit < fewest_lit {
                    fewest_lit = lit;
                    self.tightest = start..self.cells.len();
                }
            }
        }
        let least = odd_sets.div_ceil(self.most_per_detour).max(far_apart);
        least + (odd_sets - least) % 2
    }

    /// Marks the neighbourhood of `cells[start..]` in `claimed`, unless it overlaps what is marked
    /// already. Returns `true` if it was marked. This greedily packs disjoint neighbourhoods.
    fn claim(&mut self, start: usize) -> bool {
        let of_cell = |&cell: &usize| &self.masks[self.starts[cell]..self.starts[cell + 1]];
        let near = self.cells[start..].iter().flat_map(of_cell);
        let is_free = near.clone().all(|mask| self.claimed[mask.word] & mask.bits == 0);
        if is_free {
            near.for_each(|mask| self.claimed[mask.word] |= mask.bits);
        }
        is_free
    }

    /// The connected set of cells still to be pressed that has the fewest lit cells, and thus the
    /// lowest branching factor. It refers to the position last passed to `least_detours`.
    pub(super) fn tightest_set(&self) -> &[usize] {
        &self.cells[self.tightest.clone()]
    }

    /// Flood-fills from `first` through the cells still to be pressed, and appends them to `cells`.
    /// Returns whether the number of edges among them plus the sum of their goal colours is odd,
    /// and how many of them are lit.
    #[inline]
    fn flood(&mut self, first: usize, position: &Position<'_>) -> (bool, u32) {
        let (owed, lights) = (position.owed.bits(), position.lights.bits());
        let mut next = self.cells.len();
        let mut twice_the_sum = 0_u32;
        let mut lit = 0;
        self.unseen[first / 64] ^= 1 << (first % 64);
        self.cells.push(first);
        while let Some(&cell) = self.cells.get(next) {
            let mut near = 0;
            for &Mask { word, bits } in &self.masks[self.starts[cell]..self.starts[cell + 1]] {
                near += (owed[word] & bits).count_ones();
                self.cells.extend(ones(self.unseen[word] & bits).map(|bit| word * 64 + bit));
                self.unseen[word] &= !bits;
            }
            let light = (lights[cell / 64] >> (cell % 64) & 1) as u32;
            let neighbours = near - 1;
            let target = (near + light) % 2;
            twice_the_sum = twice_the_sum.wrapping_add(neighbours + 2 * target);
            lit += light;
            next += 1;
        }
        (twice_the_sum / 2 % 2 == 1, lit)
    }
}
