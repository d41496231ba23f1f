//! Encodes the stock, the set of unplaced pieces, as a bit set.

use std::ops::Range;

use crate::core::sort::SortByNumber;
use crate::jigsaw::compiled::PieceType;
use crate::jigsaw::exact::plan::Plan;

/// One piece, and its position in the bit set of unplaced pieces.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) piece_type: usize,
    /// The piece's positions in the bit set of unplaced pieces. Most pieces have one bit. A piece
    /// with three equal edges can fit the same two neighbours in two rotations, and a look-up needs
    /// a separate bit to report each. So it has two bits, for even and for odd quarter turns.
    bits: Range<usize>,
}

impl Item {
    pub(super) fn bit(&self, turns: usize) -> usize {
        self.bits.start + turns % self.bits.len()
    }
}

/// The layout of the bit set of unplaced pieces. Among identical pieces only the next one to be
/// placed has its bits set, so a search never branches between identical pieces.
pub(super) struct Stock {
    /// All pieces to be placed. Identical pieces are adjacent, and are placed in this order.
    pub(super) items: Vec<Item>,
}

impl Stock {
    pub(super) fn new(plan: &Plan) -> Self {
        let types = &plan.compiled.types;
        let copies = plan.stock();
        let mut order: Vec<_> = (0..types.len()).collect();
        // Group interior, border and corner pieces, so that the candidates for one cell span few
        // 64-bit words.
        order.sort_by_number(|&piece_type| types[piece_type].outward.len() as f64);
        let mut end = 0;
        let item = |piece_type: usize| {
            let start = end;
            end += 1 + usize::from(has_three_alike(&types[piece_type]));
            Item { piece_type, bits: start..end }
        };
        let pieces =
            order.into_iter().flat_map(|piece_type| vec![piece_type; copies[piece_type] as usize]);
        Self { items: pieces.map(item).collect() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.items.last().map_or(0, |item| item.bits.end.div_ceil(8))
    }

    /// The root state of the search, `length` bytes long. In its bit set of available pieces, only
    /// the first copy of each piece type is set.
    pub(super) fn start(&self, length: usize) -> Vec<u8> {
        state_of(self.by_type().map(|copies| &copies[0]), length)
    }

    /// For each piece, an XOR mask of `length` bytes that marks it as placed in a search state: it
    /// clears the piece's bits and sets those of the next identical piece. The masks are
    /// concatenated.
    pub(super) fn flips(&self, length: usize) -> Vec<u8> {
        let with_next = self.by_type().flat_map(|copies| {
            (0..copies.len()).map(|copy| state_of(copies[copy..].iter().take(2), length))
        });
        with_next.collect::<Vec<_>>().concat()
    }

    fn by_type(&self) -> impl Iterator<Item = &[Item]> {
        self.items.chunk_by(|a, b| a.piece_type == b.piece_type)
    }
}

fn has_three_alike(piece: &PieceType) -> bool {
    let alike = |id| piece.edges.iter().filter(|&&other| other == id).count();
    piece.edges.into_iter().any(|id| alike(id) == 3)
}

fn state_of<'a>(items: impl Iterator<Item = &'a Item>, length: usize) -> Vec<u8> {
    let mut state = vec![0; length];
    items.flat_map(|item| item.bits.clone()).for_each(|bit| state[bit / 8] |= 1 << (bit % 8));
    state
}
