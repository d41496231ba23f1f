//! The shortest solution by IDA*, from several free solutions at once.
//!
//! Most presses commute, so a position is reached in very many orders. A transposition table of
//! dead ends, under Zobrist keys, keeps each from being searched again.

use super::dead_ends::DeadEnds;
use super::parity::Parity;
use super::position::Position;
use super::roots::Root;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::Board;
use crate::flip::model::kernels::ones;
use crate::flip::solve::progress::Tracker;

/// On the stack of moves: take back the last press.
const BACKTRACK: usize = usize::MAX;

pub(super) struct IdaStar<'a> {
    board: &'a Board,
    tracker: &'a Tracker<'a>,
    /// The search gives up when the meter has counted this many nodes.
    last_node: u64,
    parity: Option<Parity>,
    /// The key of a position is the sum of one of these for each owed press, and one for its target.
    zobrist: Vec<u128>,
    key: u128,
    dead_ends: DeadEnds,
    position: Position<'a>,
    path: Vec<usize>,
    /// The presses that are yet to be tried at each depth, the next one last.
    moves: Vec<usize>,
}

impl<'a> IdaStar<'a> {
    pub(super) fn new(
        board: &'a Board,
        budget: u64,
        tracker: &'a Tracker<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (rules, mut random) = (board.rules(), Random::new(0));
        let keys = board.size().area() + usize::from(rules.colours());
        meter.keep(keys.saturating_mul(size_of::<u128>()))?;
        let mut draw = |_| {
            meter
                .poll(2)
                .map(|()| u128::from(random.next_u64()) << 64 | u128::from(random.next_u64()))
        };
        Ok(Self {
            board,
            tracker,
            zobrist: (0..keys).map(&mut draw).collect::<Result<_, _>>()?,
            last_node: meter.nodes().saturating_add(budget),
            parity: Parity::new(rules, meter)?,
            key: 0,
            dead_ends: DeadEnds::new(),
            position: Position::new(rules, board.lights(), board.lights()),
            path: Vec::new(),
            moves: Vec::new(),
        })
    }

    /// The shortest solution from any of `roots`, if it has fewer presses than `upper_bound`.
    pub(super) fn search(
        mut self,
        roots: &[Root],
        upper_bound: u64,
        meter: &mut Meter,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let mut estimates = Vec::new();
        meter.reserve(&mut estimates, roots.len())?;
        for root in roots {
            self.start_at(root, meter)?;
            estimates.push(self.estimate(meter)?);
        }
        // The lengths from one root differ by whole cycles of a detour, or of two by their parity.
        let period = if self.parity.is_some() { 4 } else { self.board.rules().colours().into() };
        for bound in estimates.iter().copied().min().unwrap_or(upper_bound)..upper_bound {
            self.spend(roots.len() as u64, meter)?;
            for (root, &estimate) in roots.iter().zip(&estimates) {
                if bound.checked_sub(estimate).is_some_and(|slack| slack % period == 0) {
                    self.start_at(root, meter)?;
                    if self.depth_first(bound, meter)? {
                        return Ok(Some(self.path));
                    }
                }
            }
        }
        Ok(None)
    }

    fn start_at(&mut self, root: &Root, meter: &mut Meter) -> Result<(), Stop> {
        self.position = Position::new(self.board.rules(), self.board.lights(), &root.owed);
        let target_key = self.zobrist[self.board.size().area() + root.target];
        let keys =
            root.owed.support().map(|b| self.zobrist[b].wrapping_mul(root.owed.at(b).into()));
        self.key = keys.fold(target_key, u128::wrapping_add);
        self.spend(16 + 2 * self.position.debt + root.owed.plane_length() as u64, meter)
    }

    /// One iteration. Tells whether `path` now holds a solution of at most `bound` presses.
    fn depth_first(&mut self, bound: u64, meter: &mut Meter) -> Result<bool, Stop> {
        self.expand(bound, meter)?;
        while let Some(button) = self.moves.pop() {
            if button == BACKTRACK {
                let undo = self.board.rules().colours() - 1;
                self.path.pop().into_iter().for_each(|last| self.press(last, undo));
                continue;
            }
            self.press(button, 1);
            self.path.push(button);
            if self.position.debt == 0 {
                return Ok(true);
            }
            self.moves.push(BACKTRACK);
            self.expand(bound - self.path.len() as u64, meter)?;
        }
        Ok(false)
    }

    /// Stacks the moves of the position, unless it cannot be solved in the presses that are `left`.
    fn expand(&mut self, left: u64, meter: &mut Meter) -> Result<(), Stop> {
        let (rules, debt, words) =
            (self.board.rules(), self.position.debt, self.position.owed.plane_length());
        let nodes_each = (rules.widest_reach() * usize::from(rules.colours())) as u64;
        self.spend(48 + 2 * nodes_each + words as u64, meter)?;
        if self.dead_ends.holds(self.key, left) || self.estimate(meter)? > left {
            return Ok(());
        }
        // It is stored at once, which also cuts cycles: if it is no dead end, the search is over.
        self.dead_ends.store(self.key, left, meter);

        let Position { lights, owed, .. } = &self.position;
        let lit = |is_owed: bool| {
            (0..words).flat_map(move |word| {
                let wanted = if is_owed { owed.occupied(word) } else { !owed.occupied(word) };
                ones(lights.occupied(word) & wanted).map(move |bit| word * 64 + bit)
            })
        };
        let before = self.moves.len();
        meter.reserve(&mut self.moves, 1 + lights.size().area())?;
        match &self.parity {
            _ if left - debt >= rules.colours().into() => {
                self.moves.extend(lit(false).chain(lit(true)))
            }
            // Without detours the connected sets are independent, so one order of them is enough.
            Some(parity) => self
                .moves
                .extend(parity.tightest_set().iter().filter(|&&cell| lights.at(cell) != 0)),
            None => self.moves.extend(lit(true)),
        }
        meter.spend((self.moves.len() - before) as u64)
    }

    /// The admissible heuristic: the debt, and two presses for each detour that parity demands.
    fn estimate(&mut self, meter: &mut Meter) -> Result<u64, Stop> {
        let Some(parity) = &mut self.parity else { return Ok(self.position.debt) };
        meter.spend(self.position.debt * parity.nodes_per_cell())?;
        Ok(self.position.debt + 2 * parity.least_detours(&self.position))
    }

    #[inline]
    fn press(&mut self, button: usize, times: u8) {
        let [before, after] = self.position.press(button, times).map(u128::from);
        self.key =
            self.key.wrapping_add(self.zobrist[button].wrapping_mul(after.wrapping_sub(before)));
    }

    #[inline]
    fn spend(&self, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        self.tracker.heartbeat(meter.nodes());
        if meter.nodes() > self.last_node { Err(Stop::Nodes) } else { meter.spend(nodes) }
    }
}
