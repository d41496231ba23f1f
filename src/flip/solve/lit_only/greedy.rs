//! Finds some solution greedily: press a lit cell that is owed, and if there is none, take a detour.
//!
//! Take two colours, the goal off, and a wiring in which each press flips its own cell and any two
//! cells flip each other or not. Then this cannot fail. If no owed cell is lit, any lit cell `v` has
//! an owed neighbour `u`, and the presses `v`, `u`, `v` pay for `u`. Under other rules it is a
//! random walk, which may fail.

use super::bit_set::BitSet;
use super::position::Position;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::Grid;
use crate::flip::solve::progress::Tracker;

/// A random walk gives up after this many presses for each cell and colour.
const PATIENCE: usize = 16;
/// The cells around an owed one among which a detour is sought first.
const NEARBY: usize = 32;

pub(super) struct Greedy<'a> {
    position: Position<'a>,
    /// The buttons that are never a detour.
    barred: &'a Grid,
    /// The lit cells that are owed.
    ready: BitSet,
    /// The lit cells that are neither owed nor barred.
    detours: BitSet,
    /// The cells that are owed, lit or not.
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

    /// Always takes the first cell, so each press depends on the position alone. It takes linear
    /// time, and costs no nodes.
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

    pub(super) fn at_random(
        mut self,
        random: &mut Random,
        tracker: &Tracker<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let cells = self.position.lights.size().area();
        let most = cells.saturating_mul(PATIENCE * usize::from(self.position.rules.colours()));
        while self.position.debt != 0 && self.path.len() < most {
            meter.spend(self.nodes_each())?;
            tracker.heartbeat(meter.nodes());
            let start = random.below(cells);
            let mut next = self.ready.next_around(start);
            if next.is_none() {
                next = self.nearest_detour(start, random, meter)?;
            }
            if next.is_none() {
                next = self.useful_detour(start, meter)?;
            }
            let Some(button) = next else { break };
            self.press(button, meter)?;
        }
        Ok((self.position.debt == 0).then_some(self.path))
    }

    /// A detour nearest to the first owed cell from `start` on, by a short breadth-first search along
    /// wires that run both ways.
    fn nearest_detour(
        &self,
        start: usize,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        let (rules, mut queue) =
            (self.position.rules, Vec::from_iter(self.owed.next_around(start)));
        for place in 0..NEARBY {
            let Some(&cell) = queue.get(place) else { break };
            let mut fresh = Vec::new();
            rules.reach(cell, |light, _| fresh.push(light));
            while !fresh.is_empty() {
                meter.spend(self.nodes_each() / 4)?;
                let (next, mut is_mutual) = (fresh.swap_remove(random.below(fresh.len())), false);
                rules.reach(next, |light, _| is_mutual |= light == cell);
                if is_mutual && self.position.lights.at(next) != 0 {
                    return Ok(Some(next));
                }
                if is_mutual && queue.len() < NEARBY && !queue.contains(&next) {
                    queue.push(next);
                }
            }
        }
        Ok(None)
    }

    /// The first detour from `start` on that changes an owed cell, or else just the first.
    fn useful_detour(&self, start: usize, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        let Some(first) = self.detours.next_around(start) else { return Ok(None) };
        let mut button = first;
        loop {
            meter.spend(self.nodes_each() / 4)?;
            let mut is_useful = false;
            self.position
                .rules
                .reach(button, |cell, _| is_useful |= self.position.owed.at(cell) != 0);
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
        self.sort(button);
        self.position.rules.reach(button, |cell, _| self.sort(cell));
        Ok(())
    }

    /// Puts `cell` in the set where it belongs now.
    #[inline]
    fn sort(&mut self, cell: usize) {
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
