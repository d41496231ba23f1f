//! The pieces that are left, as bits.

use crate::jigsaw::exact::plan::Plan;

/// A bit for each piece. Of a type's copies only the next has its bit set, so a search never
/// chooses between them.
pub(super) struct Stock {
    /// The type of each bit's piece. Copies are in a row, and are laid from the first.
    pub(super) types: Vec<usize>,
}

impl Stock {
    pub(super) fn new(plan: &Plan) -> Self {
        let (types, copies) = (&plan.compiled.types, plan.stock());
        let mut order: Vec<_> = (0..types.len()).collect();
        // Pieces that suit the same cells go together, so that a step looks at few words.
        order.sort_by_key(|&number| types[number].outward.len());
        let pieces = order.into_iter().flat_map(|number| vec![number; copies[number] as usize]);
        Self { types: pieces.collect() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.types.len().div_ceil(8)
    }

    /// The state of `length` bytes with nothing laid.
    pub(super) fn start(&self, length: usize) -> Vec<u8> {
        let is_first = |&bit: &usize| bit == 0 || self.types[bit - 1] != self.types[bit];
        state_of((0..self.types.len()).filter(is_first), length)
    }

    /// For each piece, the state of `length` bytes with the bits that change when it is laid: its
    /// own, and that of its next copy.
    pub(super) fn flips(&self, length: usize) -> Vec<u8> {
        let flip = |bit: usize| {
            let is_copy = |&next: &usize| self.types.get(next) == Some(&self.types[bit]);
            state_of((bit..bit + 2).filter(is_copy), length)
        };
        (0..self.types.len()).flat_map(flip).collect()
    }
}

fn state_of(bits: impl Iterator<Item = usize>, length: usize) -> Vec<u8> {
    let mut state = vec![0; length];
    bits.for_each(|bit| state[bit / 8] |= 1 << (bit % 8));
    state
}
