//! Finds the turned pieces that have given labels on two adjacent sides.

use std::ops::Range;

use super::heap::{Choice, Heap};
use super::labels::Label;
use super::{PACE, pace};
use crate::Stop;
use crate::meter::Meter;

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
        let rank = |choice, side| rank(heap.label_of(choice, side), first_label, labels);
        let mut choices = Vec::with_capacity(4 * designs.len());
        for (number, &design) in designs.iter().enumerate() {
            pace(meter, number)?;
            let turns = 0..heap.designs[design as usize].period.into();
            choices.extend(turns.map(|turns| Choice::new(design as usize, turns)));
        }
        let entry = |choice| Entry { right: rank(choice, 1), choice };
        let (by_right, _) = sort_by_label(choices, labels, |c| rank(c, 1), |c| c, meter)?;
        let (entries, starts) = sort_by_label(by_right, labels, |c| rank(c, 0), entry, meter)?;
        Ok(Self { entries, starts, first_label })
    }

    /// The most that an index of `heap` takes while it is built.
    pub(super) fn bytes(heap: &Heap) -> usize {
        heap.designs.len() * 4 * (size_of::<Entry>() + size_of::<Choice>()) + 4 * heap.labels.len()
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

/// A stable counting sort by a key below `labels`, which also converts the choices. Returns them
/// with where each key starts, and the end.
fn sort_by_label<T: Copy + Default>(
    choices: Vec<Choice>,
    labels: usize,
    key: impl Fn(Choice) -> u32,
    convert: impl Fn(Choice) -> T,
    meter: &mut Meter,
) -> Result<(Vec<T>, Vec<u32>), Stop> {
    // Counts go two places up, so that each key's cursor ends where the next key starts.
    let mut starts = vec![0_u32; labels + 2];
    let mut sorted = Vec::with_capacity(choices.len());
    for chunk in choices.chunks(PACE) {
        meter.check()?;
        chunk.iter().for_each(|&choice| starts[key(choice) as usize + 2] += 1);
        sorted.resize(sorted.len() + chunk.len(), T::default());
    }
    for label in 1..starts.len() {
        pace(meter, label)?;
        starts[label] += starts[label - 1];
    }
    for chunk in choices.chunks(PACE) {
        meter.check()?;
        for &choice in chunk {
            let cursor = &mut starts[key(choice) as usize + 1];
            sorted[*cursor as usize] = convert(choice);
            *cursor += 1;
        }
    }
    starts.pop();
    Ok((sorted, starts))
}
