//! The defender's turns that still need an answer.

use smallvec::SmallVec;

use super::zone::Zone;
use crate::connect6::model::lines::Lines;
use crate::connect6::model::{Point, PointSet, ThreatSet, Turn};

/// Pairs of stones, as rows of a first stone and its partners. No row is empty, and a pair stands in
/// the row of each of its stones that has one.
#[derive(Clone, Debug)]
pub(super) struct Defences(SmallVec<[(Point, PointSet); 2]>);

impl Defences {
    /// The pairs that block all `threats`. With no threat, that is every pair.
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
        // Any one threat gives the rows, since every pair has a stone in its gaps.
        Self(match threats.completion(2) {
            Some(gaps) => gaps.points().iter().copied().filter_map(row).collect(),
            None => lines.empty_points().filter_map(row).collect(),
        })
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many pairs hold `block`, which has a free stone. A pair counts once for each row that has it.
    pub(super) fn holding(&self, block: &[Point]) -> usize {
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

    /// Strikes out the pairs that hold `block`, and whose other stones keep to `zone`.
    #[inline]
    pub(super) fn strike(&mut self, block: &[Point], zone: &Zone) {
        let barred = if block.len() < 2 { zone.barred() } else { PointSet::default() };
        self.0.retain_mut(|(first, partners)| {
            match *block {
                [a, b] if *first == a => partners.remove(b),
                [a, b] if *first == b => partners.remove(a),
                [stone] if *first == stone => *partners &= barred,
                [stone] if !barred.contains(*first) => partners.remove(stone),
                [] if !barred.contains(*first) => {
                    let mut spoilers = barred;
                    spoilers.extend(zone.crowded_with(*first));
                    *partners &= spoilers;
                }
                _ => {}
            }
            !partners.is_empty()
        });
    }
}
