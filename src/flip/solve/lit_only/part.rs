//! Drives the lit-only search. A board is split into independent parts. Every part first gets some
//! solution, and then each is improved to the fewest presses.

use super::greedy::Greedy;
use super::ida_star::IdaStar;
use super::position::Position;
use super::roots::Roots;
use crate::core::meter::Meter;
use crate::flip::model::{Board, Goal, Grid, Impossible, Solution};
use crate::flip::solve::bfs;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{Particular, System};
use crate::{Outcome, Stop};

/// How many randomised greedy attempts are made to turn one solution that ignores the lit-only rule
/// into a legal sequence of presses. A round figure.
const RANDOM_WALKS: usize = 4;
/// The largest state space that breadth-first search is expected to finish, a round figure. On such
/// a board, IDA* gets one node for each state before breadth-first search takes over.
const MAX_BFS_STATES: u64 = 1 << 26;
/// The node budget of IDA* while no solution is known, after which breadth-first search takes over.
/// IDA* alone might never end on an unsolvable board. The value is half the default node limit.
const NODES_WITHOUT_SOLUTION: u64 = 1 << 29;
/// The memory limit, in bytes, of a first breadth-first search, which quickly decides boards with
/// few reachable states. A round figure.
const BYTES_OF_A_SHORT_BFS: usize = 1 << 18;

/// A subproblem that is solved on its own: one connected component of the wiring, or else the whole
/// board.
struct Part<'a> {
    system: System<'a>,
    board: Board,
    /// The index on the whole board of each of this part's buttons. `None` if the part is the whole
    /// board.
    places: Option<&'a [u32]>,
    /// One solution that ignores the lit-only rule for each goal state, leaving out goal states in
    /// which no legal press can end.
    starts: Vec<Particular>,
    best: Option<Vec<usize>>,
    is_optimal: bool,
}

impl<'a> Part<'a> {
    /// Splits `board` into independent parts, and returns the unsolved ones, smallest first.
    fn all(
        system: System<'a>,
        board: &Board,
        starts: Vec<Particular>,
        meter: &mut Meter,
    ) -> Result<Vec<Self>, Stop> {
        if board.is_solved() {
            return Ok(Vec::new());
        }
        // An island's ruleset always has the goal of all lights off, so other goals are not split.
        if !system.is_split() || *board.rules().goal() != Goal::Off {
            return Ok(vec![Self::new(system, board.clone(), None, starts, meter)?]);
        }
        let mut parts = Vec::new();
        for (island, system) in system.islands() {
            let board = Board::of_state(island.rules, island.lights_in(board.lights(), meter)?);
            if !board.is_solved() {
                // Under lit-only rules, buttons and lights have the same indices, so `lights_in`
                // also extracts the island's presses.
                let grid = island.lights_in(&starts[0].grid, meter)?;
                meter.charge(2 * grid.bytes() + 2 * size_of::<Particular>())?;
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

    /// The length of the best solution so far, or `u64::MAX` if there is none.
    fn presses(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |best| best.len() as u64)
    }

    /// The presses of the best solution so far, as button indices on the whole board.
    fn buttons(&self) -> impl Iterator<Item = usize> {
        let place = |&button: &usize| self.places.map_or(button, |places| places[button] as usize);
        self.best.iter().flatten().map(place)
    }

    fn offer(&mut self, path: Option<Vec<usize>>) {
        if path.as_ref().is_some_and(|path| (path.len() as u64) < self.presses()) {
            self.best = path;
        }
    }

    /// Tries to find a legal sequence of presses by the deterministic greedy method, and returns
    /// whether a solution is now known. Hints rely on this property: a rerun after the first press
    /// gives the rest of the same sequence. It holds because no extra press is made on a free
    /// variable of the linear system, so the remaining presses are always that system's canonical
    /// solution of the current board.
    fn construct(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let pivots = self.system.pivot_buttons();
        for index in 0..self.starts.len() {
            let greedy = Greedy::new(self.position(&self.starts[index].grid), &pivots);
            let path = greedy.in_order(meter)?;
            self.offer(path);
        }
        Ok(self.best.is_some())
    }

    /// Finds some solution and returns `true`, or proves that there is none and returns `false`.
    fn find_any(&mut self, job: &mut Job<'_>) -> Result<bool, Stop> {
        if self.construct(&mut job.meter)? || self.starts.is_empty() {
            return Ok(self.best.is_some());
        }
        for attempt in 0..RANDOM_WALKS * self.starts.len() {
            let owed = self.starts[attempt % self.starts.len()].grid.clone();
            self.walk_from(&owed, job)?;
            if self.best.is_some() {
                return Ok(true);
            }
        }
        // All but a little of the remaining memory is marked as used, so that this breadth-first
        // search soon hits the memory limit and gives up.
        let short_bfs = job.scoped(|job| {
            job.meter.charge(job.meter.bytes_left().saturating_sub(BYTES_OF_A_SHORT_BFS))?;
            self.breadth_first(job)
        });
        if short_bfs.is_err() {
            job.meter.check()?;
            self.find_shortest(job)?;
        }
        Ok(self.best.is_some())
    }

    /// Improves `best` to a shortest solution. If a limit stops the search, `best` keeps any gain.
    fn find_shortest(&mut self, job: &mut Job<'_>) -> Result<(), Stop> {
        if self.is_optimal {
            return Ok(());
        }
        match job.scoped(|job| self.deepen(job)) {
            Ok(others) if self.best.is_some() && self.presses() <= others => {
                self.is_optimal = true;
                Ok(())
            }
            // IDA* gave no proof. Unless the caller's limits have run out, fall back on
            // breadth-first search.
            _ => job.meter.check().and_then(|()| self.breadth_first(job)),
        }
    }

    /// Tries to shorten the best solution by random walks and IDA*. Both start from short solutions
    /// of the linear system, which ignores the lit-only rule. Returns a lower bound on the presses
    /// of every solution of that system that was not used as a start.
    fn deepen(&mut self, job: &mut Job<'_>) -> Result<u64, Stop> {
        let roots = Roots::below(self.presses(), self.system, &self.starts, job)?;
        let Some(lightest) = roots.list.first() else { return Ok(roots.others) };
        for _ in 0..RANDOM_WALKS {
            if self.presses() > lightest.owed.total() {
                self.walk_from(&lightest.owed, job)?;
            }
        }
        if self.presses() > lightest.owed.total() {
            let search = IdaStar::new(&self.board, self.budget(), &mut job.meter)?;
            let path = search.search(&roots.list, self.presses(), job)?;
            self.offer(path);
        }
        Ok(roots.others)
    }

    /// The number of nodes after which IDA* gives way to breadth-first search.
    fn budget(&self) -> u64 {
        match bfs::states(self.board.rules()) {
            states if states <= MAX_BFS_STATES => states,
            _ if self.best.is_none() => NODES_WITHOUT_SOLUTION,
            _ => u64::MAX,
        }
    }

    /// Makes one randomised greedy attempt to turn `owed`, press counts that ignore the lit-only
    /// rule, into a legal sequence of presses. Keeps the sequence if it is the shortest so far.
    fn walk_from(&mut self, owed: &Grid, job: &mut Job<'_>) -> Result<(), Stop> {
        let none = Grid::zeros(owed.size());
        let greedy = Greedy::new(self.position(owed), &none);
        let path = job.scoped(|job| greedy.at_random(job))?;
        self.offer(path);
        Ok(())
    }

    fn breadth_first(&mut self, job: &mut Job<'_>) -> Result<(), Stop> {
        self.best = bfs::shortest(&self.board, job)?;
        self.is_optimal = true;
        Ok(())
    }

    fn position(&self, owed: &Grid) -> Position<'a> {
        Position::new(self.system.rules, self.board.lights(), owed)
    }
}

/// Whether the goal state that the presses `owed` lead to can be the result of a legal lit-only
/// press. For example, a fully lit classic board cannot, since a press turns its own cell off.
fn has_last_press(board: &Board, owed: &Grid, meter: &mut Meter) -> Result<bool, Stop> {
    let rules = board.rules();
    let mut target = board.lights().clone();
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

/// Solves a lit-only `board`. `free` holds solutions that ignore the lit-only rule, one for each
/// reachable goal state. With `any`, the first solution found is returned without shortening it.
pub(crate) fn search(
    system: System<'_>,
    board: &Board,
    free: Vec<Particular>,
    any: bool,
    job: &mut Job<'_>,
) -> Result<Outcome<Solution, Impossible>, Stop> {
    let mut parts = Part::all(system, board, free, &mut job.meter)?;
    for part in &mut parts {
        if !part.find_any(job)? {
            return Ok(Outcome::Unsolvable(Impossible::Exhausted));
        }
    }
    job.found(parts.iter().map(Part::presses).sum());

    let shortened = parts.iter_mut().filter(|_| !any).try_for_each(|part| {
        let others = job.fewest - part.presses();
        let ending = part.find_shortest(job);
        job.found(others + part.presses());
        ending
    });
    let buttons: Vec<_> = parts.iter().flat_map(Part::buttons).collect();
    let best =
        Solution::in_order(board.rules(), &buttons, parts.iter().all(|part| part.is_optimal));
    Ok(match shortened {
        Ok(()) => Outcome::Solved(best),
        Err(reason) => Outcome::Stopped { reason, best: Some(best) },
    })
}

/// Turns `free`, the linear system's canonical solutions, into a sequence of presses that obeys the
/// lit-only rule, greedily and without search. Returns `None` if that fails.
pub(crate) fn construct(
    system: System<'_>,
    board: &Board,
    free: Vec<Particular>,
    meter: &mut Meter,
) -> Result<Option<Solution>, Stop> {
    let mut buttons = Vec::new();
    for mut part in Part::all(system, board, free, meter)? {
        if !part.construct(meter)? {
            return Ok(None);
        }
        buttons.extend(part.buttons());
    }
    Ok(Some(Solution::in_order(board.rules(), &buttons, false)))
}
