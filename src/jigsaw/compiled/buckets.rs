//! A stable counting sort that watches the limits.

use std::ops::Range;

use super::early_exit::ITEM_STEPS;
use crate::Stop;
use crate::core::meter::Meter;

/// How many items are handled between two polls.
const CHUNK: usize = 1 << 10;

/// Items grouped by a small number, and otherwise in the order in which they came.
#[derive(Debug)]
pub(crate) struct Buckets<T> {
    pub(crate) items: Vec<T>,
    /// Where each bucket starts, and where the last ends.
    starts: Vec<u32>,
}

impl<T: Copy + Default> Buckets<T> {
    /// `place` gives the bucket of each of `sources`, which is below `buckets`, and its item.
    pub(crate) fn new<S>(
        sources: &[S],
        buckets: usize,
        place: impl Fn(&S) -> (usize, T),
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        // The start of each bucket is first kept one place too far on, as the cursor that fills it.
        let (mut starts, mut items) = (vec![0; buckets + 2], Vec::with_capacity(sources.len()));
        for chunk in sources.chunks(CHUNK) {
            meter.poll(chunk.len() * ITEM_STEPS)?;
            chunk.iter().for_each(|source| starts[place(source).0 + 2] += 1);
            items.resize(items.len() + chunk.len(), T::default());
        }
        let mut total = 0;
        for chunk in starts.chunks_mut(CHUNK) {
            meter.poll(chunk.len())?;
            for start in chunk {
                total += *start;
                *start = total;
            }
        }
        for chunk in sources.chunks(CHUNK) {
            meter.poll(chunk.len() * ITEM_STEPS)?;
            for (bucket, item) in chunk.iter().map(&place) {
                let cursor = &mut starts[bucket + 1];
                items[*cursor as usize] = item;
                *cursor += 1;
            }
        }
        Ok(Self { items, starts })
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
