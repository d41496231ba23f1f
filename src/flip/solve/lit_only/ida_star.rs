//! The shortest lit-only solution by IDA*, starting from several solutions that ignore the lit-only
//! rule.
//!
//! Most presses commute, so a position is reached in very many orders. A transposition table with
//! Zobrist keys keeps each failed position from being searched again.

use super::parity::Parity;
use super::position::Position;
use super::roots::Root;
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::Board;
use crate::flip::model::kernels::ones;
use crate::flip::solve::job::Job;

/// A marker on the stack of moves, which means: undo the last press.
const BACKTRACK: usize = usize::MAX;

pub(super) struct IdaStar<'a> {
    board: &'a Board,
    /// The search gives up once the meter's count of spent nodes exceeds this.
    last_node: u64,
    parity: Option<Parity>,
    /// The Zobrist keys: one for each cell, then one for each goal state. A position's key is the
    /// wrapping sum of its goal state's key and a cell's key for each press still to be made there.
    zobrist: Vec<u128>,
    key: u128,
    table: TranspositionTable,
    position: Position<'a>,
    path: Vec<usize>,
    /// The explicit depth-first stack of untried presses, with a `BACKTRACK` marker between depths.
    moves: Vec<usize>,
}

impl<'a> IdaStar<'a> {
    pub(super) fn new(board: &'a Board, budget: u64, meter: &mut Meter) -> Result<Self, Stop> {
        let rules = board.rules();
        let mut random = Random::new(0);
        let keys = board.size().area() + usize::from(rules.colours());
        meter.charge(keys.saturating_mul(size_of::<u128>()))?;
        let mut next_word = || u128::from(random.next_u64());
        let mut draw = |_| meter.poll(2).map(|()| next_word() << 64 | next_word());
        Ok(Self {
            board,
            zobrist: (0..keys).map(&mut draw).collect::<Result<_, _>>()?,
            last_node: meter.nodes().saturating_add(budget),
            parity: Parity::new(rules, meter)?,
            key: 0,
            table: TranspositionTable::new(),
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
        job: &mut Job<'_>,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let mut estimates = Vec::new();
        job.meter.reserve(&mut estimates, roots.len())?;
        for root in roots {
            self.start_at(root, job)?;
            estimates.push(self.estimate(&mut job.meter)?);
        }
        // The lengths of the solutions from one root differ by multiples of `period`, so other
        // depth bounds are skipped. The period is the number of colours, since a cell's extra
        // presses must cancel out. Where `self.parity` applies, extra presses come in pairs, and
        // the number of pairs is always even or always odd, so the period is 4.
        let period = if self.parity.is_some() { 4 } else { self.board.rules().colours().into() };
        for bound in estimates.iter().copied().min().unwrap_or(upper_bound)..upper_bound {
            self.spend(roots.len() as u64, job)?;
            for (root, &estimate) in roots.iter().zip(&estimates) {
                if bound.checked_sub(estimate).is_some_and(|slack| slack % period == 0) {
                    self.start_at(root, job)?;
                    if self.depth_first(bound, job)? {
                        return Ok(Some(self.path));
                    }
                }
            }
        }
        Ok(None)
    }

    fn start_at(&mut self, root: &Root, job: &mut Job<'_>) -> Result<(), Stop> {
        self.position = Position::new(self.board.rules(), self.board.lights(), &root.owed);
        let target_key = self.zobrist[self.board.size().area() + root.target];
        let keys =
            root.owed.support().map(|b| self.zobrist[b].wrapping_mul(root.owed.at(b).into()));
        self.key = keys.fold(target_key, u128::wrapping_add);
        self.spend(16 + 2 * self.position.debt + root.owed.plane_length() as u64, job)
    }

    /// One IDA* iteration. Returns whether `path` now holds a solution of at most `bound` presses.
    fn depth_first(&mut self, bound: u64, job: &mut Job<'_>) -> Result<bool, Stop> {
        self.expand(bound, job)?;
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
            self.expand(bound - self.path.len() as u64, job)?;
        }
        Ok(false)
    }

    /// Pushes the current position's moves on the stack, unless the position provably needs more
    /// than `left` presses.
    fn expand(&mut self, left: u64, job: &mut Job<'_>) -> Result<(), Stop> {
        let rules = self.board.rules();
        let words = self.position.owed.plane_length();
        let nodes_each = (rules.widest_reach() * usize::from(rules.colours())) as u64;
        self.spend(48 + 2 * nodes_each + words as u64, job)?;
        // Transposition cutoff, then the IDA* cutoff: the heuristic exceeds the presses left.
        if self.table.is_dead_end(self.key, left) || self.estimate(&mut job.meter)? > left {
            return Ok(());
        }
        // The position is stored as a failure before it is searched, which also cuts off cycles.
        // That is safe, because the search ends as soon as any position succeeds.
        self.table.store(self.key, left, &mut job.meter);

        let Position { lights, owed, .. } = &self.position;
        let lit = |is_owed: bool| {
            (0..words).flat_map(move |word| {
                let wanted = if is_owed { owed.occupied(word) } else { !owed.occupied(word) };
                ones(lights.occupied(word) & wanted).map(move |bit| word * 64 + bit)
            })
        };
        let before = self.moves.len();
        job.meter.reserve(&mut self.moves, 1 + lights.size().area())?;
        let can_detour = left - self.position.debt >= rules.colours().into();
        let is_lit = |cell: &&usize| lights.at(**cell) != 0;
        match &self.parity {
            _ if can_detour => self.moves.extend(lit(false).chain(lit(true))),
            // Partial-order reduction: with no presses to spare, the connected sets of cells still
            // to be pressed are independent, so it is enough to branch within one set.
            Some(parity) => self.moves.extend(parity.tightest_set().iter().filter(is_lit)),
            None => self.moves.extend(lit(true)),
        }
        job.meter.spend((self.moves.len() - before) as u64)
    }

    /// The admissible heuristic: the presses still to be made, plus two for each extra cell
    /// (detour) that the parity bound shows must be pressed and later undone.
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
    fn spend(&self, nodes: u64, job: &mut Job<'_>) -> Result<(), Stop> {
        job.heartbeat();
        if job.meter.nodes() > self.last_node { Err(Stop::Nodes) } else { job.meter.spend(nodes) }
    }
}

/// The transposition table's initial number of entries (2 KiB), so that short searches start fast.
const FIRST_ENTRIES: usize = 1 << 7;
/// The most entries of the transposition table: a round cap of 128 MiB.
const MAX_ENTRIES: usize = 1 << 23;

/// A direct-mapped transposition table of failed searches. An entry holds the top 96 bits of a
/// position's Zobrist key, and in its low 32 bits a number of presses too small to solve it.
struct TranspositionTable {
    entries: Vec<u128>,
    /// The number of calls of `store` since the table last grew.
    stores: usize,
}

impl TranspositionTable {
    fn new() -> Self {
        Self { entries: vec![0; FIRST_ENTRIES], stores: 0 }
    }

    #[inline]
    fn place(&self, key: u128) -> usize {
        key as usize & (self.entries.len() - 1)
    }

    #[inline]
    fn is_dead_end(&self, key: u128, presses: u64) -> bool {
        let entry = self.entries[self.place(key)];
        entry >> 32 == key >> 32 && u64::from(entry as u32) >= presses
    }

    /// Records that the position `key` cannot be solved within `presses`. After as many stores as
    /// half its size, the table is replaced by an empty one four times as large, if memory allows.
    #[inline]
    fn store(&mut self, key: u128, presses: u64, meter: &mut Meter) {
        self.stores += 1;
        if self.stores == self.entries.len() / 2 && self.entries.len() < MAX_ENTRIES {
            let bytes = 4 * size_of_val(&self.entries[..]);
            if meter.check_fits(2 * bytes).and_then(|()| meter.charge(bytes)).is_ok() {
                *self = Self { entries: vec![0; 4 * self.entries.len()], stores: 0 };
            }
        }
        let place = self.place(key);
        self.entries[place] = key >> 32 << 32 | u128::from(presses.min(u32::MAX.into()));
    }
}
