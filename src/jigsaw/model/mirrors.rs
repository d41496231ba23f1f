//! What edges become when their piece is turned over.

use std::collections::{BTreeMap, BTreeSet};

use super::edge::Edge;

/// The mirror image of each edge that is not its own. Mirroring twice changes nothing, and the images
/// of two mates are mates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Mirrors(BTreeMap<Edge, Edge>);

impl Mirrors {
    /// The most [pairs](Self::pairs) in a puzzle.
    pub(crate) const MAX_PAIRS: usize = 1_000_000;

    /// All that follows from `pairs` of an edge and its image, or an edge that they leave in doubt.
    pub(super) fn new(pairs: &BTreeSet<[Edge; 2]>) -> Result<Self, Edge> {
        let mut images = BTreeMap::new();
        for &[edge, image] in pairs {
            let following = [
                [edge, image],
                [image, edge],
                [edge, image].map(Edge::mate),
                [image, edge].map(Edge::mate),
            ];
            let is_consistent =
                following.into_iter().all(|[from, to]| *images.entry(from).or_insert(to) == to);
            let is_in_range = edge.is_in_range() && image.is_in_range();
            if !is_consistent || !is_in_range || edge.is_flat() != image.is_flat() {
                return Err(edge);
            }
        }
        images.retain(|edge, image| edge != image);
        Ok(Self(images))
    }

    #[inline]
    pub(crate) fn image(&self, edge: Edge) -> Edge {
        self.0.get(&edge).copied().unwrap_or(edge)
    }

    /// The fewest pairs from which all follow.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [Edge; 2]> {
        let is_least =
            |&[edge, image]: &[Edge; 2]| edge <= image.min(edge.mate()).min(image.mate());
        self.0.iter().map(|(&edge, &image)| [edge, image]).filter(is_least)
    }
}
