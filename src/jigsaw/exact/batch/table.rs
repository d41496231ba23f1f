//! The candidates for one kind of step, as masks over the stock.

use super::stock::Stock;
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
    /// Its place among the items of the stock.
    pub(super) item: u16,
}

/// A group is the candidates with one key in one 64-bit window of the stock. Groups are numbered
/// by key, and then by window.
#[derive(Debug)]
pub(super) struct Table {
    /// The byte at which each window starts. Windows overlap where one bit fits a key twice.
    pub(super) windows: Vec<usize>,
    /// The bits of each group.
    pub(super) masks: Vec<u64>,
    /// The candidate of each group's lowest bit. Those of its other bits follow it.
    pub(super) firsts: Vec<u16>,
    pub(super) candidates: Vec<Candidate>,
    /// The most candidates with one key.
    pub(super) branching: usize,
}

/// A window with the mask of each key.
struct Window {
    byte: usize,
    masks: Vec<u64>,
}

impl Window {
    /// Sets `bit` of the stock for `key`, unless it is outside the window or set already.
    fn claim(&mut self, key: usize, bit: usize) -> bool {
        let place = bit.wrapping_sub(8 * self.byte);
        let is_free = place < 64 && self.masks[key] >> place & 1 == 0;
        if is_free {
            self.masks[key] |= 1 << place;
        }
        is_free
    }
}

impl Table {
    pub(super) fn new(compiled: &Compiled, stock: &Stock, setting: Setting) -> Self {
        let keys = compiled.ids.len().pow(setting.read.len().min(2) as u32);
        let (mut windows, mut placed) = (Vec::<Window>::new(), Vec::new());
        for (number, item) in stock.items.iter().enumerate() {
            for choice in compiled.choices(item.piece_type).filter(|&c| setting.admits(compiled, c))
            {
                let ((key, edges), bit) = (
                    setting.key_and_edges(compiled, choice),
                    item.bit(choice.orientation().turns().into()),
                );
                let window = windows.iter_mut().position(|window| window.claim(key, bit));
                let window = window.unwrap_or_else(|| {
                    let byte = (item.bit(0) / 8).min(stock.bytes().saturating_sub(8));
                    let mut window = Window { byte, masks: vec![0; keys] };
                    window.claim(key, bit);
                    windows.push(window);
                    windows.len() - 1
                });
                let candidate = Candidate { edges, choice: choice.0 as u16, item: number as u16 };
                placed.push(((key, window, bit), candidate));
            }
        }
        placed.sort_unstable_by_key(|&(place, _)| place);
        let with_one_key = placed.chunk_by(|(a, _), (b, _)| a.0 == b.0);
        let masks: Vec<_> =
            (0..keys).flat_map(|key| windows.iter().map(move |w| w.masks[key])).collect();
        let firsts = masks
            .iter()
            .scan(0, |next, mask| Some(std::mem::replace(next, *next + mask.count_ones() as u16)));
        Self {
            windows: windows.iter().map(|window| window.byte).collect(),
            firsts: firsts.collect(),
            masks,
            branching: with_one_key.map(<[_]>::len).max().unwrap_or(0),
            candidates: placed.into_iter().map(|(_, candidate)| candidate).collect(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.masks[..])
            + size_of_val(&self.firsts[..])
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
