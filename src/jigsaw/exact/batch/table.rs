//! The candidates for one kind of step, ready for every stock that a state may have.
//!
//! A key has only a few candidates, so the table lists them for each subset of their pieces, and a
//! [magic](super::magic) hash of the stock picks the list.

use std::ops::Range;

use super::magic::{self, MAX_BITS, Magic, WINDOW_BYTES};
use super::stock::Stock;
use crate::core::random::Random;
use crate::jigsaw::compiled::{Choice, Compiled, EdgeId};
use crate::jigsaw::model::Sides;

/// All that decides a step's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    /// The edges that are the same on every path.
    pub(super) fixed: [Option<EdgeId>; 4],
    /// The sides whose edges are in slots. The first two make the key.
    pub(super) read: Sides,
    pub(super) open: Sides,
    pub(super) rim: Sides,
}

/// One piece, turned one way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    /// The edges that it asks of its open neighbours, and from the back, those it is checked on.
    pub(super) edges: [u8; 4],
    pub(super) choice: u16,
    /// Its piece, as a bit of the stock.
    pub(super) bit: u16,
}

/// The numbers of some candidates of a group, and last how many they are.
pub(super) type List = [u16; MAX_BITS + 1];

/// Candidates with one key, as many as a list holds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Group {
    /// Where its lists start, and the shift that makes a hash an index among them.
    pub(super) first_list: u32,
    pub(super) shift: u16,
    /// The group with further candidates of the key, or 0.
    pub(super) next: u16,
}

#[derive(Debug)]
pub(super) struct Table {
    /// The byte of the stock at which the first window starts, and how many windows there are.
    pub(super) first_byte: usize,
    pub(super) windows: usize,
    /// The first group of each key, and then the further ones.
    pub(super) groups: Vec<Group>,
    /// By group, and then by window.
    pub(super) magics: Vec<Magic>,
    /// The first is empty, for the keys that have no candidate.
    pub(super) lists: Vec<List>,
    pub(super) candidates: Vec<Candidate>,
    /// The most candidates with one key.
    pub(super) branching: usize,
}

impl Table {
    pub(super) fn new(compiled: &Compiled, stock: &Stock, setting: Setting) -> Self {
        let mut keyed = Vec::new();
        for (bit, &number) in (0..).zip(&stock.types) {
            for choice in
                compiled.choices(number).filter(|&choice| setting.admits(compiled, choice))
            {
                let (key, edges) = setting.key_and_edges(compiled, choice);
                keyed.push((key, Candidate { edges, choice: choice.0 as u16, bit }));
            }
        }
        let [first_byte, last_byte] =
            [keyed.first(), keyed.last()].map(|end| end.map_or(0, |(_, c)| usize::from(c.bit / 8)));
        let windows = (last_byte - first_byte) / WINDOW_BYTES + 1;
        let keys = compiled.ids.len().pow(setting.read.len().min(2) as u32);
        keyed.sort_by_key(|&(key, _)| key);
        let mut table = Self {
            first_byte,
            windows,
            groups: vec![Group::default(); keys],
            magics: vec![Magic::default(); keys * windows],
            lists: vec![List::default()],
            candidates: keyed.iter().map(|&(_, candidate)| candidate).collect(),
            branching: 0,
        };
        let (mut first, random) = (0, &mut Random::new(0));
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            table.add_key(alike[0].0, first..first + alike.len(), random);
            first += alike.len();
        }
        table
    }

    /// Shares the `candidates` of a key out among as few groups as have a perfect hash.
    fn add_key(&mut self, key: usize, mut candidates: Range<usize>, random: &mut Random) {
        self.branching = self.branching.max(candidates.len());
        let mut group = key;
        loop {
            let mut end = candidates.end.min(candidates.start + MAX_BITS);
            while !self.fill_group(group, candidates.start..end, random) {
                end -= 1;
            }
            candidates.start = end;
            if candidates.is_empty() {
                return;
            }
            self.groups[group].next = self.groups.len() as u16;
            group = self.groups.len();
            self.groups.push(Group::default());
            self.magics.resize(self.groups.len() * self.windows, Magic::default());
        }
    }

    /// Whether a hash was found for `members`, which then are the group with this `number`.
    fn fill_group(&mut self, number: usize, members: Range<usize>, random: &mut Random) -> bool {
        let bit_of = |member: usize| usize::from(self.candidates[member].bit) - 8 * self.first_byte;
        // A piece may fit in several orientations.
        let mut bits: Vec<_> = members.clone().map(bit_of).collect();
        bits.dedup();
        let (magics, mut indexes) =
            (&mut self.magics[number * self.windows..][..self.windows], Vec::new());
        let Some(width) = magic::find(&bits, magics, &mut indexes, random) else { return false };
        let first_list = self.lists.len();
        self.lists.resize(first_list + (1 << width), List::default());
        for member in members {
            let place = bits.partition_point(|&bit| bit < bit_of(member));
            for (_, index) in
                indexes.iter().enumerate().filter(|(subset, _)| subset >> place & 1 == 1)
            {
                let list = &mut self.lists[first_list + index];
                list[usize::from(list[MAX_BITS])] = member as u16;
                list[MAX_BITS] += 1;
            }
        }
        self.groups[number] =
            Group { first_list: first_list as u32, shift: 64 - width as u16, next: 0 };
        true
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.groups[..])
            + size_of_val(&self.magics[..])
            + size_of_val(&self.lists[..])
            + size_of_val(&self.candidates[..])
    }
}

impl Setting {
    /// Whether `choice` suits such a step, whatever is in its slots.
    fn admits(self, compiled: &Compiled, choice: Choice) -> bool {
        let mut sides = self.fixed.into_iter().zip(compiled.edges(choice));
        compiled.admits(choice, self.rim)
            && sides.all(|(fixed, id)| fixed.is_none_or(|fixed| fixed == id))
    }

    /// The key of `choice`, and its [`Candidate::edges`].
    fn key_and_edges(self, compiled: &Compiled, choice: Choice) -> (usize, [u8; 4]) {
        let edges = compiled.edges(choice);
        let mut read = self.read.iter().map(|side| edges[side as usize] as usize);
        let [low, high] = [(); 2].map(|()| read.next().unwrap_or(0));
        let mut carried = [0; 4];
        for (place, side) in carried.iter_mut().zip(self.open.iter()) {
            *place = compiled.ids.mate(edges[side as usize]) as u8;
        }
        for (place, id) in carried.iter_mut().rev().zip(read) {
            *place = id as u8;
        }
        (high * compiled.ids.len() + low, carried)
    }
}
