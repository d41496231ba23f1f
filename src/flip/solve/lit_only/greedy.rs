//! Finds some lit-only solution greedily, from a solution that ignores the lit-only rule. A cell is
//! *owed* if that solution still has to press it. Each step presses a lit cell that is owed, or
//! failing that a *detour*: another lit cell.
//!
//! The method cannot fail with two colours, the goal off, and a symmetric wiring in which each
//! press flips its own cell. If no owed cell is lit, any lit cell `v` then has an owed neighbour
//! `u`, and the sequence `v`, `u`, `v` has the net effect of pressing `u`. Under other rules the
//! method is a random walk, which may fail.

use super::bit_set::BitSet;
use super::position::Position;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Grid;
use crate::flip::solve::job::Job;

/// A random walk gives up after `MAX_WALK_PRESSES_PER_CELL * cells * colours` presses. A round cap.
const MAX_WALK_PRESSES_PER_CELL: usize = 16;
/// The most cells that the breadth-first search of `nearest_detour` expands. A round cap.
const MAX_NEARBY_CELLS: usize = 32;

pub(super) struct Greedy<'a> {
    position: Position<'a>,
    /// Nonzero at the buttons that may be pressed only while the solution requires them, never as
    /// an extra press to light other cells.
    barred: &'a Grid,
    /// The lit cells that the solution still has to press.
    ready: BitSet,
    /// The candidates for an extra press: the lit cells that the solution does not have to press,
    /// except those in `barred`.
    detours: BitSet,
    /// All cells that the solution still has to press, lit or not.
    owed: BitSet,
    path: Vec<usize>,
}

impl<'a> Greedy<'a> {
    pub(super) fn new(position: Position<'a>, barred: &'a Grid) -> Self {
        let Position { lights, owed, .. } = &position;
        let lit_and = |mask: &dyn Fn(usize) -> u64| {
            BitSet::new((0..lights.plane_length()).map(|w| lights.occupied(w) & mask(w)).collect())
        };
        let ready = lit_and(&|word| owed.occupied(word));
        let detours = lit_and(&|word| !owed.occupied(word) & !barred.occupied(word));
        let owed = BitSet::new((0..owed.plane_length()).map(|word| owed.occupied(word)).collect());
        Self { position, barred, ready, detours, owed, path: Vec::new() }
    }

    /// The deterministic greedy walk. Each step presses the first lit cell that the solution still
    /// has to press, or failing that the first member of `detours`. So each press depends on the
    /// position alone. The walk takes linear time and is charged no search nodes. Returns the
    /// presses, or `None` if it gets stuck or reaches its cap on length.
    pub(super) fn in_order(mut self, meter: &mut Meter) -> Result<Option<Vec<usize>>, Stop> {
        let highest = usize::from(self.position.rules.colours() - 1);
        for _ in 0..self.position.lights.size().area().saturating_mul(3 * highest) {
            meter.poll(self.nodes_each() as usize)?;
            let next = self.ready.next_around(0).or_else(|| self.detours.next_around(0));
            let Some(button) = next.filter(|_| self.position.debt != 0) else { break };
            self.press(button, meter)?;
        }
        Ok((self.position.debt == 0).then_some(self.path))
    }

    /// A random walk. Each step presses a lit cell that the solution still has to press, or failing
    /// that another lit cell. Returns the presses, or `None` if it gets stuck or reaches its cap on
    /// length.
    pub(super) fn at_random(mut self, job: &mut Job<'_>) -> Result<Option<Vec<usize>>, Stop> {
        let cells = self.position.lights.size().area();
        let most = cells
            .saturating_mul(MAX_WALK_PRESSES_PER_CELL * usize::from(self.position.rules.colours()));
        while self.position.debt != 0 && self.path.len() < most {
            job.meter.spend(self.nodes_each())?;
            job.heartbeat();
            let start = job.random.below(cells);
            let mut next = self.ready.next_around(start);
            if next.is_none() {
                next = self.nearest_detour(start, job)?;
            }
            if next.is_none() {
                next = self.useful_detour(start, &mut job.meter)?;
            }
            let Some(button) = next else { break };
            self.press(button, &mut job.meter)?;
        }
        Ok((self.position.debt == 0).then_some(self.path))
    }

    /// A lit cell near the first owed (still to be pressed) cell at or after `start`. It is found
    /// by a short randomised breadth-first search, in which cells that change each other are
    /// adjacent.
    fn nearest_detour(&self, start: usize, job: &mut Job<'_>) -> Result<Option<usize>, Stop> {
        let rules = self.position.rules;
        let mut queue = Vec::from_iter(self.owed.next_around(start));
        for place in 0..MAX_NEARBY_CELLS {
            let Some(&cell) = queue.get(place) else { break };
            let mut fresh = Vec::new();
            rules.reach(cell, |light, _| fresh.push(light));
            while !fresh.is_empty() {
                job.meter.spend(self.nodes_each() / 4)?;
                let next = fresh.swap_remove(job.random.below(fresh.len()));
                let mut is_mutual = false;
                rules.reach(next, |light, _| is_mutual |= light == cell);
                if is_mutual && self.position.lights.at(next) != 0 {
                    return Ok(Some(next));
                }
                if is_mutual && queue.len() < MAX_NEARBY_CELLS && !queue.contains(&next) {
                    queue.push(next);
                }
            }
        }
        Ok(None)
    }

    /// The first member of `detours` from `start` on, wrapping round, whose press changes a cell
    /// that is still to be pressed. If there is no such member, the first one is returned anyway.
    fn useful_detour(&self, start: usize, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        let Some(first) = self.detours.next_around(start) else { return Ok(None) };
        let mut button = first;
        loop {
            meter.spend(self.nodes_each() / 4)?;
            let mut is_useful = false;
            let Position { rules, owed, .. } = &self.position;
            rules.reach(button, |cell, _| is_useful |= owed.at(cell) != 0);
            if is_useful {
                return Ok(Some(button));
            }
            button = self.detours.next_around(button + 1).unwrap_or(first);
            if button == first {
                return Ok(Some(first));
            }
        }
    }

    fn press(&mut self, button: usize, meter: &mut Meter) -> Result<(), Stop> {
        meter.reserve(&mut self.path, 1)?;
        self.path.push(button);
        self.position.press(button, 1);
        self.classify(button);
        self.position.rules.reach(button, |cell, _| self.classify(cell));
        Ok(())
    }

    /// Updates the membership of `cell` in `owed`, `ready` and `detours` after a press.
    #[inline]
    fn classify(&mut self, cell: usize) {
        let (is_lit, is_owed) =
            (self.position.lights.at(cell) != 0, self.position.owed.at(cell) != 0);
        self.owed.set(cell, is_owed);
        self.ready.set(cell, is_lit && is_owed);
        self.detours.set(cell, is_lit && !is_owed && self.barred.at(cell) == 0);
    }

    fn nodes_each(&self) -> u64 {
        let summary_words = self.position.lights.plane_length() / 64;
        (32 + 12 * self.position.rules.widest_reach() + summary_words / 8) as u64
    }
}
