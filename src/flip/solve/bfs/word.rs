//! The search for two-colour boards that are small enough for a bit for every state.
//!
//! Each level is made button by button, and a state goes on only with the buttons before the one
//! that made it. So the states that may press a button are a suffix of their level, and nothing is
//! stored but the states. No state is lost: it is made by the first button in any of its shortest
//! sequences, and its parent's all come later.

use std::ops::Range;

use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Board, Goal, Grid, Ruleset};
use crate::flip::solve::progress::Tracker;

const MAX_CELLS: usize = 30;
/// With more cells, the visited bits miss the cache.
const MAX_CACHED_CELLS: usize = 25;
const BATCH: usize = 256;
/// The queue of a 4x4 board never has to grow.
const FIRST_CAPACITY: usize = 4096;

pub(super) fn suits(rules: &Ruleset, meter: &Meter) -> bool {
    let cells = rules.size().area();
    rules.colours() == 2 && cells <= MAX_CELLS && (1 << cells) / 8 <= meter.room() / 2
}

#[derive(Clone, Copy)]
struct Button {
    index: usize,
    flips: u32,
    /// The light that must be on to press it, if any.
    needs: u32,
    /// What that light is in the state from which the search goes on.
    before: u32,
}

struct Search {
    /// A bit for each state.
    seen: Vec<u32>,
    queue: Vec<u32>,
    /// Where the queue ended after each button of each level.
    run_ends: Vec<usize>,
    nodes_each: u64,
    /// The new states of one batch.
    fresh: [u32; BATCH],
}

/// The buttons of a shortest solution of a board that is not solved yet.
pub(super) fn search(
    board: &Board,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Option<Vec<usize>>, Stop> {
    let rules = board.rules();
    let fold = folding(rules);
    let buttons = buttons(rules, &fold, meter)?;
    let state_of = |grid: &Grid| fold(grid.bits()[0] as u32);
    let targets: Vec<_> = rules.targets().map(|target| state_of(&target)).collect();
    let mut search = Search::new(&[state_of(board.lights())], board.size().area(), meter)?;

    let mut level = 0..1;
    while !level.is_empty() {
        for &button in &buttons {
            search.press(search.parents(&level, buttons.len(), rules), button, meter)?;
            tracker.heartbeat(meter.nodes());
            if let Some(&target) = targets.iter().find(|&&target| search.has_seen(target)) {
                return search.path(target, &buttons, meter).map(Some);
            }
        }
        level = level.end..search.queue.len();
    }
    Ok(None)
}

pub(super) fn census(
    rules: &Ruleset,
    most: u64,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Vec<u64>, Stop> {
    let mut buttons = buttons(rules, |state| state, meter)?;
    // To take a press back, its light must be on afterwards.
    buttons.iter_mut().for_each(|button| button.before &= !button.flips);
    let targets: Vec<_> = rules.targets().map(|target| target.bits()[0] as u32).collect();
    let mut search = Search::new(&targets, rules.size().area(), meter)?;

    let (mut level, mut counts) = (0..targets.len(), Vec::new());
    while !level.is_empty() {
        counts.push(level.len() as u64);
        for &button in buttons.iter().filter(|_| counts.len() as u64 <= most) {
            search.press(search.parents(&level, buttons.len(), rules), button, meter)?;
            tracker.heartbeat(meter.nodes());
        }
        level = level.end..search.queue.len();
    }
    Ok(counts)
}

/// Where either colour will do, a state and its opposite are equally far from the goal. This makes
/// them one state, that whose last light is off, and so halves the search. It commutes with XOR.
fn folding(rules: &Ruleset) -> impl Fn(u32) -> u32 {
    let is_symmetric = *rules.goal() == Goal::Uniform && !rules.is_lit_only();
    let opposite = if is_symmetric { rules.all(1).bits()[0] as u32 } else { 0 };
    move |state| state.min(state ^ opposite)
}

fn buttons(
    rules: &Ruleset,
    fold: impl Fn(u32) -> u32,
    meter: &mut Meter,
) -> Result<Vec<Button>, Stop> {
    meter.keep(rules.button_size().area() * size_of::<Button>())?;
    let mut buttons = Vec::with_capacity(rules.button_size().area());
    for index in rules.buttons() {
        meter.poll(MAX_CELLS)?;
        let needs = if rules.is_lit_only() { 1 << index } else { 0 };
        buttons.push(Button {
            index,
            flips: fold(rules.reach_word(index) as u32),
            needs,
            before: needs,
        });
    }
    Ok(buttons)
}

impl Search {
    fn new(starts: &[u32], cells: usize, meter: &mut Meter) -> Result<Self, Stop> {
        let words = 1 << cells.saturating_sub(5);
        meter.keep(words * size_of::<u32>())?;
        let (mut seen, mut queue, mut run_ends) = (vec![0; words], Vec::new(), Vec::new());
        let expected = (meter.room() / 64).clamp(1, FIRST_CAPACITY);
        meter.reserve(&mut queue, expected)?;
        meter.reserve(&mut run_ends, expected / 32)?;
        queue.extend(starts);
        starts.iter().for_each(|&start| seen[start as usize / 32] |= 1 << (start % 32));
        let nodes_each = if cells > MAX_CACHED_CELLS { 4 } else { 1 };
        Ok(Self { seen, queue, run_ends, nodes_each, fresh: [0; BATCH] })
    }

    /// The states of `level` that go on with the next of the `buttons`.
    #[inline]
    fn parents(&self, level: &Range<usize>, buttons: usize, rules: &Ruleset) -> Range<usize> {
        let same_run_before =
            self.run_ends.len().checked_sub(buttons).filter(|_| !rules.is_lit_only());
        same_run_before.map_or(level.start, |run| self.run_ends[run])..level.end
    }

    /// Presses `button` in each of `parents`, and queues the states that are new.
    #[inline]
    fn press(
        &mut self,
        mut parents: Range<usize>,
        button: Button,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        while !parents.is_empty() {
            let count = BATCH.min(parents.len());
            meter.spend(count as u64 * self.nodes_each)?;
            let batch = &self.queue[parents.start..][..count];
            let found = add_children(&mut self.seen, batch, button, &mut self.fresh);
            meter.reserve(&mut self.queue, found)?;
            self.queue.extend_from_slice(&self.fresh[..found]);
            parents.start += count;
        }
        meter.reserve(&mut self.run_ends, 1)?;
        self.run_ends.push(self.queue.len());
        Ok(())
    }

    /// Walks back from `state`, which is in the last run: the run of a state names its button.
    fn path(
        &self,
        mut state: u32,
        buttons: &[Button],
        meter: &mut Meter,
    ) -> Result<Vec<usize>, Stop> {
        let mut path = Vec::new();
        for (run, &end) in self.run_ends.iter().enumerate().rev() {
            let start = run.checked_sub(1).map_or(1, |before| self.run_ends[before]);
            meter.poll(end - start)?;
            if self.queue[start..end].contains(&state) {
                let button = buttons[run % buttons.len()];
                state ^= button.flips;
                path.push(button.index);
            }
        }
        path.reverse();
        Ok(path)
    }

    #[inline]
    fn has_seen(&self, state: u32) -> bool {
        self.seen[state as usize / 32] >> (state % 32) & 1 == 1
    }
}

/// Adds the children of `parents`, writes those that are new to `fresh`, and gives their number.
/// Out of line, the loop keeps everything in registers.
#[inline(never)]
fn add_children(
    seen: &mut [u32],
    parents: &[u32],
    button: Button,
    fresh: &mut [u32; BATCH],
) -> usize {
    let mut found = 0;
    for parent in parents.iter().filter(|&parent| parent & button.needs == button.before) {
        let child = parent ^ button.flips;
        let (word, bit) = (&mut seen[child as usize / 32], 1 << (child % 32));
        if *word & bit == 0 {
            *word |= bit;
            fresh[found] = child;
            found += 1;
        }
    }
    found
}
