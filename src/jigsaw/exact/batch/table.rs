//! Look-up tables from the edges that a cell requires to bit masks of the pieces that fit.

use super::stock::Stock;
use crate::jigsaw::compiled::{Choice, Compiled, EdgeId};
use crate::jigsaw::model::Sides;

/// The constraints on the cell that one search step fills, which determine its table of candidate
/// pieces. Steps with equal constraints share a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StepKind {
    /// The required edges that are known before the search, from the border rule or a fixed piece.
    pub(super) fixed: [Option<EdgeId>; 4],
    /// The sides of the cell that face pieces placed by earlier steps, whose edges are read from
    /// the search state. The first two edges form the key into the table of candidates.
    pub(super) read: Sides,
    /// The sides of the cell whose neighbours are still empty at this step of the search.
    pub(super) open: Sides,
    /// The sides that lie on the frame's border.
    pub(super) rim: Sides,
}

/// One piece in one orientation, as an entry of a candidate table.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    /// Two lists of edge ids, packed from opposite ends of one array. From index 0 upwards are the
    /// edges that the piece requires of its empty neighbours. From index 3 downwards are the
    /// piece's own edges that face a third and a fourth filled neighbour. Those must be checked
    /// separately, since the table look-up matches only two neighbours.
    pub(super) edges: [u8; 4],
    pub(super) choice: u16,
    /// The index of the piece in [`Stock::items`].
    pub(super) item: u16,
}

/// A look-up table of the pieces that can fill a cell, shared by search steps with the same
/// constraints. A key encodes up to two edges that the cell requires. The bit set of unplaced
/// pieces is read in windows of 64 bits, and the table has one mask of fitting pieces for each key
/// and window, at index `key * windows.len() + window`.
#[derive(Debug)]
pub(super) struct Table {
    /// The byte offsets of the 64-bit windows through which a state's bit set of unplaced pieces is
    /// read. Windows may overlap: a bit in a window's mask can stand for only one orientation of
    /// its piece, so a second orientation that fits the same edges needs another window.
    pub(super) windows: Vec<usize>,
    /// Bit masks of the pieces that have the edges that a cell requires. There is one for each key
    /// (the required edges) and each 64-bit window of the bit set of unplaced pieces.
    pub(super) masks: Vec<u64>,
    /// For each of `masks`, the index in `candidates` of the piece that the mask's lowest set bit
    /// stands for. The pieces of its other set bits follow in order, so the piece for any bit is at
    /// this index plus the number of set bits below that bit.
    pub(super) firsts: Vec<u16>,
    pub(super) candidates: Vec<Candidate>,
    /// The maximum branching factor: the most candidate pieces that one look-up can return.
    pub(super) branching: usize,
}

/// The sort key of a candidate in a [`Table`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    key: usize,
    window: usize,
    bit: usize,
}

/// The part of a candidate table that covers 64 consecutive bits of the bit set of unplaced pieces,
/// while the table is being built. `byte` is the offset of those bits. `masks` has a bit mask of
/// the fitting pieces for each combination of edges that a cell may require.
struct Window {
    byte: usize,
    masks: Vec<u64>,
}

impl Window {
    /// Adds a piece to this window's mask for `key`, which encodes the edges that a cell requires.
    /// `bit` is the piece's index in the whole bit set of unplaced pieces. Returns `false` if that
    /// bit lies outside the window's 64 bits or is already set.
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
    pub(super) fn new(compiled: &Compiled, stock: &Stock, kind: StepKind) -> Self {
        let keys = compiled.ids.len().pow(kind.read.len().min(2) as u32);
        let mut windows = Vec::<Window>::new();
        let mut placed = Vec::new();
        for (number, item) in stock.items.iter().enumerate() {
            let choices = compiled.choices(item.piece_type);
            for choice in choices.filter(|&choice| kind.admits(compiled, choice)) {
                let (key, edges) = kind.key_and_edges(compiled, choice);
                let bit = item.bit(choice.orientation().turns().into());
                let window = windows.iter_mut().position(|window| window.claim(key, bit));
                let window = window.unwrap_or_else(|| {
                    let byte = (item.bit(0) / 8).min(stock.bytes().saturating_sub(8));
                    let mut window = Window { byte, masks: vec![0; keys] };
                    window.claim(key, bit);
                    windows.push(window);
                    windows.len() - 1
                });
                let candidate = Candidate { edges, choice: choice.0 as u16, item: number as u16 };
                placed.push((Position { key, window, bit }, candidate));
            }
        }
        placed.sort_unstable_by_key(|&(place, _)| place);
        let with_one_key = placed.chunk_by(|(a, _), (b, _)| a.key == b.key);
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

impl StepKind {
    /// Whether `choice` meets the constraints of this step that are known before the search: the
    /// border and the fixed edges.
    fn admits(self, compiled: &Compiled, choice: Choice) -> bool {
        let mut sides = self.fixed.into_iter().zip(compiled.edges(choice));
        compiled.admits(choice, self.rim)
            && sides.all(|(fixed, id)| fixed.is_none_or(|fixed| fixed == id))
    }

    /// Returns two values for the oriented piece `choice`: its key in the table of candidates,
    /// which encodes its edges towards the first two filled neighbours, and its
    /// [`Candidate::edges`].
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
