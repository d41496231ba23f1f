//! A lower bound on the detours, from the parity of each connected set of owed cells.
//!
//! It holds for two colours on an undirected graph: each press flips its own cell and its
//! neighbours. A cell is then lit if its owed neighbours, itself included, and its target sum to an
//! odd number. Call a connected set of owed cells *odd* if its edges and its targets do.
//!
//! Paying a lit cell takes an even number off that sum, so it never removes an odd set. A detour
//! adds an odd number, and joins at most as many sets as the cell has neighbours. So the detours
//! are as odd as the number of odd sets, and each removes only a few of them. Every odd set also
//! needs a detour on or beside it, so sets that are far apart need one each.

use std::ops::Range;

use super::position::Position;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Ruleset;
use crate::flip::model::kernels::ones;

/// The neighbours of a cell within one word of a grid.
#[derive(Clone, Copy)]
struct Mask {
    word: usize,
    bits: u64,
}

pub(super) struct Parity {
    masks: Vec<Mask>,
    /// Where each cell's run in `masks` starts.
    starts: Vec<usize>,
    /// The most odd sets that one detour removes.
    most_per_detour: u64,
    unseen: Vec<u64>,
    /// The cells on or beside the odd sets that were counted as far apart.
    claimed: Vec<u64>,
    /// The owed cells of the last position, set by set.
    cells: Vec<usize>,
    /// The set in `cells` with the fewest lit cells.
    tightest: Range<usize>,
}

impl Parity {
    /// `None` unless the rules are such a graph.
    pub(super) fn new(rules: &Ruleset, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        if rules.colours() != 2 {
            return Ok(None);
        }
        meter.keep(rules.size().area().saturating_mul(2 * size_of::<usize>()))?;
        let (mut masks, mut starts, mut lights) = (Vec::new(), vec![0], Vec::new());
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
        // A detour changes the number of odd sets by an odd number.
        let most_per_detour = rules.widest_reach().saturating_sub(2) as u64 | 1;
        let parity = Self {
            masks,
            starts,
            most_per_detour,
            unseen: Vec::new(),
            claimed: Vec::new(),
            cells: Vec::new(),
            tightest: 0..0,
        };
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

    /// The work of `least_detours` for each owed cell.
    pub(super) fn nodes_per_cell(&self) -> u64 {
        6 + 3 * (self.masks.len() / self.starts.len()) as u64
    }

    /// No solution takes fewer detours, or a number that differs from this by an odd one.
    pub(super) fn least_detours(&mut self, position: &Position<'_>) -> u64 {
        position.owed.bits().clone_into(&mut self.unseen);
        self.cells.clear();
        self.claimed.clear();
        self.claimed.resize(self.unseen.len(), 0);
        let (mut odd_sets, mut far_apart, mut fewest_lit) = (0_u64, 0, u32::MAX);
        for word in 0..self.unseen.len() {
            while let Some(bit) = ones(self.unseen[word]).next() {
                let start = self.cells.len();
                let (is_odd, lit) = self.flood(word * 64 + bit, position);
                odd_sets += u64::from(is_odd);
                far_apart += u64::from(is_odd && self.claim(start));
                if lit < fewest_lit {
                    (fewest_lit, self.tightest) = (lit, start..self.cells.len());
                }
            }
        }
        let least = odd_sets.div_ceil(self.most_per_detour).max(far_apart);
        least + (odd_sets - least) % 2
    }

    /// Claims the neighbourhood of the set that begins at `start` in `cells`, if all of it is free.
    fn claim(&mut self, start: usize) -> bool {
        let of_cell = |&cell: &usize| &self.masks[self.starts[cell]..self.starts[cell + 1]];
        let near = self.cells[start..].iter().flat_map(of_cell);
        let is_free = near.clone().all(|mask| self.claimed[mask.word] & mask.bits == 0);
        if is_free {
            near.for_each(|mask| self.claimed[mask.word] |= mask.bits);
        }
        is_free
    }

    /// Of the position that was last bounded, the connected set with the fewest lit cells.
    pub(super) fn tightest_set(&self) -> &[usize] {
        &self.cells[self.tightest.clone()]
    }

    /// Flood-fills the set of `first` into `cells`. Gives whether it is odd, and its lit cells.
    #[inline]
    fn flood(&mut self, first: usize, position: &Position<'_>) -> (bool, u32) {
        let (owed, lights) = (position.owed.bits(), position.lights.bits());
        let (mut next, mut twice_the_sum, mut lit) = (self.cells.len(), 0_u32, 0);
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
            let (neighbours, target) = (near - 1, (near + light) % 2);
            twice_the_sum = twice_the_sum.wrapping_add(neighbours + 2 * target);
            lit += light;
            next += 1;
        }
        (twice_the_sum / 2 % 2 == 1, lit)
    }
}
