//! The search for any board. States lie end to end in one list, so all its memory is counted.
//!
//! Where presses commute, a state goes on only from its last button upwards. No state is lost: the
//! least of its shortest sequences starts with the least of its parent's.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::reserve;
use crate::Stop;
use crate::flip::board::Board;
use crate::flip::grid::{Grid, depth};
use crate::flip::work::Work;

/// How a state was first reached.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    button: u32,
}

struct States {
    /// The words of each state.
    stride: usize,
    words: Vec<u64>,
    links: Vec<Link>,
    /// An open hash table of the upper half of a state's hash over its index plus one.
    slots: Vec<u64>,
}

/// The buttons of a shortest solution of a board that is not solved yet.
pub(super) fn search(board: &Board, work: &mut Work<'_>) -> Result<Option<Vec<usize>>, Stop> {
    let (rules, highest) = (board.rules(), board.rules().colours() - 1);
    let stride = depth(highest) * board.lights().plane_length();
    work.keep(stride, size_of::<u64>() * (2 + usize::from(highest)))?;
    let words_of = |mut grid: Grid| grid.planes_mut(highest).to_vec();
    let targets: Vec<_> = rules.targets().map(|target| words_of(target.into_owned())).collect();
    let nodes_each = 1 + (stride + rules.widest_reach()) as u64 / 8;

    let mut child = board.lights().clone();
    let mut states = States { stride, words: Vec::new(), links: Vec::new(), slots: Vec::new() };
    states.insert(child.planes_mut(highest), Link { parent: 0, button: 0 }, work)?;
    let mut parent = 0;
    while let Some(link) = states.links.get(parent) {
        let first = if rules.is_lit_only() { 0 } else { link.button as usize };
        for button in (first..rules.button_size().area()).filter(|&b| rules.has_button(b)) {
            work.spend(nodes_each)?;
            child.planes_mut(highest).copy_from_slice(states.get(parent));
            if rules.is_lit_only() && child.at(button) == 0 {
                continue;
            }
            rules.press(&mut child, button, 1);
            let words = &*child.planes_mut(highest);
            let link = Link { parent: parent as u32, button: button as u32 };
            if targets.iter().any(|target| target.iter().eq(words)) {
                return Ok(Some(states.path(link)));
            }
            states.insert(words, link, work)?;
        }
        parent += 1;
    }
    Ok(None)
}

impl States {
    fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.stride]
    }

    /// Queues `state` unless it has been met.
    fn insert(&mut self, state: &[u64], link: Link, work: &mut Work<'_>) -> Result<(), Stop> {
        if self.links.len() >= self.slots.len() / 4 * 3 {
            self.grow(work)?;
        }
        let tag = FixedState::default().hash_one(state) >> 32;
        let is_same = |slot: u64| slot >> 32 == tag && self.get(slot as u32 as usize - 1) == state;
        let place = probe(&self.slots, tag, is_same);
        if self.slots[place] == 0 {
            reserve(&mut self.words, self.stride, work)?;
            reserve(&mut self.links, 1, work)?;
            self.words.extend_from_slice(state);
            self.links.push(link);
            self.slots[place] = tag << 32 | self.links.len() as u64;
        }
        Ok(())
    }

    /// Doubles the table, which stays in the order of its tags, so both are walked front to back.
    fn grow(&mut self, work: &mut Work<'_>) -> Result<(), Stop> {
        let length =
            u32::try_from(2 * self.slots.len().max(32)).map_err(|_| Stop::Memory)? as usize;
        work.hold(length, size_of::<u64>())?;
        work.keep(length - self.slots.len(), size_of::<u64>())?;
        let mut slots = vec![0; length];
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            work.pace(4)?;
            let place = probe(&slots, slot >> 32, |_| false);
            slots[place] = slot;
        }
        self.slots = slots;
        Ok(())
    }

    fn path(&self, last: Link) -> Vec<usize> {
        let before = |link: &Link| (link.parent != 0).then(|| self.links[link.parent as usize]);
        let links = std::iter::successors(Some(last), before);
        let mut path: Vec<_> = links.map(|link| link.button as usize).collect();
        path.reverse();
        path
    }
}

/// The first place from the home of `tag` on that is empty or that `is_wanted` accepts.
#[inline]
fn probe(slots: &[u64], tag: u64, is_wanted: impl Fn(u64) -> bool) -> usize {
    let mut place = ((tag * slots.len() as u64) >> 32) as usize;
    while slots[place] != 0 && !is_wanted(slots[place]) {
        place = (place + 1) & (slots.len() - 1);
    }
    place
}
