//! Breadth-first search for any board. States are packed end to end in one vector with a hash
//! index, so that all their memory counts against the limit.
//!
//! Where presses commute, a state is expanded only by buttons at or above the one that created it.
//! No state is lost, because the lexicographically least of its shortest sequences extends the
//! least sequence of its parent.

use std::hash::BuildHasher;
use std::mem;

use foldhash::quality::FixedState;

use crate::Stop;
use crate::core::hash_index::HashIndex;
use crate::core::meter::Meter;
use crate::flip::model::{Grid, Ruleset, depth};
use crate::flip::solve::job::Job;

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

/// Searches forwards from the unsolved lights `start`, and returns the buttons of a shortest
/// solution. Without a `start`, it searches backwards from the goal, and returns `None`.
/// `enter_level` gets the number of states at each depth, and returns whether to expand them.
pub(super) fn search(
    rules: &Ruleset,
    start: Option<&Grid>,
    enter_level: &mut dyn FnMut(usize) -> bool,
    job: &mut Job<'_>,
) -> Result<Option<Vec<usize>>, Stop> {
    let highest = rules.colours() - 1;
    let words_of = |mut grid: Grid| grid.planes_mut(highest).to_vec();
    let mut states = States::new(rules, start.is_none(), &mut job.meter)?;
    let mut targets: Vec<_> = rules.targets().map(|target| words_of(target.into_owned())).collect();
    let starts = match start {
        Some(lights) => vec![words_of(lights.clone())],
        None => mem::take(&mut targets),
    };
    for state in starts {
        states.insert(&state, Link { parent: 0, button: 0 }, &mut job.meter)?;
    }
    let mut child = Grid::zeros(rules.size());
    let mut level = 0..states.links.len();
    while !level.is_empty() && enter_level(level.len()) {
        for parent in level.clone() {
            if let Some(last) = states.expand(parent, &mut child, &targets, &mut job.meter)? {
                return Ok(Some(states.path(last)));
            }
            job.heartbeat();
        }
        level = level.end..states.links.len();
    }
    Ok(None)
}

impl<'a> States<'a> {
    fn new(rules: &'a Ruleset, is_backward: bool, meter: &mut Meter) -> Result<Self, Stop> {
        let stride = depth(rules.colours() - 1) * rules.size().area().div_ceil(64);
        // The working memory is one state as scratch space, and one for each goal state.
        meter
            .charge(stride.saturating_mul(size_of::<u64>() * (1 + usize::from(rules.colours()))))?;
        let index = HashIndex::new();
        Ok(Self { rules, is_backward, stride, words: Vec::new(), links: Vec::new(), index })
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
        let hash = FixedState::default().hash_one(state) as u32;
        let id = self.links.len() as u32;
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
