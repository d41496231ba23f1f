//! The defender's turns that still need an answer.

use smallvec::SmallVec;

use super::zone::Zone;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{Point, PointSet, ThreatSet, Turn};

/// A set of the defender's two-stone turns, stored as adjacency lists. Each list is one stone, with
/// the non-empty set of the stones that complete a turn with it. If both stones of a turn have a
/// list, the turn is in both.
#[derive(Clone, Debug)]
pub(super) struct Defences(SmallVec<[(Point, PointSet); 2]>);

impl Defences {
    /// The pairs of stones that block all `threats`. With no threat, that is every pair of empty
    /// points.
    #[inline]
    pub(super) fn against(threats: &ThreatSet, lines: &Lines) -> Self {
        let mut empty = None;
        let row = |first: Point| {
            let left = threats.left_by(first);
            let mut partners: PointSet = if left.is_empty() {
                *empty.get_or_insert_with(|| lines.empty_points().collect())
            } else {
                left.single_blocks().collect()
            };
            partners.remove(first);
            (!partners.is_empty()).then_some((first, partners))
        };
        // A pair of stones that blocks all threats has a stone inside every threat. So it is enough
        // to take the pair's first stone from the empty points of any one threat.
        Self(match threats.completion(2) {
            Some(gaps) => gaps.points().iter().copied().filter_map(row).collect(),
            None => lines.empty_points().filter_map(row).collect(),
        })
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Counts the defender's turns that are listed under the stone in `block`, which holds one
    /// stone or none. With none, it counts the entries of all lists, so a turn that is listed under
    /// both its stones counts twice.
    pub(super) fn count_containing(&self, block: &[Point]) -> usize {
        let rows = self.0.iter().filter(|(first, _)| block.iter().all(|stone| stone == first));
        rows.map(|(_, partners)| partners.len()).sum()
    }

    pub(super) fn rows(&self) -> &[(Point, PointSet)] {
        &self.0
    }

    pub(super) fn first(&self) -> Option<Turn> {
        let (first, partners) = self.0.first()?;
        Some(Turn::pair(*first, partners.iter().next()?))
    }

    pub(super) fn only(pair: Turn) -> Self {
        let [first, second] = pair.ends();
        Self([(first, PointSet::from_iter([second]))].into_iter().collect())
    }

    /// Removes the defender's turns that a known win beats. That win was found against the
    /// defender's stones `block` (two, one or none), and has the relevance zone `zone`. It beats
    /// each turn that contains `block` and whose remaining stones cannot spoil it.
    #[inline]
    pub(super) fn remove_covered(&mut self, block: &[Point], zone: &Zone) {
        let spoilers = if block.len() < 2 { zone.spoilers() } else { PointSet::default() };
        self.0.retain_mut(|(first, partners)| {
            match *block {
                [a, b] if *first == a => partners.remove(b),
                [a, b] if *first == b => partners.remove(a),
                [stone] if *first == stone => *partners &= spoilers,
                [stone] if !spoilers.contains(*first) => partners.remove(stone),
                [] if !spoilers.contains(*first) => {
                    let mut uncovered = spoilers;
                    uncovered.extend(zone.spoilers_with(*first));
                    *partners &= uncovered;
                }
                _ => {}
            }
            !partners.is_empty()
        });
    }
}
