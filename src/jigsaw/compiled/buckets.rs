//! A stable counting sort that watches the limits.

use std::ops::Range;

use super::early_exit::ITEM_STEPS;
use crate::Stop;
use crate::core::meter::Meter;

/// How many words are summed or cleared between two polls.
const CHUNK: usize = 1 << 12;

/// Items grouped by a small number, and otherwise in the order in which they came.
#[derive(Debug)]
pub(crate) struct Buckets<T> {
    pub(crate) items: Vec<T>,
    /// Where each bucket starts, and where the last ends.
    starts: Vec<u32>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Each of `items` comes with the number of its bucket, which is below `buckets`.
    #[inline]
    pub(crate) fn new(
        mut items: impl Iterator<Item = (usize, T)> + Clone,
        buckets: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        // The start of each bucket is first kept one place too far on, as the cursor that fills it.
        let (mut starts, mut sorted) = (vec![0; buckets + 2], Vec::new());
        items.clone().try_for_each(|(bucket, _)| {
            starts[bucket + 2] += 1;
            meter.poll(ITEM_STEPS)
        })?;
        let mut total = 0;
        for chunk in starts.chunks_mut(CHUNK) {
            meter.poll(chunk.len())?;
            for start in chunk {
                total += *start;
                *start = total;
            }
        }
        sorted.reserve_exact(total as usize);
        while sorted.len() < total as usize {
            meter.poll(CHUNK)?;
            sorted.resize((sorted.len() + CHUNK).min(total as usize), T::default());
        }
        items.try_for_each(|(bucket, item)| {
            sorted[starts[bucket + 1] as usize] = item;
            starts[bucket + 1] += 1;
            meter.poll(ITEM_STEPS)
        })?;
        Ok(Self { items: sorted, starts })
    }

    /// Where `bucket` lies among the items.
    #[inline]
    pub(crate) fn range(&self, bucket: usize) -> Range<usize> {
        self.starts[bucket] as usize..self.starts[bucket + 1] as usize
    }

    #[inline]
    pub(crate) fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.range(bucket)]
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.starts[..])
    }
}
