//! The search for any board. States lie end to end in one list, so all its memory is counted.
//!
//! Where presses commute, a state goes on only from its last button upwards. No state is lost: the
//! least of its shortest sequences starts with the least of its parent's.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::Stop;
use crate::core::hash_index::HashIndex;
use crate::core::meter::Meter;
use crate::flip::model::{Board, Grid, depth};
use crate::flip::solve::progress::Tracker;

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
    index: HashIndex,
}

/// The buttons of a shortest solution of a board that is not solved yet.
pub(super) fn search(
    board: &Board,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Option<Vec<usize>>, Stop> {
    let (rules, highest) = (board.rules(), board.rules().colours() - 1);
    let stride = depth(highest) * board.lights().plane_length();
    meter.keep(stride.saturating_mul(size_of::<u64>() * (2 + usize::from(highest))))?;
    let words_of = |mut grid: Grid| grid.planes_mut(highest).to_vec();
    let targets: Vec<_> = rules.targets().map(|target| words_of(target.into_owned())).collect();
    let nodes_each = 1 + (stride + rules.widest_reach()) as u64 / 8;

    let mut child = board.lights().clone();
    let mut states =
        States { stride, words: Vec::new(), links: Vec::new(), index: HashIndex::new() };
    states.insert(child.planes_mut(highest), Link { parent: 0, button: 0 }, meter)?;
    let mut parent = 0;
    while let Some(link) = states.links.get(parent) {
        let first = if rules.is_lit_only() { 0 } else { link.button as usize };
        for button in (first..rules.button_size().area()).filter(|&b| rules.has_button(b)) {
            meter.spend(nodes_each)?;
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
            states.insert(words, link, meter)?;
        }
        tracker.heartbeat(meter);
        parent += 1;
    }
    Ok(None)
}

impl States {
    fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.stride]
    }

    /// Queues `state` unless it has been met.
    fn insert(&mut self, state: &[u64], link: Link, meter: &mut Meter) -> Result<(), Stop> {
        let (hash, id) = (FixedState::default().hash_one(state) as u32, self.links.len() as u32);
        let is_same =
            |known| self.words[known as usize * self.stride..][..self.stride].iter().eq(state);
        if self.index.find_or_insert(hash, id, is_same, meter)? == id {
            meter.reserve(&mut self.words, self.stride)?;
            meter.reserve(&mut self.links, 1)?;
            self.words.extend_from_slice(state);
            self.links.push(link);
        }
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
