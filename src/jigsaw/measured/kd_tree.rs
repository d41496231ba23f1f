//! Approximate nearest neighbours: a k-d tree with best-bin-first search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;

/// The most points in a leaf of the k-d tree.
const LEAF_SIZE: usize = 12;
/// The most points that are sampled to find a subtree's axis of greatest variance.
const SPREAD_SAMPLE: usize = 64;

/// An implicit k-d tree. Each subtree is a range of the point array and is split at its median, so
/// no child pointers are stored.
#[derive(Debug)]
pub(super) struct KdTree {
    dimensions: usize,
    /// The caller's id of each point, in the order of the leaves.
    ids: Vec<u32>,
    /// The points' coordinates, `dimensions` for each point, in the order of the leaves.
    points: Vec<f32>,
    /// The splitting axis and coordinate of each inner node, stored at the middle index of the
    /// node's range.
    splits: Vec<(u16, f32)>,
}

/// A squared Euclidean distance, as the bits of its `f32`. Non-negative floats sort as their bits
/// do, so this gives a total order.
type Distance = u32;

impl KdTree {
    /// Builds the tree over the points with these `ids`. `point` gives the coordinates for an id.
    pub(super) fn new<'a>(
        mut ids: Vec<u32>,
        dimensions: usize,
        point: impl Fn(u32) -> &'a [f32],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut splits = vec![(0, 0.0); ids.len()];
        let mut subtrees = vec![(0, ids.len())];
        let mut keyed = Vec::new();
        while let Some((start, end)) = subtrees.pop() {
            if end - start <= LEAF_SIZE {
                continue;
            }
            let part = &mut ids[start..end];
            let middle = start.midpoint(end);
            let axis = widest_axis(part, dimensions, &point);
            keyed.clear();
            for &id in &*part {
                meter.poll(4)?;
                keyed.push((point(id)[axis], id));
            }
            let cut = keyed.select_nth_unstable_by(middle - start, |a, b| a.0.total_cmp(&b.0)).1.0;
            part.iter_mut().zip(&keyed).for_each(|(id, keyed)| *id = keyed.1);
            splits[middle] = (axis as u16, cut);
            subtrees.extend([(start, middle), (middle, end)]);
        }
        let mut points = Vec::with_capacity(ids.len() * dimensions);
        for &id in &ids {
            meter.poll(dimensions)?;
            points.extend_from_slice(point(id));
        }
        Ok(Self { dimensions, ids, points, splits })
    }

    /// The ids of `count` approximate nearest neighbours of `query`, in no order. The search
    /// examines about `effort` points, the most promising leaves first. Ties are broken at random,
    /// so that equal queries find different points.
    pub(super) fn nearest(
        &self,
        query: &[f32],
        count: usize,
        effort: usize,
        ties: &mut Random,
    ) -> Vec<u32> {
        let mut seen: Vec<(Distance, u32)> =
            Vec::with_capacity(effort.min(self.ids.len()) + LEAF_SIZE);
        let salt = ties.next_u64() as u32;
        let mut subtrees = BinaryHeap::from([(Reverse(0), (0, self.ids.len()))]);
        while let Some((Reverse(away), (mut start, mut end))) =
            subtrees.pop().filter(|_| seen.len() < effort)
        {
            while end - start > LEAF_SIZE {
                let middle = start.midpoint(end);
                let (axis, cut) = self.splits[middle];
                let beyond = query[usize::from(axis)] - cut;
                let further = Reverse((f32::from_bits(away) + beyond * beyond).to_bits());
                if beyond < 0.0 || (beyond == 0.0 && ties.below(2) == 0) {
                    subtrees.push((further, (middle, end)));
                    end = middle;
                } else {
                    subtrees.push((further, (start, middle)));
                    start = middle;
                }
            }
            let points = self.points[start * self.dimensions..].chunks_exact(self.dimensions);
            let leaf = self.ids[start..end].iter().zip(points);
            seen.extend(leaf.map(|(&id, point)| (distance(query, point), id ^ salt)));
        }
        if seen.len() > count {
            seen.select_nth_unstable(count);
        }
        seen.into_iter().take(count).map(|(_, id)| id ^ salt).collect()
    }
}

/// The squared Euclidean distance. It is summed in four lanes, so that the compiler can vectorise
/// the loop.
fn distance(a: &[f32], b: &[f32]) -> Distance {
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        (0..4).for_each(|lane| sums[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]));
    }
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| (a - b) * (a - b)).sum();
    ((sums[0] + sums[2]) + (sums[1] + sums[3]) + rest).to_bits()
}

fn widest_axis<'a>(part: &[u32], dimensions: usize, point: impl Fn(u32) -> &'a [f32]) -> usize {
    let sample = part.iter().step_by(part.len().div_ceil(SPREAD_SAMPLE));
    let spread = |axis: usize| {
        let values = sample.clone().map(|&id| f64::from(point(id)[axis]));
        let mean = values.clone().sum::<f64>() / sample.len() as f64;
        values.map(|value| (value - mean) * (value - mean)).sum::<f64>()
    };
    (0..dimensions).max_by_key(|&axis| spread(axis).to_bits()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn agrees_with_a_plain_search() {
        let mut random = Random::new(1);
        let mut coordinate = || random.below(1000) as f32;
        let points: Vec<[f32; 5]> = (0..2000).map(|_| [0; 5].map(|_| coordinate())).collect();
        let meter = &mut Meter::start(&Limits::new());
        let tree = KdTree::new((0..2000).collect(), 5, |n| &points[n as usize], meter).unwrap();
        let mut found_quickly = 0;
        let mut ties = Random::new(2);
        for query in (0..100).map(|_| [0; 5].map(|_| coordinate())) {
            let mut plain: Vec<u32> = (0..2000).collect();
            let square =
                |n: u32| points[n as usize].iter().zip(query).map(|(a, b)| (a - b).powi(2));
            plain.sort_by_key(|&n| square(n).sum::<f32>() as u32);
            let thorough = tree.nearest(&query, 6, 2000, &mut ties);
            assert!(plain[..6].iter().all(|n| thorough.contains(n)));
            found_quickly += usize::from(tree.nearest(&query, 1, 100, &mut ties) == plain[..1]);
        }
        assert!(found_quickly >= 95, "{found_quickly}");
    }
}
