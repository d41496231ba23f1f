//! Interns a puzzle's edges as small consecutive numbers.

use foldhash::{HashMap, HashMapExt};

use super::early_exit::ITEM_STEPS;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Edge, EdgeKind, Orientation, Placement, Puzzle, Side, Sides};

/// An interned edge. Where turns are forbidden it also names the side that the edge is on, and its
/// mate is on the opposite side. Ids alone then keep every piece upright.
pub(crate) type EdgeId = u32;

#[derive(Debug)]
pub(crate) struct EdgeIds {
    /// The ids of each piece, clockwise from the top.
    pub(crate) pieces: Vec<[EdgeId; 4]>,
    /// The id of a flat edge on each side.
    pub(crate) flat: [EdgeId; 4],
    mates: Vec<EdgeId>,
    /// What each becomes when its piece is turned over; empty if the pieces are one-sided.
    mirrors: Vec<EdgeId>,
    /// By [class](Self::class).
    counts: Vec<u32>,
}

impl EdgeIds {
    pub(crate) fn new(puzzle: &Puzzle, meter: &mut Meter) -> Result<Self, Stop> {
        let pieces = puzzle.pieces().len();
        meter.hold(pieces * Interner::BYTES_PER_PIECE)?;
        let mut interner = Interner::new(puzzle);
        let flat = Side::ALL.map(|side| interner.id(Edge::FLAT, side));
        let mut ids = Vec::with_capacity(pieces);
        for piece in puzzle.pieces() {
            meter.poll(ITEM_STEPS)?;
            if interner.is_nearly_full() {
                meter.hold(3 * pieces * Interner::BYTES_PER_PIECE)?;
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
        meter.keep(
            size_of_val(&ids[..]) + 2 * size_of_val(&mates[..]) + size_of_val(&mirrors[..]),
        )?;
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

    /// The lesser of `id` and its mirror image. Turning over makes either of the other, so they are
    /// counted together.
    #[inline]
    pub(super) fn class(&self, id: EdgeId) -> EdgeId {
        self.mirrors.get(id as usize).map_or(id, |&image| id.min(image))
    }

    /// The `edges` of a piece once it is laid with `orientation`.
    #[inline]
    pub(crate) fn oriented(&self, edges: &[EdgeId; 4], orientation: Orientation) -> [EdgeId; 4] {
        let edges = orientation.arrange(edges);
        if orientation.is_over() { edges.map(|id| self.mirrors[id as usize]) } else { edges }
    }

    /// The edge that fits `side` of the cell of `placement`.
    #[inline]
    pub(crate) fn mate_beside(&self, placement: Placement, side: Side) -> EdgeId {
        self.mate(
            self.oriented(&self.pieces[placement.piece()], placement.orientation())[side as usize],
        )
    }

    /// How many ids there are.
    pub(crate) fn len(&self) -> usize {
        self.mates.len()
    }

    #[inline]
    pub(crate) fn mate(&self, id: EdgeId) -> EdgeId {
        self.mates[id as usize]
    }

    /// How many edges have this id or its mirror image.
    #[inline]
    pub(crate) fn count(&self, id: EdgeId) -> usize {
        self.counts[self.class(id) as usize] as usize
    }

    /// How many other edges fit an edge with this id.
    #[inline]
    pub(crate) fn partners(&self, id: EdgeId) -> usize {
        let mate = self.mate(id);
        self.count(mate).saturating_sub(usize::from(self.class(mate) == self.class(id)))
    }

    #[inline]
    pub(crate) fn is_flat(&self, id: EdgeId) -> bool {
        // Flat edges were interned first.
        id < 4 && self.flat.contains(&id)
    }

    #[inline]
    pub(crate) fn flat_sides(&self, edges: [EdgeId; 4]) -> Sides {
        Sides::from_fn(|side| self.is_flat(edges[side as usize]))
    }

    /// How many edges with `id` are left when as many as possible are paired off.
    pub(crate) fn surplus(&self, id: EdgeId) -> usize {
        let (count, mate) = (self.count(id), self.mate(id));
        if self.class(mate) == self.class(id) {
            count % 2
        } else {
            count.saturating_sub(self.count(mate))
        }
    }

    /// The sum of `term` over all classes.
    pub(crate) fn sum(
        &self,
        term: impl Fn(EdgeId) -> usize,
        meter: &mut Meter,
    ) -> Result<usize, Stop> {
        let mut classes = (0..self.len() as EdgeId).filter(|&id| self.class(id) == id);
        classes.try_fold(0, |sum, id| meter.poll(1).map(|()| sum + term(id)))
    }
}

/// Gives out ids: one to an edge that is its own mate, and two in a row to a pair.
struct Interner {
    /// The first id of each pair, by its number and family.
    known: HashMap<u64, EdgeId>,
    mates: Vec<EdgeId>,
    turns: bool,
}

impl Interner {
    /// The map at its emptiest, a piece's ids, and their mates.
    const BYTES_PER_PIECE: usize = 80 + 16 + 16;

    fn new(puzzle: &Puzzle) -> Self {
        // Room for every join and every edge of the rim to differ, since a rehash would not notice
        // a cancel.
        let edges = 4 * puzzle.pieces().len();
        let pairs = (edges + puzzle.frame().rim_length(Sides::ALL).min(edges)) / 2 + 8;
        let (known, mates) = (HashMap::with_capacity(pairs), Vec::with_capacity(2 * pairs));
        Self { known, mates, turns: puzzle.allows_turns() }
    }

    /// Interns the backs of two-sided pieces, whose `fronts` are done, and lists each id's image.
    fn mirrors(
        &mut self,
        puzzle: &Puzzle,
        fronts: &[[EdgeId; 4]],
        meter: &mut Meter,
    ) -> Result<Vec<EdgeId>, Stop> {
        let mut mirrors = Vec::new();
        if puzzle.is_two_sided() {
            meter.hold(3 * fronts.len() * Self::BYTES_PER_PIECE)?;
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

    /// Only the edges of an unsolvable puzzle are so various that the map has to grow.
    #[inline]
    fn is_nearly_full(&self) -> bool {
        self.known.capacity() - self.known.len() < 4
    }

    #[inline]
    fn id(&mut self, edge: Edge, side: Side) -> EdgeId {
        let is_typed = matches!(edge.kind(), EdgeKind::Outer | EdgeKind::Inner);
        let is_blank = edge.kind() == EdgeKind::Inner;
        let (family, is_second) = if self.turns {
            (u8::from(is_typed), is_blank)
        } else {
            // A pair is an edge on the top or right, and then its mate on the opposite side.
            let is_second = matches!(side, Side::Bottom | Side::Left);
            let first_is_blank = is_typed && is_blank != is_second;
            (u8::from(is_typed) + 2 * u8::from(first_is_blank) + 4 * (side as u8 % 2), is_second)
        };
        let pair = u64::from(edge.number()) << 8 | u64::from(family);
        let known = self.known.get(&pair).copied();
        known.unwrap_or_else(|| self.add(pair, !is_typed && self.turns)) + EdgeId::from(is_second)
    }

    /// Returns the first id of the new `pair`.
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
