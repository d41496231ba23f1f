//! Candidate lists: for each side, the few other sides that fit it best (its k nearest mates).

use std::collections::BTreeMap;
use std::iter::successors;

use smallvec::SmallVec;

use super::metered_cost::{Halt, MeteredCost, SideClass};
use crate::Stop;
use crate::core::meter::USER_CALL;
use crate::core::random::Random;
use crate::jigsaw::measured::error::{AssemblyError, MAX_DESCRIPTOR};
use crate::jigsaw::measured::kd_tree::KdTree;
use crate::jigsaw::model::PieceSide;

/// How many best mates are kept for each side.
const LIST_LENGTH: usize = 12;
/// How many candidate mates of a side have their exact cost computed, when the candidates come from
/// a nearest-neighbour search over the sides' descriptors.
const NEAREST_COMPARED: usize = 24;
/// About how many descriptors the k-d tree examines in one query.
const POINTS_VISITED: usize = 400;

/// One side's best mates, as side indices, and their costs in ascending order. An infinite cost
/// marks an unused slot.
#[derive(Clone, Copy, Debug)]
struct List {
    sides: [u32; LIST_LENGTH],
    costs: [f64; LIST_LENGTH],
}

/// The list of best mates of every side, indexed by side.
#[derive(Debug)]
pub(super) struct MateLists(Vec<List>);

impl MateLists {
    /// The sides that fit `side` best, best first.
    pub(super) fn of(&self, side: PieceSide) -> impl Iterator<Item = (PieceSide, f64)> {
        let List { sides, costs } = &self.0[side.index()];
        let listed = sides.iter().zip(costs).take_while(|(_, cost)| cost.is_finite());
        listed.map(|(&side, &cost)| (PieceSide::at(side as usize), cost))
    }

    /// A lower bound on the cost of any side that was compared with `side` and is not on its list:
    /// the last cost of the list, which is infinite if the list is not full.
    pub(super) fn unlisted_cost(&self, side: PieceSide) -> f64 {
        self.0[side.index()].costs[LIST_LENGTH - 1]
    }

    /// The lowest cost at which either side of the join of `a` and `b` could be joined to another
    /// side instead. Only the sides on their lists of best mates that `is_rival` accepts are
    /// counted. If a list has none, its [`unlisted_cost`](Self::unlisted_cost) is used.
    pub(super) fn rival_cost(
        &self,
        [a, b]: [PieceSide; 2],
        is_rival: impl Fn(PieceSide, f64) -> bool,
    ) -> f64 {
        let rival = |side, mate| {
            let rival = self.of(side).find(|&(other, cost)| other != mate && is_rival(other, cost));
            rival.map_or(self.unlisted_cost(side), |(_, cost)| cost)
        };
        rival(a, b).min(rival(b, a))
    }

    /// Whether `mate` is first on the list of `side`.
    pub(super) fn is_best(&self, side: PieceSide, mate: PieceSide) -> bool {
        self.of(side).next().is_some_and(|(best, _)| best == mate)
    }

    /// The best mate of `side` and their cost, if `side` is that mate's best too.
    pub(super) fn best_buddy(&self, side: PieceSide) -> Option<(PieceSide, f64)> {
        self.of(side).next().filter(|&(mate, _)| self.is_best(mate, side))
    }

    /// Every pair of best buddies (sides that are each other's best mate), once.
    pub(super) fn best_buddies(&self) -> impl Iterator<Item = [PieceSide; 2]> {
        let pair = |side| Some([side, self.best_buddy(side)?.0]);
        (0..self.0.len()).map(PieceSide::at).filter_map(pair).filter(|[a, b]| a < b)
    }

    /// The number of 2x2 blocks of pieces in which all four joins are between mutual best mates.
    pub(super) fn loops(&self) -> usize {
        let round_corner = |&side: &PieceSide| {
            let (mate, _) = self.best_buddy(side)?;
            Some(PieceSide::new(mate.piece(), mate.side().turned(1)))
        };
        let closes = |&start: &PieceSide| {
            let walk: SmallVec<[_; 5]> = successors(Some(start), round_corner).take(5).collect();
            matches!(walk[..], [a, b, c, d, end] if end == a && a.piece() != c.piece() && b.piece() != d.piece())
        };
        (0..self.0.len()).map(PieceSide::at).filter(closes).count() / 4
    }

    fn has(&self, owner: PieceSide, side: PieceSide) -> bool {
        self.0[owner.index()].sides.contains(&(side.index() as u32))
    }

    /// Inserts `side` into the list of best mates of `owner` if `cost` is low enough. Ties are
    /// broken by a hash of the pair. If they were broken by side index, all lists would hold the
    /// same few sides, and laying those would exhaust them all at once.
    fn insert(&mut self, owner: PieceSide, side: PieceSide, cost: f64) {
        if cost > self.unlisted_cost(owner) || !cost.is_finite() {
            return;
        }
        let hash = |side: u32| (side ^ owner.index() as u32).wrapping_mul(0x9e37_79b9);
        let list = &mut self.0[owner.index()];
        let side = side.index() as u32;
        let beats = |place: usize| {
            cost < list.costs[place]
                || (cost == list.costs[place] && hash(side) < hash(list.sides[place]))
        };
        if beats(LIST_LENGTH - 1) && !list.sides.contains(&side) {
            let place = (0..LIST_LENGTH).take_while(|&place| !beats(place)).count();
            list.sides[place..].rotate_right(1);
            list.costs[place..].rotate_right(1);
            (list.sides[place], list.costs[place]) = (side, cost);
        }
    }
}

/// The sides of one [`SideClass`], among which mates are sought: a sorted list of side indices or,
/// if the sides have descriptors, a k-d tree of the descriptors.
enum Pool {
    Plain(Vec<u32>),
    Described(KdTree),
}

/// Makes [`MateLists`], by the sides' descriptors if they have any.
#[derive(Debug)]
pub(super) struct MateFinder {
    /// The length of a side's descriptor; 0 if the cost has no descriptors.
    dimensions: usize,
    descriptors: Vec<f32>,
}

impl MateFinder {
    /// Collects and checks the descriptors of all sides. It first checks that the memory limit
    /// allows for the descriptors, the lists of best mates, and the `other_bytes` for each piece
    /// that the rest of the search needs.
    pub(super) fn new(costs: &mut MeteredCost<'_>, other_bytes: usize) -> Result<Self, Halt> {
        let pieces = costs.pieces();
        let first = costs.joinable_sides().next();
        let length = first.map_or(0, |side| costs.unchecked.descriptor(side).len());
        let dimensions = length.min(MAX_DESCRIPTOR);
        // Two sets of mate lists can exist at once. The k-d trees copy the descriptors, and
        // building them takes up to 10 more 32-bit words for each side.
        let side_bytes = 2 * size_of::<List>() + (2 * dimensions + 10) * size_of::<f32>();
        costs.meter.check_fits(pieces.saturating_mul(4 * side_bytes + other_bytes))?;

        let descriptors = Vec::with_capacity(4 * pieces * dimensions);
        let mut finder = Self { dimensions, descriptors };
        for side in (0..4 * pieces).map(PieceSide::at) {
            costs.meter.tick()?;
            if !costs.is_flat(side) {
                let descriptor = finder.checked(side, costs.unchecked.descriptor(side))?;
                finder.descriptors.extend(descriptor);
            }
            finder.descriptors.resize((side.index() + 1) * dimensions, 0.0);
        }
        Ok(finder)
    }

    /// Builds the lists of best mates by comparing the `loose` sides (of unplaced pieces, sorted by
    /// index) with each other and with the `open` sides (unjoined sides of placed pieces).
    pub(super) fn lists(
        &self,
        costs: &mut MeteredCost<'_>,
        loose: &[PieceSide],
        open: &[PieceSide],
    ) -> Result<MateLists, Halt> {
        let empty = List { sides: [u32::MAX; LIST_LENGTH], costs: [f64::INFINITY; LIST_LENGTH] };
        let mut lists = MateLists(vec![empty; 4 * costs.pieces()]);
        let pools = self.pools(costs, loose)?;
        let mut ties = Random::new(0);
        for (place, &asker) in loose.iter().chain(open).enumerate() {
            costs.meter.poll(USER_CALL)?;
            let Some(pool) = pools.get(&costs.class(asker).mate()) else { continue };
            let nearest;
            let candidates = match pool {
                Pool::Described(tree) => {
                    let wanted = self.checked(asker, costs.unchecked.mate_descriptor(asker))?;
                    nearest = tree.nearest(&wanted, NEAREST_COMPARED, POINTS_VISITED, &mut ties);
                    &nearest
                }
                Pool::Plain(all) if place >= loose.len() => &all[..],
                Pool::Plain(all) => {
                    &all[all.partition_point(|&other| (other as usize) < asker.index())..]
                }
            };
            for other in candidates.iter().map(|&other| PieceSide::at(other as usize)) {
                if other.piece() != asker.piece() && !lists.has(asker, other) {
                    let cost = costs.cost(asker, other)?;
                    lists.insert(asker, other, cost);
                    lists.insert(other, asker, cost);
                }
            }
            costs.report_compared(asker.piece());
        }
        costs.report_compared(costs.pieces());
        Ok(lists)
    }

    fn pools(
        &self,
        costs: &mut MeteredCost<'_>,
        sides: &[PieceSide],
    ) -> Result<BTreeMap<SideClass, Pool>, Stop> {
        let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &side in sides {
            classes.entry(costs.class(side)).or_default().push(side.index() as u32);
        }
        let point =
            |side: u32| &self.descriptors[side as usize * self.dimensions..][..self.dimensions];
        let mut pool = |sides: Vec<u32>| match self.dimensions {
            0 => Ok(Pool::Plain(sides)),
            _ => KdTree::new(sides, self.dimensions, point, costs.meter).map(Pool::Described),
        };
        classes.into_iter().map(|(class, sides)| Ok((class, pool(sides)?))).collect()
    }

    fn checked(&self, side: PieceSide, descriptor: Vec<f32>) -> Result<Vec<f32>, AssemblyError> {
        if descriptor.len() != self.dimensions {
            Err(AssemblyError::DescriptorLength { side, length: descriptor.len() })
        } else if !descriptor.iter().all(|number| number.is_finite()) {
            Err(AssemblyError::BadDescriptor { side })
        } else {
            Ok(descriptor)
        }
    }
}
