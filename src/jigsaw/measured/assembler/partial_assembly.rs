//! A partial assembly: pieces laid on an unbounded grid, with the costs of their joins.

use foldhash::HashMap;

use crate::jigsaw::model::{PieceSide, Side};

/// A position on the unbounded grid: column and row, either of which may be negative.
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

    /// The spot's coordinate along the direction `side`: x for right, -x for left, and so on.
    pub(super) const fn towards(self, side: Side) -> i32 {
        [-self.1, self.0, self.1, -self.0][side as usize]
    }

    /// The Chebyshev distance to `other`, in cells.
    pub(super) fn distance(self, other: Self) -> i32 {
        (self.0 - other.0).abs().max((self.1 - other.1).abs())
    }
}

/// For each direction from a spot, the side that the neighbouring piece turns towards the spot, or
/// `None` without a neighbour.
pub(super) type Facing = [Option<PieceSide>; 4];

/// A placed piece: its position, its quarter turns, and the cost of its join in each direction that
/// has a neighbour.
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

    /// The side of this piece that, after its turns, points in the direction `side`.
    pub(super) const fn facing(&self, side: Side) -> PieceSide {
        PieceSide::new(self.piece, side.unturned(self.turns))
    }

    pub(super) fn joins(&self) -> impl Iterator<Item = f64> + use<> {
        self.costs.into_iter().flatten()
    }

    /// The directions in which this piece has no neighbour.
    pub(super) fn open(&self) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(|&side| self.costs[side as usize].is_none())
    }
}

/// Two sides that touch, and where their pieces lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Join {
    pub(super) spots: [Spot; 2],
    pub(super) sides: [PieceSide; 2],
    pub(super) cost: f64,
}

/// A set of joins, stored as one flag for each side of each piece: whether it is in such a join.
pub(super) struct JoinSet(Vec<bool>);

impl JoinSet {
    pub(super) fn new(pieces: usize, joins: impl Iterator<Item = Join>) -> Self {
        let mut set = Self(vec![false; 4 * pieces]);
        joins.flat_map(|join| join.sides).for_each(|side| set.0[side.index()] = true);
        set
    }

    pub(super) fn has(&self, side: PieceSide) -> bool {
        self.0[side.index()]
    }

    /// The number of sides in the set, which is twice the number of joins.
    pub(super) fn sides(&self) -> usize {
        self.0.iter().filter(|&&is_in| is_in).count()
    }
}

#[derive(Clone, Debug)]
pub(super) struct PartialAssembly {
    /// The placement of each piece, indexed by piece number; `None` for a loose (unplaced) piece.
    laid: Vec<Option<Laid>>,
    pieces_by_spot: HashMap<Spot, u32>,
}

impl PartialAssembly {
    pub(super) const PIECE_BYTES: usize = size_of::<Option<Laid>>() + 32;

    pub(super) fn new(pieces: usize) -> Self {
        let pieces_by_spot = HashMap::with_capacity_and_hasher(pieces, Default::default());
        Self { laid: vec![None; pieces], pieces_by_spot }
    }

    /// How many pieces there are, laid or loose.
    pub(super) fn pieces(&self) -> usize {
        self.laid.len()
    }

    /// How many pieces are laid.
    pub(super) fn len(&self) -> usize {
        self.pieces_by_spot.len()
    }

    pub(super) fn loose_count(&self) -> usize {
        self.pieces() - self.len()
    }

    pub(super) fn loose(&self) -> impl Iterator<Item = usize> {
        (0..self.pieces()).filter(|&piece| self.is_loose(piece))
    }

    pub(super) fn is_loose(&self, piece: usize) -> bool {
        self.laid[piece].is_none()
    }

    pub(super) fn at(&self, spot: Spot) -> Option<&Laid> {
        self.laid[*self.pieces_by_spot.get(&spot)? as usize].as_ref()
    }

    pub(super) fn facing(&self, spot: Spot) -> Facing {
        Side::ALL.map(|side| Some(self.at(spot.beside(side))?.facing(side.opposite())))
    }

    /// The cost of the join at the side `at`; `None` if its piece is loose or has no neighbour
    /// there.
    pub(super) fn cost_at(&self, at: PieceSide) -> Option<f64> {
        let laid = self.laid[at.piece()].as_ref()?;
        laid.costs[at.side().turned(laid.turns) as usize]
    }

    /// Whether `laid` is part of a full 2x2 block of pieces. Wrong joins seldom close such a loop.
    pub(super) fn is_in_loop(&self, laid: &Laid) -> bool {
        Side::ALL.into_iter().any(|side| {
            let (first, second) = (laid.spot.beside(side), laid.spot.beside(side.turned(1)));
            let others = [first, second, first.beside(side.turned(1))];
            others.iter().all(|&spot| self.at(spot).is_some())
        })
    }

    /// The placed pieces, in order of piece number.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Laid> + Clone {
        self.laid.iter().flatten()
    }

    /// The join between `laid` and its neighbour in the direction `side`, if it has one there.
    fn join(&self, laid: &Laid, side: Side) -> Option<Join> {
        let cost = laid.costs[side as usize]?;
        let other = self.at(laid.spot.beside(side))?;
        let sides = [laid.facing(side), other.facing(side.opposite())];
        Some(Join { spots: [laid.spot, other.spot], sides, cost })
    }

    /// The join at the side `at`, if it has one.
    pub(super) fn join_at(&self, at: PieceSide) -> Option<Join> {
        let laid = self.laid[at.piece()].as_ref()?;
        self.join(laid, at.side().turned(laid.turns))
    }

    /// The joins, at most two, that continue `join` along the same grid line, one at each of its
    /// ends.
    pub(super) fn joins_beside(&self, join: Join) -> impl Iterator<Item = Join> {
        let [from, to] = join.spots;
        let across = Side::ALL.into_iter().filter(move |&side| from.beside(side) == to);
        let beside = move |across: Side| {
            [1, 3].map(|turns| self.join(self.at(from.beside(across.turned(turns)))?, across))
        };
        across.flat_map(beside).flatten()
    }

    /// The four inner joins of each full 2x2 block of pieces.
    pub(super) fn loops(&self) -> impl Iterator<Item = [Join; 4]> {
        self.iter().filter_map(|first| {
            let last = self.at(first.spot.beside(Side::Right).beside(Side::Bottom))?;
            let [top, left] = [Side::Right, Side::Bottom].map(|side| self.join(first, side));
            Some([top?, left?, self.join(last, Side::Top)?, self.join(last, Side::Left)?])
        })
    }

    /// Every join, once.
    pub(super) fn joins(&self) -> impl Iterator<Item = Join> {
        let two = |laid| [Side::Right, Side::Bottom].map(|side| self.join(laid, side));
        self.iter().flat_map(two).flatten()
    }

    pub(super) fn lay(&mut self, laid: Laid) {
        self.pieces_by_spot.insert(laid.spot, laid.piece as u32);
        self.laid[laid.piece] = Some(laid);
        self.set_neighbour_costs(laid.spot, laid.costs);
    }

    /// Removes every placed piece for which `is_wrong` is true.
    pub(super) fn lift(&mut self, mut is_wrong: impl FnMut(&Laid) -> bool) {
        let wrong: Vec<_> = self.iter().filter(|laid| is_wrong(laid)).map(|l| l.spot).collect();
        wrong.into_iter().for_each(|spot| self.remove(spot));
    }

    pub(super) fn remove(&mut self, spot: Spot) {
        if let Some(piece) = self.pieces_by_spot.remove(&spot) {
            self.laid[piece as usize] = None;
            self.set_neighbour_costs(spot, [None; 4]);
        }
    }

    fn set_neighbour_costs(&mut self, spot: Spot, costs: [Option<f64>; 4]) {
        for (side, cost) in Side::ALL.into_iter().zip(costs) {
            let neighbour = self.pieces_by_spot.get(&spot.beside(side));
            if let Some(laid) = neighbour.and_then(|&piece| self.laid[piece as usize].as_mut()) {
                laid.costs[side.opposite() as usize] = cost;
            }
        }
    }
}
