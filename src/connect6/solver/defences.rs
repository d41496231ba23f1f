//! The defender's turns that still need an answer.

use smallvec::SmallVec;

use super::zone::Zone;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{Point, PointSet, ThreatSet, Turn};

/// A set of the defender's two-stone turns, stored as adjacency lists: each *row* is one stone,
/// with the set of its partners. No row is empty. If both stones of a pair have a row, the pair is
/// listed in both.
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
        // Every pair that blocks all threats has a stone on an empty point of each. So it is enough
        // to take the first stone from the empty points of one threat.
        Self(match threats.completion(2) {
            Some(gaps) => gaps.points().iter().copied().filter_map(row).collect(),
            None => lines.empty_points().filter_map(row).collect(),
        })
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of the defender's turns in the adjacency list of the single stone in `block`, or
    /// in all lists if `block` is empty. A turn that is listed under both its stones then counts
    /// twice.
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

    /// Removes the pairs that a win against the stones of `block` also beats: those that contain
    /// `block`, and whose other stones cannot spoil a win with the relevance zone `zone`.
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
