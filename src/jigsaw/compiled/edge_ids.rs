//! Interns a puzzle's edges as small consecutive integers, so that they can index tables.

use foldhash::{HashMap, HashMapExt};

use super::early_exit::ITEM_STEPS;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Edge, EdgeKind, Orientation, Placement, Puzzle, Side, Sides};

/// An interned edge. If the puzzle forbids rotating pieces, the id also encodes the side that the
/// edge is on, and matches only an id of the opposite side. Matching ids then keeps every piece
/// upright with no further check.
pub(crate) type EdgeId = u32;

#[derive(Debug)]
pub(crate) struct EdgeIds {
    /// The edge ids of each piece, clockwise from the top.
    pub(crate) pieces: Vec<[EdgeId; 4]>,
    /// The id of a flat (border) edge on each of the four sides.
    pub(crate) flat: [EdgeId; 4],
    /// For each edge id, the id of the edge that fits it.
    mates: Vec<EdgeId>,
    /// For each edge id, the id that the edge has once its piece is flipped over. Empty if the
    /// pieces are one-sided.
    mirrors: Vec<EdgeId>,
    /// How often each edge occurs on the pieces. An edge and its mirror image are counted together,
    /// at the index of their [class](Self::class).
    counts: Vec<u32>,
}

impl EdgeIds {
    pub(crate) fn new(puzzle: &Puzzle, meter: &mut Meter) -> Result<Self, Stop> {
        let pieces = puzzle.pieces().len();
        meter.check_fits(pieces * Interner::BYTES_PER_PIECE)?;
        let mut interner = Interner::new(puzzle);
        let flat = Side::ALL.map(|side| interner.id(Edge::FLAT, side));
        let mut ids = Vec::with_capacity(pieces);
        for piece in puzzle.pieces() {
            meter.poll(ITEM_STEPS)?;
            // The map was sized for the most distinct edges that a solvable puzzle can have. If it
            // is about to grow, check that the memory limit allows that.
            if interner.known.capacity() - interner.known.len() < 4 {
                meter.check_fits(3 * pieces * Interner::BYTES_PER_PIECE)?;
            }
            let mut edges = [0; 4];
            for side in Side::ALL {
                edges[side as usize] = interner.id(piece.edge(side), side);
            }
            ids.push(edges);
        }
        let mirrors = interner.mirrors(puzzle, &ids, meter)?;
        let Interner { known, mates, .. } = interner;
        drop(known);
        let bytes = size_of_val(&ids[..]) + 2 * size_of_val(&mates[..]) + size_of_val(&mirrors[..]);
        meter.charge(bytes)?;
        let mut this = Self { pieces: ids, flat, counts: vec![0; mates.len()], mates, mirrors };
        for piece in 0..pieces {
            meter.poll(ITEM_STEPS)?;
            for id in this.pieces[piece] {
                let class = this.class(id);
                this.counts[class as usize] += 1;
            }
        }
        Ok(this)
    }

    /// The representative of `id` and its mirror image: the smaller of the two. Flipping a piece
    /// over turns one into the other, so edge counts treat them as one class.
    #[inline]
    pub(super) fn class(&self, id: EdgeId) -> EdgeId {
        self.mirrors.get(id as usize).map_or(id, |&image| id.min(image))
    }

    /// The `edges` of a piece after it is rotated, and perhaps flipped, by `orientation`.
    #[inline]
    pub(crate) fn oriented(&self, edges: &[EdgeId; 4], orientation: Orientation) -> [EdgeId; 4] {
        let edges = orientation.arrange(edges);
        if orientation.is_over() { edges.map(|id| self.mirrors[id as usize]) } else { edges }
    }

    /// The edge id that a neighbour needs in order to fit `side` of the placed piece.
    #[inline]
    pub(crate) fn mate_beside(&self, placement: Placement, side: Side) -> EdgeId {
        let edges = self.oriented(&self.pieces[placement.piece()], placement.orientation());
        self.mate(edges[side as usize])
    }

    /// The number of distinct edge ids.
    pub(crate) fn len(&self) -> usize {
        self.mates.len()
    }

    #[inline]
    pub(crate) fn mate(&self, id: EdgeId) -> EdgeId {
        self.mates[id as usize]
    }

    /// The number of edges in the puzzle that have this id or its mirror image.
    #[inline]
    pub(crate) fn count(&self, id: EdgeId) -> usize {
        self.counts[self.class(id) as usize] as usize
    }

    /// The number of other edges in the puzzle that fit an edge with this id.
    #[inline]
    pub(crate) fn partners(&self, id: EdgeId) -> usize {
        self.count(self.mate(id)).saturating_sub(usize::from(self.is_own_mate(id)))
    }

    /// Whether an edge with `id` fits a copy of itself or of its mirror image, as a colour does.
    #[inline]
    fn is_own_mate(&self, id: EdgeId) -> bool {
        self.class(self.mate(id)) == self.class(id)
    }

    #[inline]
    pub(crate) fn is_flat(&self, id: EdgeId) -> bool {
        // Flat edges were interned first, so the first comparison rejects most ids cheaply.
        id < 4 && self.flat.contains(&id)
    }

    #[inline]
    pub(crate) fn flat_sides(&self, edges: [EdgeId; 4]) -> Sides {
        Sides::from_fn(|side| self.is_flat(edges[side as usize]))
    }

    /// The number of edges with `id` that stay without a partner when as many as possible are
    /// paired with edges that fit them.
    pub(crate) fn surplus(&self, id: EdgeId) -> usize {
        let count = self.count(id);
        let unmatched = count.saturating_sub(self.count(self.mate(id)));
        if self.is_own_mate(id) { count % 2 } else { unmatched }
    }

    /// The sum of `term` over all edge ids, counting an id and its mirror image once.
    pub(crate) fn sum(
        &self,
        term: impl Fn(EdgeId) -> usize,
        meter: &mut Meter,
    ) -> Result<usize, Stop> {
        let mut classes = (0..self.len() as EdgeId).filter(|&id| self.class(id) == id);
        classes.try_fold(0, |sum, id| meter.poll(1).map(|()| sum + term(id)))
    }
}

/// Assigns edge ids. An edge that fits itself, such as a colour, gets one id. An edge and its
/// distinct mate, such as a tab and its blank, get two consecutive ids.
struct Interner {
    /// The ids assigned so far. A key stands for an edge together with the edge that fits it, and
    /// its value is the lower of their ids. The key packs the shape or colour number, the kind of
    /// edge and, if pieces may not be rotated, whether the edges are horizontal or vertical.
    known: HashMap<u64, EdgeId>,
    mates: Vec<EdgeId>,
    turns: bool,
}

impl Interner {
    /// An estimate of the bytes that interning takes for each piece: 80 for the hash map at its
    /// lowest load factor, 16 for the piece's four edge ids, and 16 for the ids of the four
    /// matching edges.
    const BYTES_PER_PIECE: usize = 80 + 16 + 16;

    fn new(puzzle: &Puzzle) -> Self {
        // Size the map for the worst case, in which every pair of touching edges and every border
        // edge has a different shape. Growing it later would mean a long rehash that cannot be
        // cancelled.
        let edges = 4 * puzzle.pieces().len();
        let pairs = (edges + puzzle.frame().rim_length(Sides::ALL).min(edges)) / 2 + 8;
        let known = HashMap::with_capacity(pairs);
        let mates = Vec::with_capacity(2 * pairs);
        Self { known, mates, turns: puzzle.allows_turns() }
    }

    /// Interns the mirror images of the pieces' edges, whose face-up ids are in `fronts`. Returns a
    /// table from each id to the id of its mirror image, which is empty unless the pieces are
    /// two-sided.
    fn mirrors(
        &mut self,
        puzzle: &Puzzle,
        fronts: &[[EdgeId; 4]],
        meter: &mut Meter,
    ) -> Result<Vec<EdgeId>, Stop> {
        let mut mirrors = Vec::new();
        if puzzle.is_two_sided() {
            meter.check_fits(3 * fronts.len() * Self::BYTES_PER_PIECE)?;
            for (piece, front) in puzzle.pieces().iter().zip(fronts) {
                meter.poll(ITEM_STEPS)?;
                for (side, &id) in Side::ALL.into_iter().zip(front) {
                    let image =
                        self.id(puzzle.mirror(piece.edge(side)), Orientation::OVER.source(side));
                    mirrors.extend(mirrors.len() as EdgeId..self.mates.len() as EdgeId);
                    for [a, b] in [[id, image], [id, image].map(|id| self.mates[id as usize])] {
                        (mirrors[a as usize], mirrors[b as usize]) = (b, a);
                    }
                }
            }
        }
        Ok(mirrors)
    }

    #[inline]
    fn id(&mut self, edge: Edge, side: Side) -> EdgeId {
        let is_typed = matches!(edge.kind(), EdgeKind::Outer | EdgeKind::Inner);
        let is_blank = edge.kind() == EdgeKind::Inner;
        let (family, is_second) = if self.turns {
            (u8::from(is_typed), is_blank)
        } else {
            // If pieces may not be rotated, ids come in consecutive pairs: first a top or right
            // edge, and second the bottom or left edge that fits it.
            let is_second = matches!(side, Side::Bottom | Side::Left);
            let first_is_blank = is_typed && is_blank != is_second;
            (u8::from(is_typed) + 2 * u8::from(first_is_blank) + 4 * (side as u8 % 2), is_second)
        };
        let pair = u64::from(edge.number()) << 8 | u64::from(family);
        let known = self.known.get(&pair).copied();
        known.unwrap_or_else(|| self.add(pair, !is_typed && self.turns)) + EdgeId::from(is_second)
    }

    /// Allocates consecutive ids for a new edge and the edge that fits it, or one id if the edge
    /// fits itself (`is_own_mate`). Stores the first id under the map key `pair`, and returns it.
    fn add(&mut self, pair: u64, is_own_mate: bool) -> EdgeId {
        let first = self.mates.len() as EdgeId;
        if !is_own_mate {
            self.mates.push(first + 1);
        }
        self.mates.push(first);
        self.known.insert(pair, first);
        first
    }
}
