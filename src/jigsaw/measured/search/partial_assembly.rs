//! Pieces laid on a grid without bounds.

use foldhash::HashMap;

use crate::jigsaw::model::{PieceSide, Side};

/// A column and a row, which may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot(pub(super) i32, pub(super) i32);

impl Spot {
    pub(super) const fn beside(self, side: Side) -> Self {
        let Self(x, y) = self;
        match side {
            Side::Top => Self(x, y - 1),
            Side::Right => Self(x + 1, y),
            Side::Bottom => Self(x, y + 1),
            Side::Left => Self(x - 1, y),
        }
    }

    /// How far it lies towards `side`.
    pub(super) const fn towards(self, side: Side) -> i32 {
        [-self.1, self.0, self.1, -self.0][side as usize]
    }
}

/// A piece as it lies, and the cost of its join on each side that has a neighbour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Laid {
    pub(super) spot: Spot,
    pub(super) piece: usize,
    pub(super) turns: u8,
    pub(super) costs: [Option<f64>; 4],
}

impl Laid {
    pub(super) const fn new(spot: Spot, piece: usize, turns: u8) -> Self {
        Self { spot, piece, turns, costs: [None; 4] }
    }

    /// Its own side that points towards `side`.
    pub(super) const fn facing(&self, side: Side) -> PieceSide {
        PieceSide::new(self.piece, side.unturned(self.turns))
    }

    pub(super) fn joins(&self) -> impl Iterator<Item = f64> + use<> {
        self.costs.into_iter().flatten()
    }
}

#[derive(Clone, Debug)]
pub(super) struct PartialAssembly {
    /// By piece.
    laid: Vec<Option<Laid>>,
    pieces_by_spot: HashMap<Spot, u32>,
}

impl PartialAssembly {
    pub(super) const PIECE_BYTES: usize = size_of::<Option<Laid>>() + 32;

    pub(super) fn new(pieces: usize) -> Self {
        let pieces_by_spot = HashMap::with_capacity_and_hasher(pieces, Default::default());
        Self { laid: vec![None; pieces], pieces_by_spot }
    }

    pub(super) fn len(&self) -> usize {
        self.pieces_by_spot.len()
    }

    pub(super) fn at(&self, spot: Spot) -> Option<&Laid> {
        self.laid[*self.pieces_by_spot.get(&spot)? as usize].as_ref()
    }

    pub(super) fn is_loose(&self, piece: usize) -> bool {
        self.laid[piece].is_none()
    }

    pub(super) fn is_joined(&self, at: PieceSide) -> bool {
        self.laid[at.piece()]
            .is_some_and(|laid| laid.costs[at.side().turned(laid.turns) as usize].is_some())
    }

    /// Whether `laid` is in a block of 2x2. Wrong joins seldom close such a loop.
    pub(super) fn is_in_loop(&self, laid: &Laid) -> bool {
        Side::ALL.into_iter().any(|side| {
            let (first, second) = (laid.spot.beside(side), laid.spot.beside(side.turned(1)));
            [first, second, first.beside(side.turned(1))]
                .iter()
                .all(|&spot| self.at(spot).is_some())
        })
    }

    /// The pieces that are laid, by their numbers.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Laid> + Clone {
        self.laid.iter().flatten()
    }

    pub(super) fn lay(&mut self, laid: Laid) {
        self.pieces_by_spot.insert(laid.spot, laid.piece as u32);
        self.laid[laid.piece] = Some(laid);
        self.tell_neighbours(laid.spot, laid.costs);
    }

    /// Lifts all the pieces that `is_wrong` picks out.
    pub(super) fn lift(&mut self, mut is_wrong: impl FnMut(&Laid) -> bool) {
        let wrong: Vec<_> =
            self.iter().filter(|laid| is_wrong(laid)).map(|l| (l.piece, l.spot)).collect();
        for (piece, spot) in wrong {
            self.pieces_by_spot.remove(&spot);
            self.laid[piece] = None;
            self.tell_neighbours(spot, [None; 4]);
        }
    }

    fn tell_neighbours(&mut self, spot: Spot, costs: [Option<f64>; 4]) {
        for (side, cost) in Side::ALL.into_iter().zip(costs) {
            let neighbour = self.pieces_by_spot.get(&spot.beside(side));
            if let Some(laid) = neighbour.and_then(|&piece| self.laid[piece as usize].as_mut()) {
                laid.costs[side.opposite() as usize] = cost;
            }
        }
    }

    /// Lifts all but the largest group of pieces that hang together.
    pub(super) fn keep_largest_group(&mut self) {
        let mut groups = vec![usize::MAX; self.laid.len()];
        let mut largest = (0, 0);
        for first in self.iter() {
            let (mut waiting, mut size) = (vec![first], 0);
            while let Some(laid) = waiting.pop() {
                if groups[laid.piece] == usize::MAX {
                    groups[laid.piece] = first.piece;
                    size += 1;
                    waiting.extend(
                        Side::ALL.iter().filter_map(|&side| self.at(laid.spot.beside(side))),
                    );
                }
            }
            largest = largest.max((size, first.piece));
        }
        self.lift(|laid| groups[laid.piece] != largest.1);
    }
}
