//! Finds the turned pieces that have given labels on two adjacent sides.

use std::ops::Range;

use super::heap::{Choice, Design, Heap};
use super::labels::Label;
use super::{PACE, pace};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::turned;

/// A design turned so that a certain label is on top.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    /// The rank of the label on the right.
    right: u32,
    pub(super) choice: Choice,
}

/// Every distinct turn of every design, sorted by its top label and then its right one. Any two
/// adjacent sides are the top and right of some turn, so one index serves every step.
#[derive(Debug)]
pub(super) struct Index {
    pub(super) entries: Vec<Entry>,
    /// Where the entries with each rank of top label start.
    starts: Vec<u32>,
    /// The label that sorts first. It varies the order of search where only one side is known.
    first_label: Label,
}

impl Index {
    /// Entries with the same two labels keep the order of `designs`.
    pub(super) fn new(
        heap: &Heap,
        designs: &[u32],
        first_label: Label,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let labels = heap.labels.len();
        let rank = |label| rank(label, first_label, labels);
        // Over all turns, a label is on the right as often as on top, so one count serves both sorts.
        let mut starts = vec![0; labels + 1];
        for_each_turn(heap, designs, meter, |_, top, _| starts[rank(top) as usize + 1] += 1)?;
        for label in 0..labels {
            pace(meter, label)?;
            starts[label + 1] += starts[label];
        }
        let mut by_right = Buckets::new(&starts, meter)?;
        for_each_turn(heap, designs, meter, |choice, top, right| {
            by_right.put(rank(right), (rank(top), choice));
        })?;
        drop(by_right.cursors);
        let (mut by_top, mut right) = (Buckets::new(&starts, meter)?, 0);
        for (number, &(top, choice)) in by_right.items.iter().enumerate() {
            pace(meter, number)?;
            while starts[right + 1] as usize <= number {
                right += 1;
            }
            by_top.put(top, Entry { right: right as u32, choice });
        }
        Ok(Self { entries: by_top.items, starts, first_label })
    }

    /// The most that an index of `heap` takes while it is built.
    pub(super) fn bytes(heap: &Heap) -> usize {
        2 * heap.designs.len() * 4 * size_of::<Entry>() + 2 * heap.labels.len() * size_of::<u32>()
    }

    #[inline]
    fn rank(&self, label: Label) -> u32 {
        rank(label, self.first_label, self.starts.len() - 1)
    }

    pub(super) fn all(&self) -> Range<u32> {
        0..self.entries.len() as u32
    }

    #[inline]
    pub(super) fn with_top(&self, top: Label) -> Range<u32> {
        let rank = self.rank(top) as usize;
        self.starts[rank]..self.starts[rank + 1]
    }

    #[inline]
    pub(super) fn with_top_and_right(&self, top: Label, right: Label) -> Range<u32> {
        let (Range { start, end }, right) = (self.with_top(top), self.rank(right));
        let entries = &self.entries[start as usize..end as usize];
        let before = entries.partition_point(|entry| entry.right < right);
        let alike = entries[before..].iter().take_while(|entry| entry.right == right).count();
        start + before as u32..start + (before + alike) as u32
    }
}

/// The place of `label` among all `labels`, counting round from `first`.
#[inline]
const fn rank(label: Label, first: Label, labels: usize) -> u32 {
    if label >= first { label - first } else { label + labels as u32 - first }
}

/// Visits each distinct turn of `designs`, with its top and right labels.
fn for_each_turn(
    heap: &Heap,
    designs: &[u32],
    meter: &mut Meter,
    mut visit: impl FnMut(Choice, Label, Label),
) -> Result<(), Stop> {
    for (number, &design) in designs.iter().enumerate() {
        pace(meter, number)?;
        let Design { labels, period, .. } = heap.designs[design as usize];
        for turns in 0..period.into() {
            let [top, right, ..] = turned(&labels, turns);
            visit(Choice::new(design as usize, turns), top, right);
        }
    }
    Ok(())
}

/// The output of a stable counting sort.
struct Buckets<T> {
    items: Vec<T>,
    /// Where the next item of each bucket goes.
    cursors: Vec<u32>,
}

impl<T: Copy + Default> Buckets<T> {
    /// `starts` has the start of each bucket, and the end of the last.
    fn new(starts: &[u32], meter: &mut Meter) -> Result<Self, Stop> {
        let length = starts[starts.len() - 1] as usize;
        let mut items = Vec::with_capacity(length);
        while items.len() < length {
            meter.check()?;
            items.resize(length.min(items.len() + PACE), T::default());
        }
        Ok(Self { items, cursors: starts.to_vec() })
    }

    #[inline]
    fn put(&mut self, bucket: u32, item: T) {
        let cursor = &mut self.cursors[bucket as usize];
        self.items[*cursor as usize] = item;
        *cursor += 1;
    }
}
