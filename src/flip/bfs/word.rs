//! The search for two-colour boards that are small enough for a bit for every state.
//!
//! Each level is made button by button, and a state goes on only with the buttons before the one
//! that made it. So the states that may press a button are a suffix of their level, and the inner
//! loop runs over that with no branch and nothing stored but the states. No state is lost: it is
//! made by the first button in any of its shortest sequences, and its parent's all come later.

use std::ops::Range;

use super::reserve;
use crate::Stop;
use crate::flip::board::Board;
use crate::flip::grid::Grid;
use crate::flip::rules::{Goal, Ruleset};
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
    /// The light that must be on to press it, if any.
    needs: u32,
}

struct Search {
    /// A bit for each state.
    seen: Vec<u32>,
    /// The states up to `queued`, and then room for more.
    queue: Vec<u32>,
    queued: usize,
    /// Where the queue ended after each button of each level.
    run_ends: Vec<usize>,
}

/// The buttons of a shortest solution of a board that is not solved yet.
pub(super) fn search(board: &Board, work: &mut Work<'_>) -> Result<Option<Vec<usize>>, Stop> {
    let rules = board.rules();
    let fold = folding(rules);
    let buttons = buttons(rules, &fold, work)?;
    let state_of = |grid: &Grid| fold(grid.bits()[0] as u32);
    let targets: Vec<_> = rules.targets().map(|target| state_of(&target)).collect();
    let mut search = Search::new(state_of(board.lights()), board.size().area(), work)?;

    let mut level = 0..1;
    while !level.is_empty() {
        for &button in &buttons {
            let same_run_before = search.run_ends.len().checked_sub(buttons.len());
            let skipped =
                same_run_before.filter(|_| !rules.is_lit_only()).map(|run| search.run_ends[run]);
            search.press(skipped.unwrap_or(level.start)..level.end, button, work)?;
            if let Some(&target) = targets.iter().find(|&&target| is_in(&search.seen, target)) {
                return search.path(target, &buttons, work).map(Some);
            }
        }
        level = level.end..search.queued;
    }
    Ok(None)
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
    work: &mut Work<'_>,
) -> Result<Vec<Button>, Stop> {
    work.keep(rules.button_size().area(), size_of::<Button>())?;
    let mut buttons = Vec::with_capacity(rules.button_size().area());
    for index in rules.buttons() {
        work.pace(MAX_CELLS)?;
        let needs = if rules.is_lit_only() { 1 << index } else { 0 };
        buttons.push(Button { index, flips: fold(rules.reach_word(index) as u32), needs });
    }
    Ok(buttons)
}

impl Search {
    fn new(start: u32, cells: usize, work: &mut Work<'_>) -> Result<Self, Stop> {
        let words = 1 << cells.saturating_sub(5);
        work.keep(words, size_of::<u32>())?;
        let (mut seen, mut queue, mut run_ends) = (vec![0; words], Vec::new(), Vec::new());
        let expected = (work.room() / 64).clamp(1, BATCH);
        reserve(&mut queue, expected, work)?;
        reserve(&mut run_ends, expected / 32, work)?;
        queue.push(start);
        mark_all(&queue, &mut seen);
        Ok(Self { seen, queue, queued: 1, run_ends })
    }

    /// Presses `button` in each of `parents`, and queues the states that are new.
    #[inline]
    fn press(
        &mut self,
        mut parents: Range<usize>,
        button: Button,
        work: &mut Work<'_>,
    ) -> Result<(), Stop> {
        while !parents.is_empty() {
            let count = BATCH.min(parents.len());
            work.spend(count as u64)?;
            let lacking = (self.queued + count).saturating_sub(self.queue.len());
            if lacking > 0 {
                reserve(&mut self.queue, lacking, work)?;
                self.queue.resize(self.queue.len() + lacking, 0);
            }
            let (old, fresh) = self.queue.split_at_mut(self.queued);
            let found = new_children(&old[parents.start..][..count], button, &self.seen, fresh);
            mark_all(&fresh[..found], &mut self.seen);
            self.queued += found;
            parents.start += count;
        }
        reserve(&mut self.run_ends, 1, work)?;
        self.run_ends.push(self.queued);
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

#[inline]
fn is_in(seen: &[u32], state: u32) -> bool {
    seen[state as usize / 32] >> (state % 32) & 1 == 1
}

#[inline]
fn mark_all(states: &[u32], seen: &mut [u32]) {
    states.iter().for_each(|&state| seen[state as usize / 32] |= 1 << (state % 32));
}

/// Writes the children that are not `seen` to `fresh`, and gives their number. One button takes
/// different parents to different children, so all can be looked up before any is marked.
fn new_children(parents: &[u32], button: Button, seen: &[u32], fresh: &mut [u32]) -> usize {
    let Button { flips, needs, .. } = button;
    if needs == 0 {
        return keep_new(parents.iter().map(|parent| parent ^ flips), seen, fresh);
    }
    // An illegal press leaves the parent, which has been seen.
    let child = |parent: &u32| parent ^ if parent & needs == 0 { 0 } else { flips };
    keep_new(parents.iter().map(child), seen, fresh)
}

/// Every child is written, but only a new one moves the end on, so there is no branch to mispredict.
#[inline]
fn keep_new(children: impl Iterator<Item = u32>, seen: &[u32], fresh: &mut [u32]) -> usize {
    let mut end = 0;
    for child in children {
        fresh[end] = child;
        end += usize::from(!is_in(seen, child));
    }
    end
}
