//! The candidates for one kind of step, as masks over the stock.

use super::stock::Stock;
use crate::jigsaw::exact::heap::{Choice, Heap};
use crate::jigsaw::exact::labels::Label;
use crate::jigsaw::exact::plan::Demand;
use crate::jigsaw::model::Sides;

/// All that decides a step's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// The labels that are the same on every path.
    pub(super) fixed: [Option<Label>; 4],
    /// The sides whose labels are in slots. The first two make the key.
    pub(super) read: Sides,
    pub(super) open: Sides,
    pub(super) demand: Demand,
}

/// One piece, turned one way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    /// The labels that it asks of its open neighbours, and from the back, those it is checked on.
    pub(super) labels: [u8; 4],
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
    pub(super) fan_out: usize,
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
    pub(super) fn new(heap: &Heap, stock: &Stock, shape: Shape) -> Self {
        let keys = heap.labels.len().pow(shape.read.len().min(2) as u32);
        let (mut windows, mut placed) = (Vec::<Window>::new(), Vec::new());
        for (number, item) in stock.items.iter().enumerate() {
            for choice in shape.choices(heap, item.design) {
                let ((key, labels), bit) =
                    (shape.key_and_labels(heap, choice), item.bit(choice.turns()));
                let window = windows.iter_mut().position(|window| window.claim(key, bit));
                let window = window.unwrap_or_else(|| {
                    let byte = (item.bit(0) / 8).min(stock.bytes().saturating_sub(8));
                    let mut window = Window { byte, masks: vec![0; keys] };
                    window.claim(key, bit);
                    windows.push(window);
                    windows.len() - 1
                });
                let candidate = Candidate { labels, choice: choice.0 as u16, item: number as u16 };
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
            fan_out: with_one_key.map(<[_]>::len).max().unwrap_or(0),
            candidates: placed.into_iter().map(|(_, candidate)| candidate).collect(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.masks[..])
            + size_of_val(&self.firsts[..])
            + size_of_val(&self.candidates[..])
    }
}

impl Shape {
    /// The turns of `design` that suit such a step, whatever is in its slots.
    fn choices(self, heap: &Heap, design: usize) -> impl Iterator<Item = Choice> {
        let all = (0..heap.designs[design].period).map(move |t| Choice::new(design, t.into()));
        all.filter(move |&choice| {
            let mut sides = self.fixed.into_iter().zip(heap.labels_of(choice));
            self.demand.admits(&heap.designs[design], choice.turns())
                && sides.all(|(fixed, label)| fixed.is_none_or(|fixed| fixed == label))
        })
    }

    /// The key of `choice`, and its [`Candidate::labels`].
    fn key_and_labels(self, heap: &Heap, choice: Choice) -> (usize, [u8; 4]) {
        let labels = heap.labels_of(choice);
        let mut read = self.read.iter().map(|side| labels[side] as usize);
        let [low, high] = [(); 2].map(|()| read.next().unwrap_or(0));
        let mut carried = [0; 4];
        for (place, side) in carried.iter_mut().zip(self.open.iter()) {
            *place = heap.labels.mate(labels[side]) as u8;
        }
        for (place, label) in carried.iter_mut().rev().zip(read) {
            *place = label as u8;
        }
        (high * heap.labels.len() + low, carried)
    }
}
