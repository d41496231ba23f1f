//! The pieces that are left, as bits.

use std::ops::Range;

use crate::jigsaw::exact::heap::Design;
use crate::jigsaw::exact::plan::Plan;

/// One piece in the stock.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) design: usize,
    /// One bit; or one for even turns and one for odd, if two turns can fit the same two labels.
    bits: Range<usize>,
}

impl Item {
    pub(super) fn bit(&self, turns: usize) -> usize {
        self.bits.start + turns % self.bits.len()
    }
}

/// The bits of all pieces. Of a design's copies only the next has its bits set, so a search never
/// chooses between them.
pub(super) struct Stock {
    /// Copies are in a row, and are laid from the first.
    pub(super) items: Vec<Item>,
}

impl Stock {
    pub(super) fn new(plan: &Plan) -> Self {
        let (designs, copies) = (&plan.heap.designs, plan.stock());
        let mut order: Vec<_> = (0..designs.len()).collect();
        // Pieces that suit the same cells go together, so that a step looks at few words.
        order.sort_by_key(|&design| designs[design].outward.len());
        let mut end = 0;
        let item = |design: usize| {
            let start = end;
            end += 1 + usize::from(has_three_alike(&designs[design]));
            Item { design, bits: start..end }
        };
        let pieces = order.into_iter().flat_map(|design| vec![design; copies[design] as usize]);
        Self { items: pieces.map(item).collect() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.items.last().map_or(0, |item| item.bits.end.div_ceil(8))
    }

    /// The state of `length` bytes with nothing laid.
    pub(super) fn start(&self, length: usize) -> Vec<u8> {
        state_of(self.designs().map(|copies| &copies[0]), length)
    }

    /// For each item, the state of `length` bytes with the bits that change when it is laid.
    pub(super) fn flips(&self, length: usize) -> Vec<u8> {
        let with_next = self.designs().flat_map(|copies| {
            (0..copies.len()).map(|copy| state_of(copies[copy..].iter().take(2), length))
        });
        with_next.collect::<Vec<_>>().concat()
    }

    fn designs(&self) -> impl Iterator<Item = &[Item]> {
        self.items.chunk_by(|a, b| a.design == b.design)
    }
}

fn has_three_alike(design: &Design) -> bool {
    let alike = |label| design.labels.iter().filter(|&&other| other == label).count();
    design.labels.into_iter().any(|label| alike(label) == 3)
}

fn state_of<'a>(items: impl Iterator<Item = &'a Item>, length: usize) -> Vec<u8> {
    let mut state = vec![0; length];
    items.flat_map(|item| item.bits.clone()).for_each(|bit| state[bit / 8] |= 1 << (bit % 8));
    state
}
