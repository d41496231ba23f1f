//! The search of one island, or of a whole board.

use super::greedy::Greedy;
use super::ida_star::IdaStar;
use super::position::Position;
use super::roots::Roots;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::{Board, Goal, Grid};
use crate::flip::solve::bfs;
use crate::flip::solve::linear::{Particular, System};
use crate::flip::solve::progress::Tracker;

const RANDOM_WALKS: usize = 4;
/// Breadth-first search can finish on this many states, so IDA* gets no more nodes than that.
const MAX_BFS_STATES: u64 = 1 << 26;
/// Without a solution IDA* may never end, so after this many nodes breadth-first search takes over.
const NODES_WITHOUT_SOLUTION: u64 = 1 << 29;
/// A first breadth-first search within this memory shows at once if few states are within reach.
const BYTES_OF_A_SHORT_BFS: usize = 1 << 18;

pub(super) struct Part<'a> {
    system: System<'a>,
    board: Board,
    /// The index of each button on the whole board, unless this is the whole board.
    places: Option<&'a [u32]>,
    /// A free solution for each target that a legal press can lead to.
    starts: Vec<Particular>,
    best: Option<Vec<usize>>,
    pub(super) is_optimal: bool,
}

impl<'a> Part<'a> {
    /// The parts of `board` that are not solved yet, the smallest first.
    pub(super) fn all(
        system: System<'a>,
        board: &Board,
        starts: Vec<Particular>,
        meter: &mut Meter,
    ) -> Result<Vec<Self>, Stop> {
        if board.is_solved() {
            return Ok(Vec::new());
        }
        // The rules of an island have the goal off.
        if !system.is_split() || *board.rules().goal() != Goal::Off {
            return Ok(vec![Self::new(system, board.clone(), None, starts, meter)?]);
        }
        let mut parts = Vec::new();
        for (island, system) in system.islands() {
            let board = Board::of_state(island.rules, island.lights_in(board.lights(), meter)?);
            if !board.is_solved() {
                // Each button lies on its light, so both have the same places.
                let grid = island.lights_in(&starts[0].grid, meter)?;
                meter.keep(2 * grid.bytes() + 2 * size_of::<Particular>())?;
                meter.reserve(&mut parts, 1)?;
                let start = Particular { presses: grid.total(), grid, lower_bound: 0 };
                parts.push(Self::new(system, board, Some(island.buttons), vec![start], meter)?);
            }
        }
        parts.sort_by_cached_key(|part| part.board.size().area());
        Ok(parts)
    }

    fn new(
        system: System<'a>,
        board: Board,
        places: Option<&'a [u32]>,
        free: Vec<Particular>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut starts = Vec::with_capacity(free.len());
        for start in free {
            if has_last_press(&board, &start.grid, meter)? {
                starts.push(start);
            }
        }
        Ok(Self { system, board, places, starts, best: None, is_optimal: false })
    }

    /// The presses of the best solution so far, or `u64::MAX`.
    pub(super) fn presses(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |best| best.len() as u64)
    }

    /// The best solution so far, by its buttons on the whole board.
    pub(super) fn buttons(&self) -> impl Iterator<Item = usize> {
        let place = |&button: &usize| self.places.map_or(button, |places| places[button] as usize);
        self.best.iter().flatten().map(place)
    }

    fn offer(&mut self, path: Option<Vec<usize>>) {
        if path.as_ref().is_some_and(|path| (path.len() as u64) < self.presses()) {
            self.best = path;
        }
    }

    /// Tries the greedy construction, and tells whether it succeeded. It takes no detour by a
    /// pivot, so the owed presses stay canonical: after its first press, it gives the rest of the
    /// same path.
    pub(super) fn construct(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let pivots = self.system.pivot_buttons();
        for index in 0..self.starts.len() {
            let greedy = Greedy::new(self.position(&self.starts[index].grid), &pivots);
            let path = greedy.in_order(meter)?;
            self.offer(path);
        }
        Ok(self.best.is_some())
    }

    /// Finds some solution, or else proves that there is none and gives `false`.
    pub(super) fn find_any(
        &mut self,
        random: &mut Random,
        tracker: &Tracker<'_>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        if self.construct(meter)? || self.starts.is_empty() {
            return Ok(self.best.is_some());
        }
        for attempt in 0..RANDOM_WALKS * self.starts.len() {
            self.walk_from(
                &self.starts[attempt % self.starts.len()].grid.clone(),
                random,
                tracker,
                meter,
            )?;
            if self.best.is_some() {
                return Ok(true);
            }
        }
        let short_bfs = meter.scoped(|meter| {
            meter.keep(meter.room().saturating_sub(BYTES_OF_A_SHORT_BFS))?;
            self.breadth_first(tracker, meter)
        });
        if short_bfs.is_err() {
            meter.check()?;
            self.find_shortest(random, tracker, meter)?;
        }
        Ok(self.best.is_some())
    }

    /// Makes the best solution a shortest one. If it is stopped, it keeps what it found.
    pub(super) fn find_shortest(
        &mut self,
        random: &mut Random,
        tracker: &Tracker<'_>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        if self.is_optimal {
            return Ok(());
        }
        match meter.scoped(|meter| self.deepen(random, tracker, meter)) {
            Ok(others) if self.best.is_some() && self.presses() <= others => {
                self.is_optimal = true;
                Ok(())
            }
            // Unless the meter has stopped, IDA* only ran out of its own nodes or memory.
            _ => meter.check().and_then(|()| self.breadth_first(tracker, meter)),
        }
    }

    /// Searches from the light free solutions. Gives a lower bound for all others.
    fn deepen(
        &mut self,
        random: &mut Random,
        tracker: &Tracker<'_>,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        let roots =
            Roots::below(self.presses(), self.system, &self.starts, random, tracker, meter)?;
        let Some(lightest) = roots.list.first() else { return Ok(roots.others) };
        for _ in 0..RANDOM_WALKS {
            if self.presses() > lightest.owed.total() {
                self.walk_from(&lightest.owed, random, tracker, meter)?;
            }
        }
        if self.presses() > lightest.owed.total() {
            let search = IdaStar::new(&self.board, self.budget(), tracker, meter)?;
            let path = search.search(&roots.list, self.presses(), meter)?;
            self.offer(path);
        }
        Ok(roots.others)
    }

    /// The nodes after which IDA* gives way to breadth-first search.
    fn budget(&self) -> u64 {
        match bfs::states(self.board.rules()) {
            states if states <= MAX_BFS_STATES => states,
            _ if self.best.is_none() => NODES_WITHOUT_SOLUTION,
            _ => u64::MAX,
        }
    }

    fn walk_from(
        &mut self,
        owed: &Grid,
        random: &mut Random,
        tracker: &Tracker<'_>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let none = Grid::zeros(owed.size());
        let path = meter.scoped(|meter| {
            Greedy::new(self.position(owed), &none).at_random(random, tracker, meter)
        })?;
        self.offer(path);
        Ok(())
    }

    fn breadth_first(&mut self, tracker: &Tracker<'_>, meter: &mut Meter) -> Result<(), Stop> {
        (self.best, self.is_optimal) = (bfs::shortest(&self.board, tracker, meter)?, true);
        Ok(())
    }

    fn position(&self, owed: &Grid) -> Position<'a> {
        Position::new(self.system.rules, self.board.lights(), owed)
    }
}

/// Whether a legal press leads to the target of the free solution `owed`. None lights all cells of
/// a classic board, since a press leaves its own cell off.
fn has_last_press(board: &Board, owed: &Grid, meter: &mut Meter) -> Result<bool, Stop> {
    let (rules, mut target) = (board.rules(), board.lights().clone());
    for button in owed.support() {
        meter.poll(2 * rules.widest_reach())?;
        rules.press(&mut target, button, owed.at(button));
    }
    for button in rules.buttons() {
        meter.poll(4 * rules.widest_reach())?;
        if rules.try_unpress(&mut target, rules.size().cell_at(button)).is_ok() {
            return Ok(true);
        }
    }
    Ok(false)
}
