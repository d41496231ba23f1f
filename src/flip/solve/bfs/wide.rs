//! Breadth-first search for any board. States are packed end to end in one vector with a hash
//! index, so that all their memory counts against the limit.
//!
//! Where presses commute, a state is expanded only by buttons at or above the one that created it.
//! No state is lost, because the lexicographically least of its shortest sequences extends the
//! least sequence of its parent.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::Stop;
use crate::core::hash_index::HashIndex;
use crate::core::meter::Meter;
use crate::flip::model::{Board, Grid, Ruleset, depth};
use crate::flip::solve::progress::Tracker;

/// The nodes charged for one look-up in the hash index, which is usually a cache miss.
const NODES_PER_LOOKUP: u64 = 56;

/// The parent state and the press by which a state was first reached.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    button: u32,
}

struct States<'a> {
    rules: &'a Ruleset,
    /// Whether the search runs backwards from the goal, undoing presses.
    is_backward: bool,
    /// The number of 64-bit words that one state takes in `words`.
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
    let rules = board.rules();
    let mut child = board.lights().clone();
    let mut states = States::new(rules, false, [child.clone()], meter)?;
    let words_of = |mut grid: Grid| grid.planes_mut(rules.colours() - 1).to_vec();
    let targets: Vec<_> = rules.targets().map(|target| words_of(target.into_owned())).collect();
    let mut parent = 0;
    while parent < states.links.len() {
        if let Some(last) = states.expand(parent, &mut child, &targets, meter)? {
            return Ok(Some(states.path(last)));
        }
        tracker.heartbeat(meter.nodes());
        parent += 1;
    }
    Ok(None)
}

pub(super) fn count_by_depth(
    rules: &Ruleset,
    most: u64,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<Vec<u64>, Stop> {
    let mut states = States::new(rules, true, rules.targets().map(Cow::into_owned), meter)?;
    let mut level = 0..states.links.len();
    let mut counts = Vec::new();
    let mut child = Grid::zeros(rules.size());
    while !level.is_empty() {
        counts.push(level.len() as u64);
        for parent in level.clone().filter(|_| counts.len() as u64 <= most) {
            states.expand(parent, &mut child, &[], meter)?;
            tracker.heartbeat(meter.nodes());
        }
        level = level.end..states.links.len();
    }
    Ok(counts)
}

impl<'a> States<'a> {
    fn new(
        rules: &'a Ruleset,
        is_backward: bool,
        starts: impl IntoIterator<Item = Grid>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let highest = rules.colours() - 1;
        let stride = depth(highest) * rules.size().area().div_ceil(64);
        meter.charge(stride.saturating_mul(size_of::<u64>() * (2 + usize::from(highest))))?;
        let index = HashIndex::new();
        let mut states =
            Self { rules, is_backward, stride, words: Vec::new(), links: Vec::new(), index };
        for mut start in starts {
            states.insert(start.planes_mut(highest), Link { parent: 0, button: 0 }, meter)?;
        }
        Ok(states)
    }

    /// Queues the unvisited children of state `parent`, using `child` as scratch space. Stops at
    /// the first child that is among `targets`, and returns the link to it.
    #[inline]
    fn expand(
        &mut self,
        parent: usize,
        child: &mut Grid,
        targets: &[Vec<u64>],
        meter: &mut Meter,
    ) -> Result<Option<Link>, Stop> {
        let rules = self.rules;
        let highest = self.rules.colours() - 1;
        let nodes_each =
            NODES_PER_LOOKUP + (self.stride + rules.widest_reach() * depth(highest)) as u64;
        let first = if rules.is_lit_only() { 0 } else { self.links[parent].button as usize };
        child.planes_mut(highest).copy_from_slice(self.get(parent));
        for button in (first..rules.button_size().area()).filter(|&b| rules.has_button(b)) {
            if rules.is_lit_only() && !self.is_backward && child.at(button) == 0 {
                meter.tick()?;
                continue;
            }
            meter.spend(nodes_each)?;
            rules.press(child, button, if self.is_backward { highest } else { 1 });
            if !(rules.is_lit_only() && self.is_backward && child.at(button) == 0) {
                let words = &*child.planes_mut(highest);
                let link = Link { parent: parent as u32, button: button as u32 };
                if targets.iter().any(|target| target.iter().eq(words)) {
                    return Ok(Some(link));
                }
                self.insert(words, link, meter)?;
            }
            child.planes_mut(highest).copy_from_slice(self.get(parent));
        }
        Ok(None)
    }

    fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.stride]
    }

    /// Queues `state` unless it has been visited already.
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
