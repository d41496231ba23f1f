//! Breadth-first search for two-colour boards small enough for a bitmap of all states.
//!
//! Each level is generated one button at a time. Where presses commute, a state is expanded only by
//! buttons below the one that created it. The parents for a button are thus a suffix of their
//! level, and no parent links are stored. No state is lost: it is created by the lowest button in
//! any of its shortest sequences, and its parent's sequences use only higher ones.

use std::mem;
use std::ops::Range;

use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::{Goal, Grid, Ruleset};
use crate::flip::solve::job::Job;

/// The most cells of a board for this search. The bitmap of visited states then takes 128 MiB.
const MAX_CELLS: usize = 30;
/// The most cells for which the visited bitmap (then 4 MiB) is taken to fit the CPU cache. Larger
/// boards are charged more nodes for each state.
const MAX_CACHED_CELLS: usize = 25;
/// How many parent states are expanded between two checks of the limits.
/// Their children, 1 KiB, stay in the L1 cache until they are queued.
const BATCH: usize = 256;
/// The queue's initial capacity in states, which is all that a classic 4x4 board can reach.
const FIRST_CAPACITY: usize = 4096;

pub(super) fn suits(rules: &Ruleset, meter: &Meter) -> bool {
    let cells = rules.size().area();
    rules.colours() == 2 && cells <= MAX_CELLS && (1 << cells) / 8 <= meter.bytes_left() / 2
}

#[derive(Clone, Copy)]
struct Button {
    index: usize,
    flips: u32,
    /// The mask of the light that must be on to press this button, or 0 unless the rules are
    /// lit-only.
    needs: u32,
    /// This button is tried only on states in which `state & needs` equals this value. `needs`
    /// masks the button's own light under lit-only rules. The value is `needs` itself, except in a
    /// backward search, where it is that light's state after the press.
    before: u32,
}

struct Search {
    /// The bitmap of visited states, indexed by the state itself.
    seen: Vec<u32>,
    queue: Vec<u32>,
    /// The length of `queue` after each button has been tried at each search depth. The states that
    /// one button added at one depth are called a run.
    run_ends: Vec<usize>,
    nodes_each: u64,
    /// Scratch space for the unvisited children of one batch of parents.
    fresh: [u32; BATCH],
}

/// Searches forwards from the unsolved lights `start`, and returns the buttons of a shortest
/// solution. Without a `start`, it searches backwards from the goal, and returns `None`.
/// `enter_level` gets the number of states at each depth, and returns whether to expand them.
pub(super) fn search(
    rules: &Ruleset,
    start: Option<&Grid>,
    enter_level: &mut dyn FnMut(usize) -> bool,
    job: &mut Job<'_>,
) -> Result<Option<Vec<usize>>, Stop> {
    // Symmetry reduction: if all off and all on both meet the goal, a state and its complement are
    // equally far from it. `fold` maps both to the one whose last light is off, which halves a
    // forward search. It is linear over XOR, so it also applies to press masks.
    let is_symmetric = start.is_some() && *rules.goal() == Goal::Uniform && !rules.is_lit_only();
    let opposite = if is_symmetric { rules.all(1).bits()[0] as u32 } else { 0 };
    let fold = |word: u64| (word as u32).min(word as u32 ^ opposite);

    job.meter.charge(rules.button_size().area() * size_of::<Button>())?;
    let mut buttons = Vec::with_capacity(rules.button_size().area());
    for index in rules.buttons() {
        job.meter.poll(MAX_CELLS)?;
        let needs = if rules.is_lit_only() { 1 << index } else { 0 };
        let flips = fold(rules.reach_word(index));
        // Going backwards, a press can be undone only if its light is on after the undo.
        let before = if start.is_some() { needs } else { needs & !flips };
        buttons.push(Button { index, flips, needs, before });
    }
    let mut targets: Vec<_> = rules.targets().map(|target| fold(target.bits()[0])).collect();
    let starts = match start {
        Some(lights) => vec![fold(lights.bits()[0])],
        None => mem::take(&mut targets),
    };
    let mut search = Search::new(&starts, rules.size().area(), &mut job.meter)?;

    let mut level = 0..starts.len();
    while !level.is_empty() && enter_level(level.len()) {
        for &button in &buttons {
            search.press(search.parents(&level, buttons.len(), rules), button, &mut job.meter)?;
            job.heartbeat();
            if let Some(&target) = targets.iter().find(|&&target| search.has_seen(target)) {
                return search.path(target, &buttons, &mut job.meter).map(Some);
            }
        }
        level = level.end..search.queue.len();
    }
    Ok(None)
}

impl Search {
    fn new(starts: &[u32], cells: usize, meter: &mut Meter) -> Result<Self, Stop> {
        let words = 1 << cells.saturating_sub(5);
        meter.charge(words * size_of::<u32>())?;
        let mut seen = vec![0; words];
        let mut queue = Vec::new();
        let mut run_ends = Vec::new();
        let expected = (meter.bytes_left() / 64).clamp(1, FIRST_CAPACITY);
        meter.reserve(&mut queue, expected)?;
        meter.reserve(&mut run_ends, expected / 32)?;
        queue.extend(starts);
        starts.iter().for_each(|&start| seen[start as usize / 32] |= 1 << (start % 32));
        let nodes_each = if cells > MAX_CACHED_CELLS { 4 } else { 1 };
        Ok(Self { seen, queue, run_ends, nodes_each, fresh: [0; BATCH] })
    }

    /// The range of `queue` whose states the next button is to be pressed in. `level` is the range
    /// of all states at the current depth, and `buttons` the number of buttons. Where presses
    /// commute, only states that were reached by a button of higher index are needed.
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

    /// Reconstructs the presses that lead to `state`, which must be among the states queued last.
    /// `run_ends` divides `queue` into ranges that were each added by one button, so the range that
    /// holds a state tells which press reached it.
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

/// Presses `button` in each of `parents`, marks the children in `seen`, writes the new ones to
/// `fresh`, and returns their number. Not inlined, so that the loop keeps its values in registers.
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
