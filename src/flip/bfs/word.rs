//! The search for two-colour boards that are small enough for a bit for every state.
//!
//! Each level is made button by button, so it is sorted by the last button pressed. The states
//! that may press a button are then a prefix of their level, and the inner loop runs over that
//! with no branch and nothing stored but the states.

use std::ops::Range;

use super::reserve;
use crate::Stop;
use crate::flip::board::Board;
use crate::flip::rules::Ruleset;
use crate::flip::work::Work;

const MAX_CELLS: usize = 30;
const BATCH: usize = 4096;

pub(super) fn suits(rules: &Ruleset, work: &Work<'_>) -> bool {
    let cells = rules.size().area();
    rules.colours() == 2 && cells <= MAX_CELLS && (1 << cells) / 8 <= work.room() / 2
}

#[derive(Clone, Copy)]
struct Button {
    index: usize,
    flips: u32,
    /// The lights that must be on to press it.
    needs: u32,
}

struct Search {
    seen: Vec<u64>,
    queue: Vec<u32>,
    /// Where the queue ended after each button of each level.
    run_ends: Vec<usize>,
}

/// The buttons of a shortest solution of a board that is not solved yet.
pub(super) fn search(board: &Board, work: &mut Work<'_>) -> Result<Option<Vec<usize>>, Stop> {
    let rules = board.rules();
    let buttons = buttons(rules, work)?;
    let targets: Vec<_> = rules.targets().map(|target| target.bits()[0] as u32).collect();
    let mut search = Search::new(board, work)?;

    let mut level = 0..1;
    while !level.is_empty() {
        for (place, &button) in buttons.iter().enumerate() {
            let is_any_order = rules.is_lit_only() || level.start == 0;
            let end = match place {
                _ if is_any_order => level.end,
                0 => level.start,
                _ => search.run_ends[search.run_ends.len() - buttons.len() - 1],
            };
            search.press(level.start..end, button, work)?;
            if let Some(&target) = targets.iter().find(|&&target| search.has_seen(target)) {
                return search.path(target, &buttons, work).map(Some);
            }
        }
        level = level.end..search.queue.len();
    }
    Ok(None)
}

fn buttons(rules: &Ruleset, work: &mut Work<'_>) -> Result<Vec<Button>, Stop> {
    work.keep(rules.button_size().area(), size_of::<Button>())?;
    let mut buttons = Vec::with_capacity(rules.button_size().area());
    for index in rules.buttons() {
        work.pace(MAX_CELLS)?;
        let needs = if rules.is_lit_only() { 1 << index } else { 0 };
        buttons.push(Button { index, flips: rules.reach_word(index) as u32, needs });
    }
    Ok(buttons)
}

impl Search {
    fn new(board: &Board, work: &mut Work<'_>) -> Result<Self, Stop> {
        let (start, states) = (board.lights().bits()[0] as u32, 1_usize << board.size().area());
        work.keep(states.div_ceil(64), size_of::<u64>())?;
        let mut seen = vec![0; states.div_ceil(64)];
        seen[start as usize / 64] = 1 << (start % 64);
        let mut queue = Vec::new();
        reserve(&mut queue, (work.room() / 16).clamp(1, 2 * BATCH), work)?;
        queue.push(start);
        Ok(Self { seen, queue, run_ends: Vec::new() })
    }

    fn has_seen(&self, state: u32) -> bool {
        self.seen[state as usize / 64] >> (state % 64) & 1 == 1
    }

    /// Presses `button` in each of `parents`, and queues the states that are new.
    fn press(
        &mut self,
        parents: Range<usize>,
        button: Button,
        work: &mut Work<'_>,
    ) -> Result<(), Stop> {
        for first in parents.clone().step_by(BATCH) {
            let (count, length) = (BATCH.min(parents.end - first), self.queue.len());
            work.spend(count as u64)?;
            reserve(&mut self.queue, count, work)?;
            self.queue.resize(length + count, 0);
            let (old, fresh) = self.queue.split_at_mut(length);
            let found = press_all(&old[first..first + count], button, &mut self.seen, fresh);
            self.queue.truncate(length + found);
        }
        reserve(&mut self.run_ends, 1, work)?;
        self.run_ends.push(self.queue.len());
        Ok(())
    }

    /// Walks back from `state`, which is in the last run: the run of a state names its button.
    fn path(
        &self,
        mut state: u32,
        buttons: &[Button],
        work: &mut Work<'_>,
    ) -> Result<Vec<usize>, Stop> {
        let mut path = Vec::new();
        for (run, &end) in self.run_ends.iter().enumerate().rev() {
            let start = run.checked_sub(1).map_or(1, |before| self.run_ends[before]);
            work.pace(end - start)?;
            if self.queue[start..end].contains(&state) {
                let button = buttons[run % buttons.len()];
                state ^= button.flips;
                path.push(button.index);
            }
        }
        path.reverse();
        Ok(path)
    }
}

/// Every child is written to `fresh`, but only a new one moves the end on. Gives that end.
fn press_all(parents: &[u32], button: Button, seen: &mut [u64], fresh: &mut [u32]) -> usize {
    let mut end = 0;
    for &parent in parents {
        // An illegal press leaves the parent, which has been seen.
        let child = if !parent & button.needs == 0 { parent ^ button.flips } else { parent };
        let (word, bit) = (&mut seen[child as usize / 64], 1 << (child % 64));
        fresh[end] = child;
        end += usize::from(*word & bit == 0);
        *word |= bit;
    }
    end
}
