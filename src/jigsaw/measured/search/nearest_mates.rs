//! For each side, the few others that fit it best.

use std::collections::BTreeMap;

use super::kd_tree::KdTree;
use super::metered_cost::{Halt, MeteredCost, SideClass};
use crate::Stop;
use crate::jigsaw::measured::error::{AssemblyError, MAX_DESCRIPTOR};
use crate::jigsaw::model::PieceSide;

const LISTED: usize = 8;
/// With descriptors, a side is compared with this many others: the nearest among the
/// `LOOKED_AT` that the k-d tree visits.
const COMPARED: usize = 24;
const LOOKED_AT: usize = 400;

/// The sides, best first, and their costs. Infinite costs stand for empty places.
#[derive(Clone, Copy, Debug)]
struct List {
    sides: [u32; LISTED],
    costs: [f64; LISTED],
}

impl List {
    const EMPTY: Self = Self { sides: [u32::MAX; LISTED], costs: [f64::INFINITY; LISTED] };

    fn insert(&mut self, side: PieceSide, cost: f64) {
        let side = side.index() as u32;
        if cost < self.costs[LISTED - 1] && !self.sides.contains(&side) {
            let place = self.costs.partition_point(|&other| other <= cost);
            self.sides[place..].rotate_right(1);
            self.costs[place..].rotate_right(1);
            (self.sides[place], self.costs[place]) = (side, cost);
        }
    }
}

/// The sides of one class: in order or, if they have descriptors, by those.
enum Pool {
    Plain(Vec<u32>),
    Described(KdTree),
}

#[derive(Debug)]
pub(super) struct NearestMates {
    mates: Vec<List>,
    /// How many numbers a descriptor has; 0 without them.
    dimensions: usize,
    descriptors: Vec<f32>,
}

impl NearestMates {
    /// Compares all the pieces. `other_bytes` is what the rest of the search holds for each.
    pub(super) fn new(costs: &mut MeteredCost<'_>, other_bytes: usize) -> Result<Self, Halt> {
        let pieces = costs.pieces();
        let first = (0..pieces).flat_map(|piece| costs.joinable(piece)).next();
        let length = first.map_or(0, |side| costs.unchecked.descriptor(side).len());
        let dimensions = length.min(MAX_DESCRIPTOR);
        // A tree has its own copy of the descriptors, and some words to sort them.
        let side_bytes = size_of::<List>() + (2 * dimensions + 10) * size_of::<f32>();
        costs.meter.hold(pieces.saturating_mul(4 * side_bytes + other_bytes))?;

        let mut mates = Self { mates: Vec::new(), dimensions, descriptors: Vec::new() };
        mates.mates.reserve_exact(4 * pieces);
        mates.descriptors.reserve_exact(4 * pieces * dimensions);
        let mut sides = Vec::new();
        for side in (0..4 * pieces).map(PieceSide::at) {
            costs.meter.tick()?;
            mates.mates.push(List::EMPTY);
            if !costs.is_flat(side) {
                let descriptor = mates.checked(side, costs.unchecked.descriptor(side))?;
                mates.descriptors.extend(descriptor);
                sides.push(side);
            }
            mates.descriptors.resize(mates.mates.len() * dimensions, 0.0);
        }
        mates.compare(costs, &sides, None)?;
        costs.report_compared(pieces);
        Ok(mates)
    }

    /// The sides that fit `side` best, best first.
    pub(super) fn of(&self, side: PieceSide) -> impl Iterator<Item = (PieceSide, f64)> + use<> {
        let List { sides, costs } = self.mates[side.index()];
        let listed = sides.into_iter().zip(costs).take_while(|(_, cost)| cost.is_finite());
        listed.map(|(side, cost)| (PieceSide::at(side as usize), cost))
    }

    /// Lists for each of `open` the best of `loose` instead, since the pieces that it had listed
    /// may all be laid elsewhere.
    pub(super) fn renew(
        &mut self,
        costs: &mut MeteredCost<'_>,
        open: &[PieceSide],
        loose: &[PieceSide],
    ) -> Result<(), Halt> {
        open.iter().for_each(|side| self.mates[side.index()] = List::EMPTY);
        self.compare(costs, open, Some(loose))
    }

    /// Compares `askers` with `others`, or else among themselves.
    fn compare(
        &mut self,
        costs: &mut MeteredCost<'_>,
        askers: &[PieceSide],
        others: Option<&[PieceSide]>,
    ) -> Result<(), Halt> {
        let classes = self.group_by_class(costs, others.unwrap_or(askers))?;
        for &asker in askers {
            costs.meter.check()?;
            let Some(pool) = classes.get(&costs.class(asker).mate()) else { continue };
            let nearest;
            let candidates = match pool {
                Pool::Described(tree) => {
                    let wanted = self.checked(asker, costs.unchecked.mate_descriptor(asker))?;
                    nearest = tree.nearest(&wanted, COMPARED, LOOKED_AT);
                    &nearest
                }
                Pool::Plain(all) if others.is_some() => &all[..],
                Pool::Plain(all) => {
                    &all[all.partition_point(|&other| (other as usize) < asker.index())..]
                }
            };
            for other in candidates.iter().map(|&other| PieceSide::at(other as usize)) {
                if other.piece() != asker.piece() {
                    let cost = costs.cost(asker, other)?;
                    self.mates[asker.index()].insert(other, cost);
                    self.mates[other.index()].insert(asker, cost);
                }
            }
            if others.is_none() {
                costs.report_compared(asker.piece());
            }
        }
        Ok(())
    }

    fn group_by_class(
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
        let mut pool = |sides| match self.dimensions {
            0 => Ok(Pool::Plain(sides)),
            _ => KdTree::new(sides, self.dimensions, point, &mut costs.meter).map(Pool::Described),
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
