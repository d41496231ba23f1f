//! Approximate nearest neighbours: a k-d tree with best-bin-first search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;

const LEAF: usize = 12;
/// Points that the widest axis of a part is judged by.
const SPREAD_SAMPLE: usize = 64;

/// A k-d tree. Each part is split in the middle of its range of points, so it needs no links.
#[derive(Debug)]
pub(super) struct KdTree {
    dimensions: usize,
    /// The points' numbers, in the order of the leaves.
    numbers: Vec<u32>,
    /// Their coordinates, in that order.
    points: Vec<f32>,
    /// At the middle of each part that is split: the axis and where it is cut.
    cuts: Vec<(u16, f32)>,
}

/// A square distance. Those are never negative, and such floats sort as their bits do.
type Distance = u32;

impl KdTree {
    /// The tree of the points with these `numbers`.
    pub(super) fn new<'a>(
        mut numbers: Vec<u32>,
        dimensions: usize,
        point: impl Fn(u32) -> &'a [f32],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut cuts = vec![(0, 0.0); numbers.len()];
        let mut parts = vec![(0, numbers.len())];
        let mut keyed = Vec::new();
        while let Some((start, end)) = parts.pop() {
            if end - start <= LEAF {
                continue;
            }
            let (part, middle) = (&mut numbers[start..end], start.midpoint(end));
            let axis = widest_axis(part, dimensions, &point);
            keyed.clear();
            for &number in &*part {
                meter.poll(4)?;
                keyed.push((point(number)[axis], number));
            }
            let cut = keyed.select_nth_unstable_by(middle - start, |a, b| a.0.total_cmp(&b.0)).1.0;
            part.iter_mut().zip(&keyed).for_each(|(number, keyed)| *number = keyed.1);
            cuts[middle] = (axis as u16, cut);
            parts.extend([(start, middle), (middle, end)]);
        }
        let mut points = Vec::with_capacity(numbers.len() * dimensions);
        for &number in &numbers {
            meter.poll(dimensions)?;
            points.extend_from_slice(point(number));
        }
        Ok(Self { dimensions, numbers, points, cuts })
    }

    /// The numbers of the `count` points nearest to `query`, among about `effort` that lie in the
    /// most promising leaves. Ties go at random, so that equal queries find different points.
    pub(super) fn nearest(
        &self,
        query: &[f32],
        count: usize,
        effort: usize,
        ties: &mut Random,
    ) -> Vec<u32> {
        let mut seen: Vec<(Distance, u32)> =
            Vec::with_capacity(effort.min(self.numbers.len()) + LEAF);
        let salt = ties.next_u64() as u32;
        let mut parts = BinaryHeap::from([(Reverse(0), 0, self.numbers.len())]);
        while let Some((Reverse(away), mut start, mut end)) =
            parts.pop().filter(|_| seen.len() < effort)
        {
            while end - start > LEAF {
                let middle = start.midpoint(end);
                let (axis, cut) = self.cuts[middle];
                let beyond = query[usize::from(axis)] - cut;
                let further = Reverse((f32::from_bits(away) + beyond * beyond).to_bits());
                if beyond < 0.0 || (beyond == 0.0 && ties.below(2) == 0) {
                    parts.push((further, middle, end));
                    end = middle;
                } else {
                    parts.push((further, start, middle));
                    start = middle;
                }
            }
            let points = self.points[start * self.dimensions..].chunks_exact(self.dimensions);
            let leaf = self.numbers[start..end].iter().zip(points);
            seen.extend(leaf.map(|(&number, point)| (distance(query, point), number ^ salt)));
        }
        if seen.len() > count {
            seen.select_nth_unstable(count);
        }
        seen.into_iter().take(count).map(|(_, number)| number ^ salt).collect()
    }
}

/// Sums in four lanes, which the compiler turns into vector instructions.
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
        let values = sample.clone().map(|&number| f64::from(point(number)[axis]));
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
        let (mut found_quickly, mut ties) = (0, Random::new(2));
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
